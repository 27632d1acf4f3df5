package dev.troupe.agent.model;

import java.util.List;

/**
 * One model call.
 *
 * @param model {@code provider/id}
 * @param system with {@code tools}, the prefix that siblings share byte for byte
 * @param longCache whether Claude should keep the prompt for an hour, and not for five minutes
 */
public record ModelRequest(
        String agent,
        String model,
        String system,
        List<ToolSpec> tools,
        List<Turn> turns,
        int maxOutputTokens,
        boolean longCache) {
    public ModelRequest(
            String agent, String model, String system, List<ToolSpec> tools, List<Turn> turns, int maxOutputTokens) {
        this(agent, model, system, tools, turns, maxOutputTokens, false);
    }

    public ModelRequest withOutput(int tokens) {
        return new ModelRequest(agent, model, system, tools, turns, tokens, longCache);
    }

    public ModelRequest withLongCache(boolean asked) {
        return new ModelRequest(agent, model, system, tools, turns, maxOutputTokens, asked);
    }
}
