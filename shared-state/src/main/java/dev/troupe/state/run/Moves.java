package dev.troupe.state.run;

import static java.util.Objects.requireNonNull;

import dev.troupe.state.Change;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/** The renames and deletions that have landed, numbered in order and indexed by the path that they took away. */
public final class Moves {
    static final Moves NONE = new Moves(0, HashTreePMap.empty());

    private final int size;
    private final PMap<String, TreePMap<Integer, Change>> byOldPath;

    private Moves(int size, PMap<String, TreePMap<Integer, Change>> byOldPath) {
        this.size = size;
        this.byOldPath = byOldPath;
    }

    /** The renames and deletions among these changes, which come in order. */
    public static Moves of(List<Change> changes) {
        return NONE.plus(changes);
    }

    public int size() {
        return size;
    }

    /** What files that were listed after {@code since} moves are called now. Deleted ones are left out. */
    public List<String> follow(List<String> files, int since) {
        return files.stream()
                .map(file -> follow(file, since))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    private @Nullable String follow(String file, int since) {
        String path = file;
        Map.Entry<Integer, Change> move = from(path).ceilingEntry(since);
        while (move != null) {
            if (move.getValue().type() == Change.Type.DELETED) {
                return null;
            }
            path = move.getValue().path();
            move = from(path).higherEntry(move.getKey());
        }
        return path;
    }

    Moves plus(List<Change> changes) {
        Moves next = this;
        for (Change change : changes) {
            if (change.type() == Change.Type.RENAMED || change.type() == Change.Type.DELETED) {
                String old = change.type() == Change.Type.RENAMED ? requireNonNull(change.from()) : change.path();
                next = new Moves(
                        next.size + 1, next.byOldPath.plus(old, next.from(old).plus(next.size, change)));
            }
        }
        return next;
    }

    private TreePMap<Integer, Change> from(String path) {
        return byOldPath.getOrDefault(path, TreePMap.empty());
    }
}
