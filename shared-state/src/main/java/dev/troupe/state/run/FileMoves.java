package dev.troupe.state.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.state.model.FileChange;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/** The renames and deletions that have landed, numbered in order and indexed by their old path. */
public final class FileMoves {
    static final FileMoves NONE = new FileMoves(0, HashTreePMap.empty());

    private final int size;
    private final PMap<String, TreePMap<Integer, FileChange>> byOldPath;

    private FileMoves(int size, PMap<String, TreePMap<Integer, FileChange>> byOldPath) {
        this.size = size;
        this.byOldPath = byOldPath;
    }

    /** The renames and deletions among these changes, which come in order. */
    public static FileMoves of(List<FileChange> changes) {
        return NONE.plus(changes);
    }

    public int size() {
        return size;
    }

    /**
     * Returns the current names of files that were listed when {@code since} moves had landed. Deleted files are left
     * out.
     */
    public List<String> follow(List<String> files, int since) {
        return files.stream()
                .map(file -> follow(file, since))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    private @Nullable String follow(String file, int since) {
        String path = file;
        Map.Entry<Integer, FileChange> move = from(path).ceilingEntry(since);
        while (move != null) {
            if (move.getValue().type() == FileChange.Type.DELETED) {
                return null;
            }
            path = move.getValue().path();
            move = from(path).higherEntry(move.getKey());
        }
        return path;
    }

    FileMoves plus(List<FileChange> changes) {
        FileMoves next = this;
        for (FileChange change : changes) {
            if (change.type() == FileChange.Type.RENAMED || change.type() == FileChange.Type.DELETED) {
                String old = change.type() == FileChange.Type.RENAMED ? requireNonNull(change.from()) : change.path();
                next = new FileMoves(
                        next.size + 1, next.byOldPath.plus(old, next.from(old).plus(next.size, change)));
            }
        }
        return next;
    }

    /** Forgets the moves of a commit that was taken off the branch. The other moves keep their numbers. */
    FileMoves without(List<FileChange> changes) {
        PMap<String, TreePMap<Integer, FileChange>> left = byOldPath;
        for (FileChange change : changes) {
            String old = requireNonNullElse(change.from(), change.path());
            for (Map.Entry<Integer, FileChange> move : from(old).descendingMap().entrySet()) {
                if (move.getValue().type() == change.type()) {
                    left = left.plus(old, from(old).minus(move.getKey()));
                    break;
                }
            }
        }
        return new FileMoves(size, left);
    }

    private TreePMap<Integer, FileChange> from(String path) {
        return byOldPath.getOrDefault(path, TreePMap.empty());
    }
}
