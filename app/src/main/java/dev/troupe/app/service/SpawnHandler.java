package dev.troupe.app.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.app.view.HigherLimits;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.document.Documents;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.launch.Launcher;
import dev.troupe.coordinator.launch.RecoveredRun;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.coordinator.plan.PlanParams;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.RunState;
import dev.troupe.support.io.Records;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Repository;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prepares the run that a server has asked this process for. */
final class SpawnHandler {
    private final Repository repository;
    private final RunStarter starter;
    private final SpawnRequest request;
    private final RunChoices choices;

    SpawnHandler(Repository repository, RunStarter starter, SpawnRequest request) {
        this.repository = repository;
        this.starter = starter;
        this.request = request;
        this.choices = request.choices();
    }

    PreparedRun prepare() throws IOException {
        List<String> texts = request.texts();
        RunReworker reworker = new RunReworker(repository, starter, this::environmentOf);
        return switch (request.kind()) {
            case GOAL -> PreparedRun.of(starter.launcher(newEnvironment()).run(texts.get(0), null, choices.planOnly()));
            case QUESTIONS -> PreparedRun.of(starter.launcher(newEnvironment()).investigate(texts));
            case PLAN, MCP_PLAN -> startPlan(texts.get(0));
            case RESUME, RETRY -> resume(run(), optionalText(1));
            case REDO -> reworker.redo(run(), texts.get(1), optionalText(2));
            case SPLIT, PUBLISH -> throw new IllegalArgumentException(request.kind() + " drives no run");
            case DROP -> reworker.drop(run(), texts.get(1));
            case ONTO -> reworker.onto(run(), texts.get(1), false);
        };
    }

    private RunFolder run() {
        return repository.runs().find(request.texts().get(0));
    }

    private @Nullable String optionalText(int index) {
        return index < request.texts().size() ? request.texts().get(index) : null;
    }

    private PreparedRun startPlan(String text) {
        RunEnvironment environment = newEnvironment();
        Plan plan = environment.readPlan(
                new PlanParams(parse(text), choices.params(), Map.of()), "Carry out the plan", Set.of(), false);
        Launcher launcher = starter.launcher(withVerifyOf(plan, environment, List.of()));
        return PreparedRun.of(
                request.kind() == SpawnRequest.Kind.PLAN
                        ? launcher.run(plan.goal(), plan, choices.planOnly())
                        : launcher.runForMcpClient(plan));
    }

    private PreparedRun resume(RunFolder folder, @Nullable String planText) {
        RecoveredRun recovered = RunStarter.readStopped(folder);
        RunState state = recovered.state();
        boolean retry = request.kind() == SpawnRequest.Kind.RETRY;
        if (choices.planOnly() && !state.planOnly()) {
            throw new UserError("the run " + state.id() + " has been started, so it no longer waits with its plan."
                    + " Once it has stopped, retry it with the new plan.");
        }
        PlanEdits.checkCurrent(state, choices.basedOn());
        RunEnvironment environment = environmentOf(state);
        new HigherLimits(state).check(environment.settings(), choices.options().keySet());
        Plan plan = planText == null ? null : readNewPlan(planText, environment, state);
        if (plan != null && choices.options().containsKey(Option.VERIFY)) {
            PlanEdits.checkOneVerify(state, plan, environment.settings());
        } else if (plan != null) {
            List<Plan> earlier = state.planning().all();
            List<String> replaced =
                    earlier.isEmpty() ? null : earlier.get(earlier.size() - 1).verify();
            environment = withVerifyOf(plan, environment, requireNonNullElse(replaced, List.of()));
        }
        Launcher launcher = starter.launcher(environment);
        if (plan == null
                && !retry
                && launcher.isFinished(state, choices.options().containsKey(Option.REVIEW))) {
            return new PreparedRun(folder, state, null);
        }
        // A run that stopped before its plan was ready, or was discarded, has a plan that nobody has agreed to.
        if (choices.planOnly() || (state.planOnly() && state.status(false) != RunStatus.PLANNED)) {
            launcher.stoppingAtPlan();
        }
        return PreparedRun.of(launcher.resume(folder, recovered, retry, plan));
    }

    /** The text is often an edit of the run's plan, so its own values of params win over those that were set before. */
    private Plan readNewPlan(String text, RunEnvironment environment, RunState state) {
        DocumentNode root = parse(text);
        Map<String, String> earlier = new HashMap<>(RunStarter.overridesOf(state));
        earlier.keySet()
                .removeIf(name -> root.isMap() && root.get("params").get(name).isPresent());
        Settings settings = environment.settings();
        Plan plan = environment.readPlan(
                new PlanParams(root, choices.params(), earlier),
                state.start().goal(),
                state.tasks().done(),
                !RunPolicy.of(settings, state.planning().accepted(), true)
                        .verify()
                        .isEmpty());
        if (plan.setup() != null
                && settings.isGiven(Option.SETUP)
                && !plan.setup().equals(settings.setup())) {
            throw new UserError(
                    "this run has a --setup, which would replace the plan's. Leave setup out of the plan, or"
                            + " change it with: troupe resume " + state.id() + " --setup CMD");
        }
        // A text has no folder, so it takes that of the file which the run's plan came from.
        return state.planning().all().stream()
                .flatMap(old -> Stream.ofNullable(old.folder()))
                .reduce((older, newer) -> newer)
                .map(folder -> Records.with(plan, "folder", folder))
                .orElse(plan);
    }

    private static DocumentNode parse(String text) {
        return Documents.parse(text.getBytes(UTF_8), "plan");
    }

    /** The verify commands that a user chooses for a new run are added to those of the server's flag. */
    private RunEnvironment newEnvironment() {
        RunEnvironment environment = starter.environment();
        Settings server = environment.settings();
        Settings settings = withChoices(server);
        if (server.isGiven(Option.VERIFY)) {
            settings = withVerify(settings, settings.texts(Option.VERIFY), server.texts(Option.VERIFY));
        }
        return environment.with(settings);
    }

    /** The server's options do not replace a run's own. Those that the user has chosen for this resume do. */
    private RunEnvironment environmentOf(RunState run) {
        if (run.start().mode() == RunStarted.Mode.CHAT) {
            throw new UserError(
                    run.id() + " is a chat, which needs a terminal. Continue it with: troupe resume " + run.id());
        }
        RunEnvironment environment = starter.unchangedEnvironmentOf(run);
        return environment.with(withChoices(environment.settings()));
    }

    /** A spawned run has nobody to ask, so its requests for approval wait for an answer from another process. */
    private Settings withChoices(Settings given) {
        Settings settings = given.isSet(Option.APPROVE) ? given : given.with(Option.APPROVE, "ask");
        for (Map.Entry<Option, List<String>> choice : choices.options().entrySet()) {
            List<String> values = choice.getValue();
            settings = values.size() == 1
                    ? settings.with(choice.getKey(), values.get(0))
                    : settings.with(choice.getKey(), values);
        }
        return settings;
    }

    /**
     * Adds the plan's verify to that of a flag. The flag would otherwise replace it, unknown to the plan's sender.
     *
     * @param replaced the commands that were added in this way for the plan that this one replaces
     */
    private static RunEnvironment withVerifyOf(Plan plan, RunEnvironment environment, List<String> replaced) {
        Settings settings = environment.settings();
        if (plan.verify() == null || !settings.isGiven(Option.VERIFY)) {
            return environment;
        }
        List<String> kept = settings.texts(Option.VERIFY).stream()
                .filter(command -> !replaced.contains(command))
                .toList();
        return environment.with(withVerify(settings, plan.verify(), kept));
    }

    private static Settings withVerify(Settings settings, List<String> first, List<String> then) {
        return settings.with(
                Option.VERIFY,
                Stream.concat(first.stream(), then.stream()).distinct().toList());
    }
}
