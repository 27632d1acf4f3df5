package dev.troupe.app.view;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.troupe.config.Text;
import dev.troupe.state.RunStatus;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import java.util.List;
import java.util.Objects;

/** What is left of a run, why, and the commands that go on from here. */
public final class NextSteps {
    private static final int MOST_LEFT = 20;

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
        Table commands = new Table();
        state.approvals().values().stream()
                .limit(MOST_LEFT)
                .forEach(request -> commands.row(
                        "troupe approve " + id + " " + request.id() + suffix, "allow it (or: troupe deny)"));
        if (run.status() == RunStatus.PAUSED
                || run.status() == RunStatus.INTERRUPTED
                || run.status() == RunStatus.PLANNED) {
            commands.row(
                    "troupe resume " + id + suffix,
                    run.status() == RunStatus.PLANNED ? "run the plan as it is" : "go on from here");
        } else if (run.status() == RunStatus.FAILED) {
            addRetries(commands);
        }
        if (run.branch() != null
                && !state.integration().tip().equals(state.start().base())) {
            commands.row("troupe diff " + id + suffix, "see the changes")
                    .row(
                            "troupe apply " + id + suffix,
                            "bring them into your working tree (or: git merge " + run.branch() + ")");
        }
        commands.row(
                "troupe journal " + id + (run.status() == RunStatus.RUNNING ? " --follow" : "") + suffix,
                "see every event");
        return RunText.paragraphs(
                left(), waiting(), "Next:\n" + commands.toString().indent(2).stripTrailing());
    }

    private void addRetries(Table commands) {
        List<TaskState> left = state.tasks().unfinished();
        left.stream()
                .limit(1)
                .filter(task -> state.agents().find(task.id()) != null)
                .forEach(task ->
                        commands.row("troupe transcript " + id + " " + task.id() + suffix, "see what happened"));
        String limit = left.stream()
                .map(task -> requireNonNull(task.ending()).limit())
                .filter(Objects::nonNull)
                .findFirst()
                .map(name -> "; raise --agent-" + name)
                .orElse("");
        commands.row("troupe resume " + id + " --retry" + suffix, "try what is left again" + limit);
        if (!run.isInvestigation()) {
            commands.row("troupe resume " + id + " --plan FILE" + suffix, "replace what is left with another plan");
        }
    }

    private String left() {
        List<TaskState> left = state.tasks().unfinished();
        StringBuilder text = new StringBuilder();
        for (TaskState task : left.stream().limit(MOST_LEFT).toList()) {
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
        String more = left.size() > MOST_LEFT
                ? "\n  and " + (left.size() - MOST_LEFT) + " more; troupe status " + id + " --json lists them all"
                : "";
        return left.isEmpty() ? "" : "Left to do:" + text + more;
    }

    private String waiting() {
        return state.approvals().entrySet().stream()
                .limit(MOST_LEFT)
                .map(waiting -> "Approval " + waiting.getValue().id() + " waits for " + waiting.getKey() + ", because "
                        + waiting.getValue().why() + ":\n"
                        + waiting.getValue().command().indent(4).stripTrailing())
                .collect(joining("\n"));
    }
}
