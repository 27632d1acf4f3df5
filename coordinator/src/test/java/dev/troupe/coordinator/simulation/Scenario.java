package dev.troupe.coordinator.simulation;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.models.ModelInfo;
import dev.troupe.config.settings.Allowance;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.machine.RunRules;
import dev.troupe.coordinator.plan.PlanConstraints;
import dev.troupe.coordinator.plan.PlanReader;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.model.Plan;
import dev.troupe.support.io.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a seed chooses before the run starts, and the plans that people and planners write in it. */
final class Scenario {
    /** The file that verify executes. */
    static final String SCRIPT = "c/1";

    static final String MODEL = "anthropic/simulated";
    static final String STRONGER_MODEL = "anthropic/stronger";
    static final ModelInfo INFO =
            new ModelInfo(0, 1000, new ModelInfo.Prices(3, 15, 0.3, 3.75, new ModelInfo.Tier(Long.MAX_VALUE, 1, 1)));
    private static final Settings DEFAULTS = Settings.defaults();

    final boolean investigation;
    final boolean verifies;
    final boolean keepGreen;
    /** Whether one test fails on every commit, the base too. */
    final boolean knownFailure;
    /** Whether verify exits with 0 whatever its tests do. */
    final boolean hidesExit;

    /** How likely each kind of fault is. A seed turns some kinds off, so that the others reach further. */
    final double crashes;

    final double agentCrashes;
    final double providerFaults;
    final double meddling;
    Settings settings = DEFAULTS;

    private final Timeline time;
    final boolean sandboxed;

    Scenario(Timeline time) {
        this.time = time;
        investigation = time.chance(0.07);
        verifies = !investigation && time.chance(0.6);
        keepGreen = verifies && time.chance(0.5);
        sandboxed = time.chance(0.6);
        knownFailure = time.chance(0.2);
        hidesExit = time.chance(0.2);
        crashes = time.oneOf(0.0, 0.002, 0.01, 0.04);
        agentCrashes = time.oneOf(0.0, 0.0, 0.01, 0.15);
        providerFaults = time.oneOf(0.0, 0.05, 0.3, 0.9);
        meddling = time.oneOf(0.0, 0.01, 0.04);
        set(Option.PARALLEL, "1", "2", "4");
        set(Option.AGENT_STEPS, "2", "4", "8");
        set(Option.REPAIRS, "0", "1", "2");
        set(Option.APPROVE, "ask", "ask", "auto", "never");
        set(Option.OUTAGE_TIME, "5s", "75s");
        sometimes(Option.ALLOW, "fewer-tests", "known-failures", "known-failures");
        sometimes(Option.AGENT_TOKENS, "4000", "9000");
        sometimes(Option.AGENT_COST, "0.02", "0.05");
        sometimes(Option.AGENT_TIME, "2s", "5s");
        sometimes(Option.MAX_TOKENS, "5000", "12000", "30000");
        sometimes(Option.MAX_COST, "0.03", "0.1");
        sometimes(Option.MAX_AGENTS, "1", "3");
        sometimes(Option.STRONGER_MODEL, STRONGER_MODEL);
        sometimes(Option.SAMPLE, "1", "2", "4");
        sometimes(Option.REVIEW, "on", "on", "off");
        sometimes(Option.CONTEXT_TOKENS, "3500", "5000");
    }

    private void set(Option option, String... values) {
        settings = settings.with(option, time.oneOf(values));
    }

    private void sometimes(Option option, String... values) {
        if (time.chance(0.2)) {
            set(option, values);
        }
    }

    /** What the verdict on a commit ought to be. */
    boolean isRight(FakeGit git, String commit) {
        List<Allowance> allowed = settings.allowances();
        return git.isGreen(commit)
                && (!git.skipsTest(commit) || allowed.contains(Allowance.FEWER_TESTS))
                && (!knownFailure || hidesExit || allowed.contains(Allowance.KNOWN_FAILURES));
    }

    /** What a person does about a run that paused on its budget. */
    void raiseBudgets() {
        set(Option.MAX_TOKENS, String.valueOf(Math.min(1_000_000_000, settings.amount(Option.MAX_TOKENS) * 2)));
        set(Option.MAX_COST, String.valueOf(Math.min(1000, settings.dollars(Option.MAX_COST) * 2)));
        set(Option.MAX_AGENTS, String.valueOf(Math.min(10_000, settings.count(Option.MAX_AGENTS) * 2)));
    }

    RunRules rules() {
        return new RunRules(
                settings, sandboxed, time.chance(0.3), Map.of(), MODEL, model -> INFO, model -> {}, List.of());
    }

    RunStarted start(String run, String base) {
        return new RunStarted(
                run,
                investigation ? RunStarted.Mode.INVESTIGATE : RunStarted.Mode.RUN,
                "The goal.",
                base,
                "The workspace.",
                settings.stored(),
                investigation || time.chance(0.3) ? null : personsPlan(Set.of()),
                false,
                false,
                null);
    }

    Plan personsPlan(Set<String> done) {
        return new PlanReader(new PlanConstraints("The goal.", done, Set.of(), null, false, false, model -> {}))
                .read(DocumentNode.of("plan", plan(done)));
    }

    /** Ids come from a small pool, so that a later plan meets the tasks of an earlier one. */
    ObjectNode plan(Set<String> done) {
        ObjectNode plan = Json.object();
        if (verifies) {
            plan.put("verify", "sh " + SCRIPT).put("keep_green", keepGreen);
        }
        plan.putArray("protect").add("test/**");
        List<String> ids = new ArrayList<>(List.of("t1", "t2", "t3", "t4", "t5"));
        Collections.shuffle(ids, time.random);
        ids = ids.subList(0, 1 + time.random.nextInt(4));
        List<String> earlier = new ArrayList<>(done);
        earlier.removeAll(ids);
        earlier.removeIf(id -> id.contains("."));
        ArrayNode tasks = plan.putArray("tasks");
        for (String id : ids) {
            ObjectNode task = task(id);
            earlier.stream().filter(other -> time.chance(0.25)).forEach(task.putArray("needs")::add);
            tasks.insert(time.random.nextInt(tasks.size() + 1), task);
            earlier.add(id);
        }
        return plan;
    }

    private ObjectNode task(String id) {
        ObjectNode task = Json.object().put("id", id);
        if (time.chance(0.08)) {
            task.putObject("each").put("per", 1).putArray("glob").add("a/**").add("b/**");
            return task.put("prompt", "Work on " + id + ".")
                    .put("check", time.oneOf("true", "true", "flaky", "false"))
                    .put("learn", true);
        }
        String folder = time.oneOf("a", "a", "b");
        boolean sharded = time.chance(0.35);
        if (sharded) {
            task.putObject("each")
                    .put("glob", time.chance(0.05) ? "none/**" : folder + "/**")
                    .put("per", time.oneOf(1, 2));
            if (time.chance(0.4)) {
                task.withObjectProperty("each").put("from", "compile").put("rounds", time.oneOf(1, 3, 3));
            }
            if (time.chance(0.4)) {
                task.withObjectProperty("each").put("order", "pairs");
            }
        }
        if (time.chance(sharded ? 0.2 : 0.6)) {
            task.putArray("scope").add(folder + "/**");
        }
        boolean command = time.chance(sharded ? 0.8 : 0.4);
        if (command) {
            String own = sharded ? "$@" : folder + "/" + time.oneOf(1, 2);
            task.put("run", time.chance(0.1) ? "false" : "add " + word() + " " + (time.chance(0.1) ? path() : own));
        }
        if (!command || time.chance(0.5)) {
            task.put("prompt", "Work on " + id + ".");
        }
        if (time.chance(0.3)) {
            task.put("check", time.oneOf("true", "flaky", "flaky", "false"));
        }
        return time.chance(0.1) ? task.put("kind", "investigate") : task;
    }

    String path() {
        return FakeGit.FILES.get(time.random.nextInt(FakeGit.FILES.size()));
    }

    /** What a new line starts with, which decides whether it turns verify red. */
    String word() {
        return time.chance(0.7) ? "good" : time.oneOf("BAD", "BAD", "CURE", "YIN", "YANG", "SKIP");
    }
}
