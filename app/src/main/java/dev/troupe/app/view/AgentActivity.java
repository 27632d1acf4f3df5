package dev.troupe.app.view;

import static java.util.Objects.requireNonNull;

import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.DelegationAsked;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.AgentEvent.ModelRequested;
import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.AgentEvent.ToolStarted;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.run.RunState;
import dev.troupe.support.text.Text;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Works out from a run's events what each agent is doing, for the live view and the page. It also keeps the latest
 * notes.
 */
public final class AgentActivity {
    private static final int MAX_NOTES = 3;

    /** @param counted whether the time since then counts against the agent's limit */
    public record Doing(String text, long since, boolean counted) {}

    public record Note(String agent, String text) {}

    private final Map<String, Doing> doing = new HashMap<>();
    private final Deque<Note> notes = new ArrayDeque<>();

    public void accept(RunState state, JournalEntry entry) {
        String agent = entry.agent();
        Event event = entry.event();
        if (agent == null) {
            return;
        }
        if (event instanceof AgentEnded) {
            doing.remove(agent);
        } else if (event instanceof NoteAdded note) {
            notes.addLast(new Note(agent, note.text()));
            if (notes.size() > MAX_NOTES) {
                notes.removeFirst();
            }
        } else {
            String text = describe(state, agent, event);
            if (text != null) {
                boolean counted = event instanceof ModelRequested
                        || event instanceof ToolStarted
                        || event instanceof DelegationAsked;
                doing.put(agent, new Doing(text, entry.time(), counted));
            }
        }
    }

    /** Describes the step that this event completes, or returns null. The page shows an agent's last such step. */
    public static @Nullable String stepOf(Event event) {
        return event instanceof ModelReplied
                        || event instanceof CommandFinished
                        || event instanceof ApprovalRequested
                        || event instanceof AgentBlocked
                ? EventText.of(event)
                : null;
    }

    private @Nullable String describe(RunState state, String agent, Event event) {
        if (event instanceof AgentAssigned assigned) {
            String run = assigned.assignment().commands().run();
            return run == null ? "starting" : "run: " + run;
        } else if (event instanceof ModelRequested request) {
            Doing before = doing.get(agent);
            boolean afterCall =
                    before != null && request.step() > 1 && !before.text().startsWith("thinking");
            return request.summary()
                    ? "summarising its context"
                    : "thinking"
                            + (afterCall ? ", after " + requireNonNull(before).text() : "");
        } else if (event instanceof ModelReplied replied) {
            return replied.reply().calls().isEmpty() ? checking(state, agent) : EventText.of(event);
        } else if (event instanceof CommandFinished command) {
            return command.passed() ? checking(state, agent) : "its " + Text.label(command.purpose()) + " failed";
        } else if (event instanceof ApprovalRequested request) {
            return "waits for approval: " + request.command();
        } else if (event instanceof AgentReopened) {
            return "taking its work up again";
        }
        return event instanceof ToolStarted
                        || event instanceof DelegationAsked
                        || event instanceof AgentBlocked
                        || event instanceof ModelFailed
                ? EventText.of(event)
                : null;
    }

    private static String checking(RunState state, String agent) {
        String check = state.agents().get(agent).assignment().commands().check();
        return check == null ? "finishing" : "check: " + check;
    }

    /** Returns what each working agent is doing, by its id. */
    public Map<String, Doing> doing() {
        return doing;
    }

    public Collection<Note> notes() {
        return notes;
    }
}
