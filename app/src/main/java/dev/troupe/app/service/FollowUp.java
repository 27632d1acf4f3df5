package dev.troupe.app.service;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.app.view.RunText;
import dev.troupe.app.view.RunView;
import dev.troupe.state.event.RunEvent.RunFollows;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.Comparator;

/** Describes an earlier run for the first agents of a new one. */
public final class FollowUp {
    private static final int MAX_CHARACTERS = 50_000;
    private static final int MAX_REPORTS = 40;

    private FollowUp() {}

    public static RunFollows of(RunView run) {
        RunState state = run.state();
        if (run.status() == RunStatus.RUNNING) {
            throw new UserError("the run " + state.id() + " is still running, so it has no result to follow."
                    + " Wait for it with: troupe status " + state.id() + " --watch");
        }
        String outcome = run.isInvestigation() && !run.summary().isBlank() ? run.summary() : report(run);
        return new RunFollows(state.id(), state.start().goal(), Text.clipMiddle(outcome, MAX_CHARACTERS));
    }

    private static String report(RunView run) {
        RunState state = run.state();
        StringBuilder text = new StringBuilder(new RunText(run).report());
        if (run.branch() != null) {
            text.append("\n\nIts changes are in your files only if the user has merged or applied them.");
        }
        // The tasks that did not finish come first, because a follow-up is most often about them.
        state.tasks().listed().stream()
                .filter(task -> task.isUnfinished() || !state.report(task).isBlank())
                .sorted(Comparator.comparing(TaskState::isDone))
                .limit(MAX_REPORTS)
                .forEach(task -> text.append("\n\n## ")
                        .append(task.id())
                        .append(" (")
                        .append(task.status().label())
                        .append(")\n")
                        .append(Text.clipMiddle(reportOf(state, task), MAX_CHARACTERS / MAX_REPORTS)));
        return text.toString();
    }

    private static String reportOf(RunState state, TaskState task) {
        String reason = task.ending() == null ? null : task.ending().reason();
        return (requireNonNullElse(reason, "") + "\n" + state.report(task)).strip();
    }
}
