package dev.troupe.agent.files;

import org.jspecify.annotations.Nullable;

/** The last check before a file is changed. */
@FunctionalInterface
public interface WriteGuard {
    /**
     * @param path the real relative path, links resolved
     * @param hash the file's present SHA-256, or null if it is not there
     * @throws ToolError to refuse
     */
    void check(String path, @Nullable String hash);
}
