package dev.troupe.app.view;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.troupe.app.view.NextStep.Kind;
import dev.troupe.config.settings.Allowance;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.machine.VerdictText;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Says what is left of a run and why, and suggests the commands to run next. */
public final class NextSteps {
    private static final int MAX_LEFT = 20;
    private static final int MAX_EXPLAINED = 3;
    private static final String MODEL = " --model PROVIDER/ID";

    /** What the steps need to know from git. It is asked only if the run could be published. */
    public interface RepositoryFacts {
        List<String> remotes();

        boolean hasCodeOwners(String commit);
    }

    private final RunView run;
    private final RunState state;
    private final String id;
    private final List<NextStep> steps = new ArrayList<>();

    private NextSteps(RunView run) {
        this.run = run;
        this.state = run.state();
        this.id = state.id();
    }

    public static List<NextStep> list(RunView run, RepositoryFacts repository) {
        return new NextSteps(run).collect(repository);
    }

    /** @param suffix what each command needs in order to find this repository */
    public static String text(RunView run, RepositoryFacts repository, String suffix) {
        NextSteps next = new NextSteps(run);
        TextTable commands = new TextTable();
        next.collect(repository).forEach(step -> commands.row(step.command() + suffix, step.purpose()));
        return RunText.paragraphs(
                next.left(),
                next.waiting(),
                "Next:\n" + commands.toString().indent(2).stripTrailing());
    }

    /** Quotes a word for a shell, if it needs quoting. */
    public static String quoted(String word) {
        return word.matches("[\\w./@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private List<NextStep> collect(RepositoryFacts repository) {
        state.approvals().values().stream()
                .limit(MAX_LEFT)
                .forEach(request -> add(
                        Kind.APPROVE,
                        "approve",
                        " " + request.id(),
                        "allow it (or: troupe deny)",
                        Map.of("id", request.id())));
        if (run.status() == RunStatus.PAUSED
                || run.status() == RunStatus.INTERRUPTED
                || run.status() == RunStatus.PLANNED) {
            addResume();
            if (state.tasks().unfinished().stream()
                    .anyMatch(
                            task -> !state.failures().stopping(task.spec().id()).isEmpty())) {
                addRetries();
            }
        } else if (run.status() == RunStatus.FAILED || run.status() == RunStatus.CANCELLED) {
            addRetries();
        }
        if (run.verdictIsStale() && run.status().isFinal()) {
            add(Kind.VERIFY, "resume", "", "verify the branch as it is now");
        }
        if (run.branch() != null
                && !state.integration().tip().equals(state.start().base())) {
            addReviewAndHandover(run.branch(), repository);
        }
        add(Kind.JOURNAL, "journal", run.status() == RunStatus.RUNNING ? " --follow" : "", "see every event");
        return List.copyOf(steps);
    }

    private void add(Kind kind, String verb, String rest, String purpose) {
        add(kind, verb, rest, purpose, Map.of());
    }

    private void add(Kind kind, String verb, String rest, String purpose, Map<String, ?> arguments) {
        steps.add(new NextStep(kind, purpose, "troupe " + verb + " " + id + rest, arguments));
    }

    private boolean reasonHolds(String words) {
        return requireNonNullElse(run.reason(), "").contains(words);
    }

    private void addResume() {
        Map<Option, String> limits = new HigherLimits(state).ofRun();
        String higher = HigherLimits.flags(limits);
        if (run.status() == RunStatus.PLANNED) {
            add(Kind.RUN_PLAN, "resume", higher, "run the plan as it is");
        } else if (reasonHolds(AgentBlocked.NEEDS_MODEL)) {
            add(Kind.NAME_MODEL, "resume", higher + MODEL, "go on with a model", Map.of("retry", false));
        } else {
            String purpose = higher.isEmpty() ? "go on from here" : "go on with a higher limit";
            add(Kind.RESUME, "resume", higher, purpose, Map.of("limits", HigherLimits.named(limits)));
        }
    }

    private void addReviewAndHandover(String branch, RepositoryFacts repository) {
        List<TaskState> done =
                state.tasks().listed().stream().filter(TaskState::isDone).toList();
        boolean sharded = done.stream().anyMatch(task -> task.shard() != null);
        add(Kind.DIFF, "diff", "", "see the changes");
        if (sharded) {
            add(Kind.DIFF_PATTERNS, "diff", " --patterns", "see one example of each kind of change");
        }
        if (done.stream().anyMatch(task -> state.authorship().hasModelChanges(task.id()))
                && done.stream().anyMatch(task -> task.spec().run() != null)) {
            add(Kind.DIFF_BY_MODEL, "diff", " --by model", "see only what a model wrote");
        }
        if (run.status() == RunStatus.SUCCEEDED && !run.verdictIsStale()) {
            add(Kind.REPORT, "report", "", "read the text of its pull request");
            if (sharded) {
                String by = repository.hasCodeOwners(state.start().base()) ? "owner" : "folder";
                add(Kind.SPLIT, "split", " --by " + by, "cut it into a branch for each " + by, Map.of("by", by));
            }
            addPublish(repository.remotes());
        }
        add(
                Kind.APPLY,
                "apply",
                "",
                "bring the changes into your working tree" + (isRed() ? ", although verify is red" : "")
                        + " (or: git merge " + quoted(branch) + ")");
    }

    private boolean isRed() {
        VerifyFinished verdict = run.verdict();
        return verdict != null && !verdict.green();
    }

    private void addPublish(List<String> remotes) {
        if (!remotes.isEmpty()) {
            String remote = remotes.contains("origin") ? "origin" : remotes.get(0);
            add(
                    Kind.PUBLISH,
                    "publish",
                    remote.equals("origin") ? "" : " --remote " + quoted(remote),
                    "push to " + remote + ", and open a draft pull request",
                    Map.of("remote", remote));
        }
    }

    private void addRetries() {
        List<TaskState> left = TaskFailure.causesFirst(state);
        left.stream()
                .limit(1)
                .filter(task -> state.agents().find(task.id()) != null)
                .forEach(task -> {
                    Map<String, String> which = Map.of("task", task.id());
                    add(Kind.TRANSCRIPT, "transcript", " " + task.id(), "see what happened", which);
                    if (task.spec().run() != null || task.spec().check() != null) {
                        add(Kind.LOGS, "logs", " " + task.id(), "see all of its commands' output", which);
                    }
                });
        VerifyFinished verdict = run.verdict();
        if (verdict != null && VerdictText.isAllowable(verdict)) {
            // A new --allow replaces the run's own, so the earlier values are repeated.
            Set<Allowance> all = new TreeSet<>(verdict.allowancesNeeded());
            all.addAll(Settings.defaults().resuming(state.options()).allowances());
            add(
                    Kind.ALLOW,
                    "resume",
                    VerdictText.allowFlags(all),
                    "accept those tests as they are",
                    Map.of("allow", all.stream().map(Allowance::label).toList()));
        }
        boolean red = verdict != null && !verdict.green();
        if (left.isEmpty() && run.verdictIsStale()) {
            return;
        } else if (left.isEmpty() && verdict != null && red && !verdict.needsRepair()) {
            addChangeOfVerify();
            return;
        }
        if (reasonHolds(VerdictText.NO_MODEL)) {
            add(Kind.NAME_MODEL, "resume", " --retry" + MODEL, "repair it with a model", Map.of("retry", true));
            addChangeOfVerify();
            return;
        }
        Map<Option, String> limits = new HigherLimits(state).ofAgents();
        String higher = HigherLimits.flags(limits);
        String purpose = left.isEmpty() && red
                ? "verify again, and repair; if the command is at fault, add --verify with the right one"
                : "try what is left again" + (higher.isEmpty() ? "" : ", with a higher limit")
                        + (left.stream().anyMatch(HigherLimits::metItsOwnLimit)
                                ? "; to raise a task's own limit, add --plan with a file"
                                : state.start().mode() == RunStarted.Mode.RUN
                                        ? "; to replace it, add --plan with a file"
                                        : "");
        add(Kind.RETRY, "resume", " --retry" + higher, purpose, Map.of("limits", HigherLimits.named(limits)));
    }

    private void addChangeOfVerify() {
        add(Kind.CHANGE_VERIFY, "resume", " --verify COMMAND", "verify with other commands, if these are at fault");
    }

    private String left() {
        List<TaskState> left = TaskFailure.causesFirst(state);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < Math.min(left.size(), MAX_LEFT); i++) {
            String failure = new TaskFailure(state, left.get(i)).text(run.work(left.get(i)), i < MAX_EXPLAINED);
            text.append(("\n" + failure).replace("\n", "\n  "));
        }
        String more = left.size() > MAX_LEFT
                ? "\n  and " + (left.size() - MAX_LEFT) + " more; troupe status " + id + " --json lists them all"
                : "";
        return left.isEmpty() ? "" : "Left to do:" + text + more;
    }

    private String waiting() {
        return state.approvals().entrySet().stream()
                .limit(MAX_LEFT)
                .map(waiting -> "Approval " + waiting.getValue().id() + " waits for " + waiting.getKey() + ", because "
                        + waiting.getValue().why() + ":\n"
                        + waiting.getValue().labelled().indent(4).stripTrailing())
                .collect(joining("\n"));
    }
}
