package dev.troupe.agent.model;

import java.util.List;

/**
 * One model call.
 *
 * @param model {@code provider/id}
 * @param system with {@code tools}, the prefix that siblings share byte for byte
 */
public record ModelRequest(
        String agent, String model, String system, List<ToolSpec> tools, List<Turn> turns, int maxOutputTokens) {
    public ModelRequest withOutput(int tokens) {
        return new ModelRequest(agent, model, system, tools, turns, tokens);
    }
}
