package dev.troupe.agent.context;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.workspace.git.Revision;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Looks paths up in a commit as a file system would. It follows symbolic links, but never out of the commit. */
final class CommitFiles {
    private static final int MAX_LINKS = 8;
    private static final int MAX_TARGET_BYTES = 4096;

    private final Revision revision;
    private final NavigableMap<String, Revision.Item> items = new TreeMap<>();

    CommitFiles(Revision revision, List<Revision.Item> all) {
        this.revision = revision;
        all.forEach(item -> items.put(item.path(), item));
    }

    /** The file that a path leads to, under its real name. */
    Optional<Revision.Item> file(String path) {
        return realPath(path).map(items::get).filter(Revision.Item::isFile);
    }

    /** The names in the folder that a path leads to. */
    List<String> list(String folder) {
        return realPath(folder).stream()
                .map(real -> real.isEmpty() ? "" : real + "/")
                .flatMap(prefix -> items.subMap(prefix, prefix + Character.MAX_VALUE).keySet().stream()
                        .map(path -> path.substring(prefix.length()).split("/", 2)[0]))
                .distinct()
                .toList();
    }

    String text(Revision.Item item) {
        return Instructions.textOf(revision, item);
    }

    private Optional<String> realPath(String path) {
        Deque<String> rest = new ArrayDeque<>(Arrays.asList(path.split("/")));
        List<String> real = new ArrayList<>();
        int links = 0;
        while (!rest.isEmpty()) {
            String part = rest.pop();
            if (part.equals("..")) {
                if (real.isEmpty()) {
                    return Optional.empty();
                }
                real.remove(real.size() - 1);
            } else if (!part.isEmpty() && !part.equals(".")) {
                real.add(part);
                Revision.Item item = items.get(String.join("/", real));
                if (item != null && item.isLink()) {
                    String target = new String(revision.content(item, MAX_TARGET_BYTES), UTF_8);
                    if (++links > MAX_LINKS || target.startsWith("/")) {
                        return Optional.empty();
                    }
                    real.remove(real.size() - 1);
                    new ArrayDeque<>(Arrays.asList(target.split("/")))
                            .descendingIterator()
                            .forEachRemaining(rest::push);
                }
            }
        }
        return Optional.of(String.join("/", real));
    }
}
