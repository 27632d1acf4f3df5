package dev.troupe.coordinator.machine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.troupe.agent.context.Instructions;
import dev.troupe.agent.context.PromptTemplate;
import dev.troupe.config.settings.Limits;
import dev.troupe.config.settings.Option;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.LandingReturned;
import dev.troupe.state.event.RunEvent.RunFollows;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Durations;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the text that tells an agent its task. Each quoted part is cut to a share of the agent's context. */
final class BriefWriter {
    private static final int MIN_REPORT_CHARACTERS = 400;

    private final DecisionContext now;
    private final RunState state;

    BriefWriter(DecisionContext now) {
        this.now = now;
        this.state = now.state();
    }

    String planner(Limits limits) {
        RunRules rules = now.rules();
        List<String> facts = new ArrayList<>();
        RunPolicy runPolicy = RunPolicy.of(rules.settings(), List.of(), !now.isInvestigation());
        if (!now.isInvestigation()) {
            facts.add(
                    runPolicy.verify().isEmpty()
                            ? PromptTemplate.named("plan-verify").fill()
                            : "Verify is set, so leave it out. You will not see it run, so test your own changes first:"
                                    + listed(runPolicy.verify()));
        }

        if (runPolicy.provision().setup() != null) {
            facts.add("Setup is set, so leave it out: "
                    + runPolicy.provision().setup().run());
        } else if (!now.isInvestigation()) {
            facts.add(
                    "A fresh copy has no ignored files. If verify needs an install, give `setup`: `run`, the files that"
                            + " it reads as `when`, and `network` if it downloads.");
        }
        facts.add(
                rules.sandboxed()
                        ? "Commands run in a sandbox with no network, unless the plan has `network: true`, which needs the user's approval."
                        : "Commands run with no sandbox.");
        facts.add("Up to " + Text.count(rules.settings().count(Option.PARALLEL), "task")
                + " run at once. You and each agent have at most " + limits(limits) + ".");
        if (!rules.roles().isEmpty()) {
            facts.add("A task may take one of these as its `role` (see " + Instructions.ROLES + "): "
                    + Text.some(rules.roles().keySet(), 30) + ".");
        }
        return section(
                        now.isInvestigation() ? "The question" : "The goal",
                        state.start().goal())
                + earlierRun(rules.contextCharacters(Assignment.Duty.PLAN, rules.plannerModel()))
                + (section("This run", "- " + String.join("\n- ", facts))
                                + section("An earlier attempt", plannersEarlierAttempt()))
                        .stripTrailing();
    }

    private String plannersEarlierAttempt() {
        AgentView before = state.agents().find(AgentIds.PLANNER);
        if (before == null || before.ended() == null || !before.hasWork()) {
            return "";
        }
        return requireNonNullElse(before.ended().reason(), "Its plan was not approved.") + "\n"
                + Text.clipMiddle(before.report(), 2000) + "\n"
                + (state.plannerKeepsItsFiles()
                        ? "Your files hold its changes, which now count as yours. See them with git diff HEAD, and go on from there."
                        : PlannersWork.recovery(state));
    }

    /** Commands to follow a colon in an item of a list. Several lines are indented, so that they stay within the item. */
    static String listed(List<String> commands) {
        String lines = String.join("\n", commands.stream().map(String::strip).toList());
        return lines.contains("\n") ? "\n" + lines.indent(4).stripTrailing() : " " + lines;
    }

    String task(TaskState task, Assignment.Bounds bounds, Limits limits, int room) {
        Plan.Task spec = task.spec();
        if (task.id().equals(AgentIds.ANSWER)) {
            List<TaskState> others = state.tasks().listed().stream()
                    .filter(other -> !other.id().equals(AgentIds.ANSWER))
                    .toList();
            return section("The question", state.start().goal())
                    + section("The investigators' reports", reports(others, room / 2))
                    + section("Limits", limits(limits)).strip();
        }
        String prompt = requireNonNull(spec.prompt());
        StringBuilder brief = new StringBuilder();
        // An investigator that has its own question is not shown the other questions, which would distract it.
        if (!holdsGoal(prompt)
                && !holdsGoal(state.planning().guide())
                && !(now.isInvestigation() && state.start().plan() != null)) {
            brief.append(section(
                    "The goal of the whole run, for context", state.start().goal()));
        }
        brief.append(section("Your task (" + task.id() + ")", AgentIds.isRepair(task.id()) ? repair(room) : prompt));
        if (spec.role() != null) {
            brief.append(
                    section("Your role: " + spec.role(), now.rules().roles().getOrDefault(spec.role(), "")));
        }
        brief.append(section("Your files", Text.clipMiddle(String.join("\n", bounds.files()), room / 8)));
        String diagnostics = task.shard() == null ? null : task.shard().diagnostics();
        if (diagnostics != null) {
            String from = requireNonNull(requireNonNull(spec.each()).from());
            brief.append(section(
                    "What was reported about your files when they were listed",
                    "$ " + from.strip() + "\n" + Text.clipMiddle(diagnostics, room / 6)));
        }
        brief.append(section("Bounds", bounds(task, bounds, limits)));
        brief.append(section("Reports of the tasks before yours", reportsOfNeeds(spec.needs(), room / 4)));
        String undone = requireNonNullElse(state.rework().undonePatch(task.id()), "");
        brief.append(section(
                "What this task changed before. The user took it off, so it is not in your files",
                Text.clipMiddle(undone, room / 8)));
        if (spec.needs().isEmpty() && state.planning().accepted().get(0).by() == RunEvent.Author.USER) {
            brief.append(earlierRun(room));
        }
        return brief.append(section("An earlier attempt", earlierAttempt(task)))
                .toString()
                .strip();
    }

    /** Line breaks and a last full stop are ignored, since a prompt that repeats the goal often changes them. */
    private boolean holdsGoal(String text) {
        String goal = state.start().goal().strip().replaceAll("\\s+", " ").replaceFirst("\\.$", "");
        return text.replaceAll("\\s+", " ").contains(goal);
    }

    /** Returns the section on the run that this one follows up on, or "" if there is none. */
    String earlierRun(int room) {
        RunFollows earlier = state.follows();
        return earlier == null
                ? ""
                : section(
                        "An earlier run (" + earlier.run() + "), which this one follows up on",
                        "Its goal or question: " + Text.clipMiddle(earlier.goal(), room / 16) + "\n\nIts outcome:\n"
                                + Text.clipMiddle(earlier.outcome(), room / 6));
    }

    private static String bounds(TaskState task, Assignment.Bounds bounds, Limits limits) {
        Plan.Task spec = task.spec();
        List<String> lines = new ArrayList<>();
        if (!spec.readOnly()) {
            List<String> allowed = new ArrayList<>(bounds.files().isEmpty() ? List.of() : List.of("your files"));
            allowed.addAll(bounds.scope().equals(List.of("**")) ? List.of("any file") : bounds.scope());
            lines.add("You may change: " + (allowed.isEmpty() ? "nothing" : Text.some(allowed, 100))
                    + (bounds.protect().isEmpty() ? "" : "; but never " + Text.some(bounds.protect(), 30)));
        }
        List<String> fixed = bounds.scripts().stream()
                .filter(script -> !bounds.names(script))
                .toList();
        if (!spec.readOnly() && !fixed.isEmpty()) {
            lines.add("These scripts check the work, so you cannot change those that exist: " + Text.some(fixed, 10));
        }
        if (spec.run() != null) {
            lines.add("This command has been run already: " + spec.run().strip());
        }
        if (spec.check() != null) {
            lines.add("When you report, this check runs for you, and must pass:" + listed(List.of(spec.check())));
        }
        if (task.shard() != null && (spec.run() != null || spec.check() != null)) {
            lines.add("There and in bash, \"$@\" stands for your files"
                    + (task.shard().folder() == null
                            ? ""
                            : ", and $TROUPE_DIR for " + task.shard().folder()) + ".");
        }
        lines.add("Limits: " + limits(limits));
        return "- " + String.join("\n- ", lines);
    }

    static String limits(Limits limits) {
        return Text.count(limits.steps(), "step") + ", "
                + Durations.exact(Math.max(1000, limits.millis() / 1000 * 1000)) + " and "
                + Text.count(limits.tokens(), "token");
    }

    /** Reads only the reports that will be shown, because each of many shards may depend on many other shards. */
    private String reportsOfNeeds(List<String> needs, int room) {
        List<TaskState> first = new ArrayList<>();
        int count = 0;
        for (String need : needs) {
            TaskState task = state.tasks().get(need);
            Collection<TaskState> telling = task.shard() == null && task.spec().each() != null
                    ? state.tasks().reportingShardsOf(need)
                    : telling(List.of(task));
            telling.stream().limit(maxReports(room) - first.size()).forEach(first::add);
            count += telling.size();
        }
        return reports(first, count, room);
    }

    private String reports(List<TaskState> tasks, int room) {
        List<TaskState> telling = telling(tasks);
        return reports(telling.stream().limit(maxReports(room)).toList(), telling.size(), room);
    }

    private List<TaskState> telling(List<TaskState> tasks) {
        return tasks.stream()
                .filter(task -> !task.isDone() || !state.report(task).isBlank())
                .toList();
    }

    private static int maxReports(int room) {
        return Math.max(1, room / (2 * MIN_REPORT_CHARACTERS));
    }

    /** Short reports stay whole, and the long ones share what is left. */
    private String reports(List<TaskState> shown, int count, int room) {
        int[] lengths = shown.stream()
                .mapToInt(task -> state.report(task).length())
                .sorted()
                .toArray();
        int left = room - shown.size() * MIN_REPORT_CHARACTERS / 2;
        int share = left;
        for (int i = 0; i < lengths.length; i++) {
            share = left / (lengths.length - i);
            if (lengths[i] > share) {
                break;
            }
            left -= lengths[i];
        }
        StringBuilder text = new StringBuilder();
        for (TaskState task : shown) {
            String reason = task.ending() == null || task.isDone()
                    ? ""
                    : " (" + task.status().label() + ": "
                            + Text.line(requireNonNullElse(task.ending().reason(), ""), 600) + ")";
            String question = now.isInvestigation() && task.spec().prompt() != null
                    ? ": " + Text.line(task.spec().prompt(), 120)
                    : "";
            text.append("## ")
                    .append(task.id())
                    .append(question)
                    .append(reason)
                    .append('\n')
                    .append(Text.clipMiddle(state.report(task).strip(), Math.max(share, 100)))
                    .append('\n');
        }
        int more = count - shown.size();
        return more == 0 ? text.toString() : text + Text.count(more, "more report") + ": see the sql table tasks.";
    }

    private String earlierAttempt(TaskState task) {
        AgentView before = state.agents().find(task.id());
        if (before == null || before.ended() == null || before.steps() == 0) {
            return "";
        }
        String work = before.hasWork()
                ? "\nIts changes are not in your files. To see them: git diff " + before.base() + " "
                        + before.snapshot()
                : "";
        return requireNonNullElse(before.ended().reason(), "It did not land.") + "\n"
                + Text.clipMiddle(before.report(), 2000) + work;
    }

    private String repair(int room) {
        VerifyFinished result = now.verdict(state.integration().tip());
        VerifyFinished base = now.verdict(state.start().base());
        String before = "Not known.";
        if (base != null && result != null) {
            // A search for leftovers is meant to fail on the base, so only the checks that fail now are compared.
            Set<String> failing = result.checks().stream()
                    .filter(check -> !check.passed())
                    .map(VerifyFinished.Check::command)
                    .collect(Collectors.toSet());
            List<VerifyFinished.Check> then = base.checks().stream()
                    .filter(check -> failing.contains(check.command()))
                    .toList();
            before = then.stream().allMatch(check -> check.exit() == 0)
                    ? "What fails now did not fail then."
                    : "It failed there too, at least in part. Compare the outputs to see which failures are new.\n"
                            + VerdictText.outputs(then, room / 12);
        }
        List<TaskState> earlier = state.tasks().listed().stream()
                .filter(task -> AgentIds.isRepair(task.id()) && task.ending() != null)
                .toList();
        return (PromptTemplate.named("brief-repair")
                                        .fill(
                                                "base",
                                                state.start().base(),
                                                "result",
                                                result == null
                                                        ? String.join(
                                                                "\n",
                                                                now.runPolicy().verify())
                                                        : VerdictText.failures(result, room / 6),
                                                "before",
                                                before.strip())
                                + "\n\n" + section("These pass, and must go on passing", passing(result))
                                + section(
                                        "What the tasks did",
                                        reports(state.tasks().planned(), room / 12)))
                        .strip()
                + (earlier.isEmpty() ? "" : "\n\n# Earlier repairs\n" + reports(earlier, room / 12));
    }

    private static String passing(@Nullable VerifyFinished verdict) {
        return verdict == null
                ? ""
                : verdict.checks().stream()
                        .filter(VerifyFinished.Check::passed)
                        .map(check -> "$ " + check.command().strip())
                        .collect(joining("\n"));
    }

    String replan(List<TaskState> unfinished) {
        String done = Text.some(state.tasks().done(), 100);
        String recovery = PlannersWork.recovery(state);
        return PromptTemplate.named("replan")
                .fill(
                        "done",
                        done.isEmpty() ? "none" : done,
                        "unfinished",
                        reports(
                                                unfinished,
                                                now.rules()
                                                                .contextCharacters(
                                                                        Assignment.Duty.PLAN,
                                                                        now.rules()
                                                                                .plannerModel())
                                                        / 4)
                                        .strip()
                                + (recovery.isEmpty() ? "" : "\n\n" + recovery));
    }

    String returned(TaskState task, LandingReturned returned) {
        int room =
                now.rules().contextCharacters(Assignment.Duty.EDIT, task.spec().model());
        List<TaskState> others = returned.others().stream()
                .map(state.tasks()::find)
                .filter(other -> other != null && other.isDone())
                .toList();
        String moved = returned.moved().isEmpty() ? "none" : Text.clip(Text.some(returned.moved(), 40), 3000);
        return returned.conflicts().isEmpty()
                ? PromptTemplate.named("returned-red").fill("moved", moved, "output", returned.detail())
                : PromptTemplate.named("returned-conflict")
                        .fill(
                                "moved",
                                moved,
                                "conflicts",
                                Text.some(returned.conflicts(), 50),
                                "detail",
                                Text.clipMiddle(returned.detail(), 3000),
                                "hunks",
                                section(
                                                "The conflicts",
                                                Text.clipMiddle(requireNonNullElse(returned.hunks(), ""), room / 8))
                                        + section(
                                                "The tasks that landed first, and their reports",
                                                reports(others, others.size(), Math.max(room / 16, 1000))))
                        .strip();
    }

    private static String section(String heading, String body) {
        return body.isBlank() ? "" : "# " + heading + "\n" + body.strip() + "\n\n";
    }
}
