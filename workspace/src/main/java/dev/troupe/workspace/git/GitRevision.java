package dev.troupe.workspace.git;

import static java.util.stream.Collectors.joining;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Reads a commit with the git program, which understands every kind of repository. */
public final class GitRevision implements Revision {
    private static final int PATHS_AT_ONCE = 500;
    public static final int MAX_FILE_BYTES = 64 << 20;

    private final Git git;
    private final String commit;

    public GitRevision(Repository repository, String commit) {
        this.git = repository.git();
        this.commit = commit;
    }

    @Override
    public List<Item> items() {
        return list(List.of());
    }

    /** Those of these paths that exist, by path. A folder gives all that is under it. */
    public Map<String, Item> find(Collection<String> paths) {
        List<String> all = List.copyOf(paths);
        Map<String, Item> found = new LinkedHashMap<>();
        for (int start = 0; start < all.size(); start += PATHS_AT_ONCE) {
            list(all.subList(start, Math.min(all.size(), start + PATHS_AT_ONCE)))
                    .forEach(item -> found.put(item.path(), item));
        }
        return found;
    }

    private List<Item> list(List<String> paths) {
        String[] arguments = Stream.concat(
                        Stream.of("ls-tree", "-r", "-z", "--full-tree", commit, "--"), paths.stream())
                .toArray(String[]::new);
        List<Item> items = new ArrayList<>();
        for (String line : git.withVariable("GIT_LITERAL_PATHSPECS", "1").fields(arguments)) {
            int tab = line.indexOf('\t');
            items.add(new Item(
                    line.substring(tab + 1),
                    line.substring(0, 6),
                    line.substring(line.lastIndexOf(' ', tab) + 1, tab)));
        }
        return items;
    }

    @Override
    public byte[] content(Item item, int max) {
        return git.read(output -> output.readNBytes(max), "cat-file", "blob", item.id());
    }

    /** Gives the content of each file, from one process and in bounded memory. A very large one loses its end. */
    public void forEach(List<Item> items, BiConsumer<Item, byte[]> sink) {
        forEach(items, MAX_FILE_BYTES, sink);
    }

    void forEach(List<Item> items, int max, BiConsumer<Item, byte[]> sink) {
        if (items.isEmpty()) {
            return;
        }
        git.fed(items.stream().map(item -> item.id() + "\n").collect(joining()))
                .read(
                        output -> {
                            for (Item item : items) {
                                long size = readSize(output, item);
                                byte[] content = output.readNBytes((int) Math.min(size, max));
                                discard(output, size - content.length + 1);
                                sink.accept(item, content);
                            }
                            return items.size();
                        },
                        "cat-file",
                        "--batch=%(objectsize)",
                        "--buffer");
    }

    private static long readSize(InputStream output, Item item) throws IOException {
        long size = 0;
        for (int digit = output.read(); digit != '\n'; digit = output.read()) {
            if (digit < '0' || digit > '9') {
                throw new IOException("the repository lacks the content of " + item.path());
            }
            size = size * 10 + digit - '0';
        }
        return size;
    }

    /** Reads bytes and throws them away, because a pipe does not support skipping. */
    private static void discard(InputStream output, long count) throws IOException {
        for (long left = count; left > 0; ) {
            int read = output.readNBytes((int) Math.min(left, 1 << 16)).length;
            if (read == 0) {
                throw new EOFException("git's output ended early");
            }
            left -= read;
        }
    }

    @Override
    public List<String> subjects(int max) {
        return git.text("log", "--first-parent", "--format=%s", "-n", Integer.toString(max), commit, "--")
                .lines()
                .toList();
    }
}
