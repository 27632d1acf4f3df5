package dev.troupe.app.service;

import java.util.List;

/**
 * What a new process is to do. It is sent as JSON on standard input, because arguments have a size limit.
 *
 * @param texts the goal, the plan, the questions or the run's id
 * @param flags settings, and the repository
 */
public record SpawnRequest(Kind kind, List<String> texts, List<String> flags) {
    public enum Kind {
        GOAL,
        PLAN,
        MCP_PLAN,
        QUESTIONS,
        RESUME,
        RETRY
    }
}
