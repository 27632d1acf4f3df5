package dev.troupe.app.service;

import java.util.List;

/**
 * What a new process is to do. It is sent as JSON on standard input, because arguments have a size limit.
 *
 * @param texts what its kind needs
 * @param flags the server's settings, and the repository
 */
public record SpawnRequest(Kind kind, List<String> texts, List<String> flags, RunChoices choices) {
    public enum Kind {
        /** The text is the goal. */
        GOAL,
        /** The text is the plan. */
        PLAN,
        MCP_PLAN,
        /** Each text is a question. */
        QUESTIONS,
        /** The texts are the run's id, and perhaps a plan that replaces its unfinished tasks. */
        RESUME,
        RETRY,
        /** The texts are the run's id, a task, and perhaps advice for its agent. */
        REDO,
        /** The texts are the run's id and a task. */
        DROP,
        /** The texts are the run's id and the ref that becomes its base. */
        ONTO,
        /** The texts are the run's id and a {@link Splitter.Request} in JSON. */
        SPLIT,
        /** The texts are the run's id and a {@link Publisher.Request} in JSON. */
        PUBLISH
    }
}
