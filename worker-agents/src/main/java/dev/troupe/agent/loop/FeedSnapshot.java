package dev.troupe.agent.loop;

import java.util.Map;

/**
 * What the rest of the run had put in the journal for one agent, at the moment of a decision.
 *
 * @param latestNote the seq of the last note that another agent wrote, or 0
 * @param latestMessage the seq of the user's last message to this agent, or 0
 * @param windows the context windows that providers have stated, by model
 */
public record FeedSnapshot(long latestNote, long latestMessage, Map<String, Long> windows) {
    public FeedSnapshot {
        windows = Map.copyOf(windows);
    }

    /** The window that a provider has stated for a model, or 0. */
    long window(String model) {
        return windows.getOrDefault(model, 0L);
    }
}
