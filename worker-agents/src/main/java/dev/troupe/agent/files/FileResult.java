package dev.troupe.agent.files;

import dev.troupe.state.event.AgentEvent.ToolFinished;
import org.jspecify.annotations.Nullable;

/**
 * What a file tool answers.
 *
 * @param text for the model
 * @param path the real relative path of the one worktree file that was read or changed, else null
 * @param before the SHA-256 of that file's bytes before the call, or null if there was no such file
 * @param after the same after the call
 * @param lines what a read showed, else null
 */
public record FileResult(
        String text,
        @Nullable String path,
        @Nullable String before,
        @Nullable String after,
        ToolFinished.@Nullable Part lines) {
    FileResult(String text, @Nullable String path, @Nullable String before, @Nullable String after) {
        this(text, path, before, after, null);
    }

    static FileResult of(String text) {
        return new FileResult(text, null, null, null);
    }
}
