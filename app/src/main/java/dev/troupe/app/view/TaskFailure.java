package dev.troupe.app.view;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.RunEvent.LandingReturned;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.FailedCommand;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Explains why a task did not finish, and what can be done about it. The terminal and the page both show this. */
public final class TaskFailure {
    static final String REPORT_LABEL = "The model's own report, which nothing confirms";

    private static final int MAX_FILES = 10;
    private static final int MAX_CHARACTERS = 6000;

    private final RunState state;
    private final TaskState task;
    private final @Nullable AgentView agent;
    private String reason;
    private @Nullable CommandFailure command;
    private @Nullable String advice;

    public TaskFailure(RunState state, TaskState task) {
        this.state = state;
        this.task = task;
        // The agent of a skipped task is that of an earlier attempt.
        this.agent = task.status() == TaskStatus.SKIPPED ? null : state.agents().find(task.id());
        this.reason = requireNonNullElse(requireNonNull(task.ending()).reason(), "");
        explain();
    }

    /** Returns the unfinished tasks, with those that failed before those that were only cancelled or skipped. */
    public static List<TaskState> causesFirst(RunState state) {
        return state.tasks().unfinished().stream()
                .sorted(Comparator.comparing((TaskState task) -> task.status() == TaskStatus.SKIPPED)
                        .thenComparing(task -> task.status() == TaskStatus.CANCELLED))
                .toList();
    }

    private void explain() {
        AgentEnded end = agent == null ? null : agent.ended();
        FailedCommand failed = state.agents().failedCommand(task.id());
        LandingReturned returned = task.landing().returned();
        Plan.Each each = task.spec().each();
        if (task.status() == TaskStatus.SKIPPED) {
            advice = "Mend the task that it waits for. A retry then runs this one too.";
        } else if (task.status() == TaskStatus.CANCELLED) {
            return;
        } else if (each != null && task.shard() == null) {
            explainListing(each);
        } else if (agent != null && end != null && failed != null) {
            explainCommand(failed, agent, end);
        } else if (returned != null) {
            explainLanding(returned);
        } else if (task.status() == TaskStatus.LIMIT) {
            advice = "Retry with a higher limit, or cut the task into smaller ones.";
        }
    }

    /** The reason of a task that could not list its files holds the command's output after its first line. */
    private void explainListing(Plan.Each each) {
        String[] parts = reason.split("\n", 2);
        boolean inSetup = parts[0].contains("because setup ");
        if (parts.length == 2) {
            boolean order = parts[0].startsWith("Its each.order");
            reason = parts[0].replaceFirst(":$", ".");
            command = inSetup
                    ? quote("The output of setup", null, parts[1], null)
                    : quote(
                            "The output of each." + (order ? "order" : "from"),
                            order ? each.order() : each.from(),
                            parts[1]);
        }
        advice = "Mend " + (inSetup ? "the setup command" : "its each") + " in the plan, and resume with that plan.";
    }

    private void explainCommand(FailedCommand failed, AgentView view, AgentEnded end) {
        CommandFinished event = failed.event();
        boolean outOfScope = !event.undone().isEmpty();
        if (event.purpose() == CommandFinished.Purpose.MARKERS) {
            command = quote("Its conflicts are not resolved in", null, event.output());
            advice = "Order it after the other tasks with needs. A retry starts from the branch as it is now.";
            return;
        }
        String what = switch (event.purpose()) {
            case CHECK -> "Its check";
            case SETUP -> "Setup";
            default -> "Its command";
        };
        String how = outOfScope
                ? " changed files outside its scope, which was undone"
                : event.timedOut() ? " ran out of time" : " exited with " + event.exit();
        String since = failed.snapshot().equals(view.snapshot()) ? "" : ", before the model's last changes";
        boolean inSetup = event.purpose() == CommandFinished.Purpose.SETUP;
        command = quote(what + how + since, event.command(), event.output(), inSetup ? null : task.id());
        if (inSetup) {
            advice = "Mend the setup command, and resume with the new plan or option.";
        } else if (outOfScope) {
            advice = "Add those files to its scope, or make the command leave them alone.";
        } else if (event.timedOut()) {
            advice = "Make the command quicker, or retry with a higher --command-time.";
        } else if (task.spec().prompt() == null) {
            advice = "Mend the command, or give the task a prompt, so that a model takes over when it fails.";
        } else if (!end.lacksTools()) {
            advice = event.purpose() == CommandFinished.Purpose.CHECK
                    ? "If the check is wrong, mend it in the plan. If it is right, retry with a clearer prompt or a stronger model."
                    : "Mend the command, or retry with a clearer prompt or a stronger model.";
        }
    }

    private void explainLanding(LandingReturned returned) {
        if (returned.conflicts().isEmpty()) {
            command = quote("Verify was red with its change", null, returned.detail(), null);
            // That reason goes on to quote the same output, on one line.
            reason = reason.startsWith("Its change turns verify red:") ? "Its change turns verify red." : reason;
            advice = "Mend the task so that verify passes with it alone, or turn keep_green off.";
        } else {
            String others = returned.others().isEmpty() ? "" : " with " + Text.some(returned.others(), 5);
            command = quote(
                    "It conflicted" + others + " in " + Text.some(returned.conflicts(), 5),
                    null,
                    requireNonNullElse(returned.hunks(), returned.detail()));
            advice = "Order it after the other tasks with needs. A retry starts from the branch as it is now.";
        }
    }

    private CommandFailure quote(String heading, @Nullable String script, String output) {
        return quote(heading, script, output, task.id());
    }

    private CommandFailure quote(String heading, @Nullable String script, String output, @Nullable String log) {
        return CommandFailure.of(heading, script, Text.clipMiddle(output, 2 * MAX_CHARACTERS), state.id(), log);
    }

    /** The report of a task that called no model is its command's output, which is shown as that. */
    private @Nullable String report() {
        return agent == null || agent.steps() == 0 || agent.report().isBlank() ? null : agent.report();
    }

    /** @param whole false to leave out the output, the report and the advice */
    String text(@Nullable String work, boolean whole) {
        StringBuilder details = new StringBuilder();
        if (task.shard() != null) {
            details.append("\nfiles: ").append(Text.some(task.shard().files(), 3));
        }
        if (whole && command != null) {
            details.append('\n').append(command.text());
        }
        String report = report();
        if (whole && report != null) {
            details.append('\n').append(REPORT_LABEL).append(": ").append(Text.line(report, 200));
        }
        if (work != null) {
            details.append("\nits work so far: ").append(work);
        }
        if (whole && advice != null) {
            details.append('\n').append(advice);
        }
        String shown = whole
                ? reason
                : requireNonNullElse(requireNonNull(task.ending()).reason(), "");
        return task.id() + " (" + task.status().label() + "): " + Text.line(shown, 400)
                + details.toString().replace("\n", "\n  ");
    }

    public ObjectNode toJson() {
        String report = report();
        List<String> files = task.shard() == null ? List.of() : task.shard().files();
        ObjectNode json = Json.object()
                .put("task", task.id())
                .put("status", task.status().label())
                .put("reason", reason)
                .put("files", files.isEmpty() ? null : Text.some(files, MAX_FILES))
                .put(
                        "changed_files",
                        agent == null || !agent.hasWork() ? 0 : agent.changed().size())
                .put("report", report == null ? null : Text.clipMiddle(report, MAX_CHARACTERS))
                .put("report_label", REPORT_LABEL)
                .put("advice", advice);
        json.set("command", command == null ? null : command.toJson());
        json.set("names", TaskNames.in(state, List.of(reason, command == null ? "" : command.heading())));
        return json;
    }
}
