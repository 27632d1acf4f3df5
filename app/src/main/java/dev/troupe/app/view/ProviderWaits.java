package dev.troupe.app.view;

import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.ContextSummarised;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.RunState;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out from a run's events which agents wait for a provider that is down or is limiting their rate. */
public final class ProviderWaits {
    /** @param since when the first call failed, with no reply after it */
    public record Wait(String model, String error, long since) {}

    private final Map<String, Wait> failing = new HashMap<>();
    private @Nullable Wait outage;

    public void accept(JournalEntry entry) {
        Event event = entry.event();
        String agent = entry.agent();
        if (event instanceof RunEvent.RunEnded || event instanceof RunEvent.RunResumed) {
            failing.clear();
            outage = null;
        } else if (agent == null) {
            return;
        } else if (event instanceof ModelFailed failed && isRetried(failed)) {
            failing.put(agent, after(failing.get(agent), failed, entry.time()));
            outage = after(outage, failed, entry.time());
        } else if (event instanceof ModelReplied || event instanceof ContextSummarised) {
            failing.remove(agent);
            outage = null;
        } else if (event instanceof AgentEnded || event instanceof AgentBlocked) {
            failing.remove(agent);
            outage = failing.isEmpty() ? null : outage;
        }
    }

    /** After the other failures the agent ends, or sends another request at once. */
    private static boolean isRetried(ModelFailed failed) {
        return !failed.fatal() && failed.window() == 0 && !failed.staleReasoning();
    }

    private static Wait after(@Nullable Wait before, ModelFailed failed, long time) {
        return new Wait(failed.model(), failed.message(), before == null ? time : before.since());
    }

    public boolean isEmpty() {
        return failing.isEmpty();
    }

    /**
     * Returns why an agent waits, or null. All agents back off together, so during an outage one whose own call has not
     * failed waits too, unless it has something else to do.
     */
    public @Nullable Wait of(RunState state, String id, boolean runsCommand) {
        AgentView agent = state.agents().find(id);
        if (agent == null
                || agent.ended() != null
                || agent.delegation() != null
                || runsCommand
                || state.approvals().containsKey(id)
                || state.agents().blocked().containsKey(id)) {
            return null;
        }
        return failing.getOrDefault(id, outage);
    }
}
