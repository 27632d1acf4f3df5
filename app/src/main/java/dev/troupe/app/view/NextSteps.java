package dev.troupe.app.view;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.troupe.config.settings.Allowance;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.machine.VerdictText;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Text;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Says what is left of a run and why, and suggests the commands to run next. */
public final class NextSteps {
    private static final int MAX_LEFT = 20;

    private final RunView run;
    private final RunState state;
    private final String id;
    private final String suffix;

    private NextSteps(RunView run, String suffix) {
        this.run = run;
        this.state = run.state();
        this.id = state.id();
        this.suffix = suffix;
    }

    /** @param suffix what each command needs in order to find this repository */
    public static String of(RunView run, String suffix) {
        return new NextSteps(run, suffix).text();
    }

    private String text() {
        TextTable commands = new TextTable();
        state.approvals().values().stream()
                .limit(MAX_LEFT)
                .forEach(request -> commands.row(
                        "troupe approve " + id + " " + request.id() + suffix, "allow it (or: troupe deny)"));
        if (run.status() == RunStatus.PAUSED
                || run.status() == RunStatus.INTERRUPTED
                || run.status() == RunStatus.PLANNED) {
            String higher = new HigherLimits(state).ofRun(requireNonNullElse(run.reason(), ""));
            commands.row(
                    "troupe resume " + id + higher + suffix,
                    run.status() == RunStatus.PLANNED
                            ? "run the plan as it is"
                            : higher.isEmpty() ? "go on from here" : "go on with a higher limit");
            if (state.tasks().unfinished().stream()
                    .anyMatch(
                            task -> !state.failures().stopping(task.spec().id()).isEmpty())) {
                addRetries(commands);
            }
        } else if (run.status() == RunStatus.FAILED
                || (run.status() == RunStatus.CANCELLED
                        && !state.tasks().unfinished().isEmpty())) {
            addRetries(commands);
        }
        if (run.verdictIsStale() && run.status().isFinal()) {
            commands.row("troupe resume " + id + suffix, "verify the branch as it is now");
        }
        if (run.branch() != null
                && !state.integration().tip().equals(state.start().base())) {
            addReviewAndHandover(commands, run.branch());
        }
        commands.row(
                "troupe journal " + id + (run.status() == RunStatus.RUNNING ? " --follow" : "") + suffix,
                "see every event");
        return RunText.paragraphs(
                left(), waiting(), "Next:\n" + commands.toString().indent(2).stripTrailing());
    }

    private void addReviewAndHandover(TextTable commands, String branch) {
        List<TaskState> done =
                state.tasks().listed().stream().filter(TaskState::isDone).toList();
        boolean sharded = done.stream().anyMatch(task -> task.shard() != null);
        String word = branch.matches("[\\w./@+-]+") ? branch : "'" + branch.replace("'", "'\\''") + "'";
        commands.row("troupe diff " + id + suffix, "see the changes");
        if (sharded) {
            commands.row("troupe diff " + id + " --patterns" + suffix, "see one example of each kind of change");
        }
        if (done.stream().anyMatch(task -> state.authorship().hasModelChanges(task.id()))
                && done.stream().anyMatch(task -> task.spec().run() != null)) {
            commands.row("troupe diff " + id + " --by model" + suffix, "see only what a model wrote");
        }
        if (run.status() == RunStatus.SUCCEEDED && !run.verdictIsStale()) {
            commands.row("troupe report " + id + suffix, "read the text of its pull request");
            if (sharded) {
                commands.row(
                        "troupe split " + id + " --by folder" + suffix,
                        "cut it into smaller branches (with a CODEOWNERS file: --by owner)");
            }
            commands.row("troupe publish " + id + suffix, "push to origin, and open a draft pull request");
        }
        commands.row(
                "troupe apply " + id + suffix, "bring the changes into your working tree (or: git merge " + word + ")");
    }

    private void addRetries(TextTable commands) {
        List<TaskState> left = state.tasks().unfinished();
        left.stream()
                .limit(1)
                .filter(task -> state.agents().find(task.id()) != null)
                .forEach(task -> {
                    commands.row("troupe transcript " + id + " " + task.id() + suffix, "see what happened");
                    if (task.spec().run() != null || task.spec().check() != null) {
                        commands.row(OutputPointers.command(id, task.id()) + suffix, "see all of its commands' output");
                    }
                });
        VerifyFinished verdict = run.verdict();
        if (verdict != null && VerdictText.isAllowable(verdict)) {
            // A new --allow replaces the run's own, so the earlier values are repeated.
            Set<Allowance> all = new TreeSet<>(verdict.allowancesNeeded());
            all.addAll(Settings.defaults().resuming(state.options()).allowances());
            commands.row(
                    "troupe resume " + id + VerdictText.allowFlags(all) + suffix, "accept those tests as they are");
        }
        if (left.isEmpty() && state.verdict() != null && (verdict == null || !verdict.needsRepair())) {
            return;
        }
        String higher = new HigherLimits(state).ofAgents();
        String purpose = left.isEmpty() && verdict != null
                ? "verify again, and repair; if the command is at fault, add --verify with the right one"
                : "try what is left again" + (higher.isEmpty() ? "" : ", with a higher limit")
                        + (left.stream().anyMatch(HigherLimits::metItsOwnLimit)
                                ? "; to raise a task's own limit, add --plan with a file"
                                : state.start().mode() == RunStarted.Mode.RUN
                                        ? "; to replace it, add --plan with a file"
                                        : "");
        commands.row("troupe resume " + id + " --retry" + higher + suffix, purpose);
    }

    private String left() {
        List<TaskState> left = state.tasks().unfinished();
        StringBuilder text = new StringBuilder();
        for (TaskState task : left.stream().limit(MAX_LEFT).toList()) {
            text.append("\n  ")
                    .append(task.id())
                    .append(" (")
                    .append(task.status().label())
                    .append("): ")
                    .append(Text.line(
                            requireNonNullElse(requireNonNull(task.ending()).reason(), ""), 400));
            if (task.shard() != null) {
                text.append("\n    files: ").append(Text.some(task.shard().files(), 3));
            }
            if (run.work(task) != null) {
                text.append("\n    its work so far: ").append(run.work(task));
            }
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
                        + waiting.getValue().command().indent(4).stripTrailing())
                .collect(joining("\n"));
    }
}
