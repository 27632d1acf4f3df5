package dev.troupe.state.model;

import org.jspecify.annotations.Nullable;

/**
 * One changed file in the difference between two commits.
 *
 * @param from the old path of a renamed file
 */
public record FileChange(Type type, String path, @Nullable String from) {
    public enum Type {
        ADDED,
        MODIFIED,
        DELETED,
        RENAMED
    }
}
