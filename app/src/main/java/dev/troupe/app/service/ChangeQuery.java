package dev.troupe.app.service;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which of a run's changes are wanted.
 *
 * @param task a task or a shard, or null for all
 * @param by null for everyone's
 * @param paths git pathspecs from the repository's root, or none for every file
 */
public record ChangeQuery(@Nullable String task, @Nullable Writer by, List<String> paths) {
    public static final ChangeQuery ALL = new ChangeQuery(null, null, List.of());

    public enum Writer {
        MODEL,
        COMMAND
    }
}
