package dev.troupe.state;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One file in a commit's difference from another.
 *
 * @param from the old path of a renamed file
 */
public record Change(Type type, String path, @Nullable String from) {
    public enum Type {
        ADDED,
        MODIFIED,
        DELETED,
        RENAMED
    }

    /** What these files are called after the changes, which come in order. Deleted ones are left out. */
    public static List<String> follow(List<String> files, List<Change> changes) {
        Set<String> now = new LinkedHashSet<>(files);
        for (Change change : changes) {
            if (change.type() == Type.DELETED) {
                now.remove(change.path());
            } else if (change.type() == Type.RENAMED && now.remove(change.from())) {
                now.add(change.path());
            }
        }
        return List.copyOf(now);
    }
}
