package dev.troupe.app.terminal;

import static java.util.Objects.requireNonNull;

import dev.troupe.app.view.EventText;
import dev.troupe.app.view.VerifyFailureText;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentWarned;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.DelegationAsked;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.AgentPlaced;
import dev.troupe.state.event.RunEvent.LandingReturned;
import dev.troupe.state.event.RunEvent.NodeJoined;
import dev.troupe.state.event.RunEvent.NodeLeft;
import dev.troupe.state.event.RunEvent.PlanAccepted;
import dev.troupe.state.event.RunEvent.TaskClosed;
import dev.troupe.state.event.RunEvent.TaskLanded;
import dev.troupe.state.event.RunEvent.TaskSharded;
import dev.troupe.state.event.RunEvent.UserTold;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.state.run.TaskTable;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/** Prints a line for each event that is worth showing. In a large run, it leaves out the agents' single steps. */
final class ProgressLines {
    private static final int MAX_TASKS_IN_DETAIL = 24;

    private static final String INDENT = " ".repeat(10);

    private final Consumer<String> printer;
    private final boolean steps;
    private final long startedMillis = System.currentTimeMillis();
    private final Set<String> warnings = new HashSet<>();

    /** @param steps whether to show what agents are doing, which a live view shows by itself */
    ProgressLines(Consumer<String> printer, boolean steps) {
        this.printer = printer;
        this.steps = steps;
    }

    void show(RunState state, JournalEntry entry) {
        if (isNews(state, entry)) {
            Event event = entry.event();
            boolean ends = event instanceof TaskLanded || event instanceof TaskClosed || event instanceof AgentEnded;
            boolean counted = ends && entry.agent() != null && state.tasks().find(entry.agent()) != null;
            TaskTable.Progress progress = state.tasks().progress();
            String count = counted ? " [" + progress.ended() + "/" + progress.all() + "]" : "";
            say((entry.agent() == null ? "" : entry.agent() + ": ")
                    + (event instanceof AgentAssigned ? "started" : EventText.of(event))
                    + count);
            if (event instanceof VerifyFinished verdict) {
                VerifyFailureText.explain(verdict, state.id()).lines().forEach(line -> printer.accept(INDENT + line));
                verdict.warnings().stream().filter(warnings::add).forEach(warning -> say("warning: " + warning));
            }
        }
    }

    void say(String text) {
        long seconds = (System.currentTimeMillis() - startedMillis) / 1000;
        printer.accept(String.format(Locale.ROOT, "%3d:%02d  %s", seconds / 60, seconds % 60, text));
    }

    private boolean isNews(RunState state, JournalEntry entry) {
        Event event = entry.event();
        boolean detail = state.tasks().size() <= MAX_TASKS_IN_DETAIL
                || (entry.agent() != null
                        && (entry.agent().equals(AgentIds.PLANNER) || AgentIds.isRepair(entry.agent())));
        if (event instanceof ModelReplied replied) {
            return steps && detail && !replied.reply().calls().isEmpty();
        } else if (event instanceof AgentAssigned || event instanceof DelegationAsked || event instanceof AgentPlaced) {
            return steps && detail;
        } else if (event instanceof CommandFinished command) {
            return steps && !command.passed();
        } else if (event instanceof TaskLanded) {
            return steps || detail;
        } else if (event instanceof AgentEnded) {
            TaskState task = state.tasks().find(requireNonNull(entry.agent()));
            return task == null ? steps && detail : task.status().hasEnded() && (steps || detail || !task.isDone());
        } else if (event instanceof AgentWarned || event instanceof AgentBlocked) {
            return warnings.add(event.getClass().getName());
        }
        if (event instanceof RunEvent.PlanTried trial) {
            return !trial.problems().isEmpty();
        }
        return event instanceof RunEvent.TaskAbandoned
                || event instanceof RunEvent.ShardsPicked
                || event instanceof AgentEvent.CommandLearnt
                || event instanceof PlanAccepted
                || event instanceof RunEvent.RunWarned
                || event instanceof RunEvent.SetupStarted
                || event instanceof RunEvent.SetupFinished
                || event instanceof TaskSharded
                || event instanceof TaskClosed
                || event instanceof LandingReturned
                || event instanceof VerifyFinished
                || event instanceof UserTold
                || event instanceof NodeJoined
                || event instanceof NodeLeft
                || event instanceof ModelFailed
                || event instanceof ApprovalRequested;
    }
}
