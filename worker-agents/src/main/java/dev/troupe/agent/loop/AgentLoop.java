package dev.troupe.agent.loop;

import static java.util.Objects.requireNonNull;

import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Drives one agent's machine: it loads the agent's events, decides, journals the decision, acts, and decides again.
 * The agent's actor and the simulation both run this class, each with its own {@link AgentPorts}.
 *
 * <p>It keeps nothing that the journal lacks. So a first start, a restart after a crash and a resume are the same,
 * and an agent that has to wait for a person or for its delegates just stops, to be started again later.
 */
public final class AgentLoop {
    /** All that the loop does to the world. No method blocks, and the loop waits for one outcome at a time. */
    public interface AgentPorts {
        /** Reads the agent's entries, and later calls {@link AgentLoop#onLoaded}. */
        void load();

        /** Commits all of the events or none, and later calls {@link AgentLoop#onWritten}. */
        void append(List<EventDraft> drafts);

        /** Starts the effect, and later calls {@link AgentLoop#onPerformed}. */
        void perform(AgentState state, AgentEffect effect);

        FeedSnapshot feed();

        /**
         * Gives up what the agent holds, such as its worktree.
         *
         * @param state where it rests, or null if it crashed or was stopped
         */
        void leave(@Nullable AgentState state);

        /** The agent has ended or waits for someone else, and the journal says so. The loop is over. */
        void rest();
    }

    private final String id;
    private final AgentMachine machine;
    private final AgentPorts ports;
    private AgentMachine.@Nullable Decision decision;
    private boolean left;

    public AgentLoop(String id, AgentRules rules, AgentPorts ports) {
        this.id = id;
        this.machine = new AgentMachine(rules);
        this.ports = ports;
    }

    public void start() {
        ports.load();
    }

    public void onLoaded(List<JournalEntry> entries) {
        decide(AgentState.replay(id, entries), List.of());
    }

    public void onWritten() {
        AgentEffect effect = decision().effect();
        if (effect == null) {
            ports.rest();
        } else {
            ports.perform(decision().state(), effect);
        }
    }

    public void onPerformed(List<AgentEvent> facts) {
        decide(decision().state(), facts);
    }

    /** The loop will not be called again, because the agent rests, has crashed or was stopped. */
    public void onStopped() {
        if (!left) {
            ports.leave(null);
        }
    }

    /** The latest decision. There is one once the agent's entries are loaded. */
    public AgentMachine.Decision decision() {
        return requireNonNull(decision);
    }

    private void decide(AgentState state, List<AgentEvent> facts) {
        AgentMachine.Decision next = machine.decide(state, facts, ports.feed());
        decision = next;
        if (next.effect() == null) {
            // The coordinator starts the next task as soon as it hears, and that task should find this worktree free.
            ports.leave(next.state());
            left = true;
        }
        if (next.events().isEmpty()) {
            onWritten();
        } else {
            ports.append(next.events().stream()
                    .map(event -> new EventDraft(id, event))
                    .toList());
        }
    }
}
