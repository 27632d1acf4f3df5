package dev.troupe.agent.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.config.settings.Secrets;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.Repository;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Looks for a run's secrets in its code. One that is committed already may move, and a new one may not come in. */
public final class SecretScanner {
    private static final int CHUNK_BYTES = 1 << 20;

    private final Repository repository;
    private final Secrets secrets;
    private final Set<String> committed = ConcurrentHashMap.newKeySet();

    public SecretScanner(Repository repository, Secrets secrets) {
        this.repository = repository;
        this.secrets = secrets;
    }

    /** The secrets in a commit's files. It searches the whole tree. */
    public List<String> heldBy(String commit) {
        return held(commit, secrets.values());
    }

    List<String> held(String commit, Collection<String> values) {
        if (values.isEmpty()) {
            return List.of();
        }
        // The values go by standard input, where no other process sees them.
        Git.Result<String> found = repository
                .git()
                .fed(String.join("\n", values) + "\n")
                .attempt("grep", "--no-color", "-a", "-h", "-o", "-F", "-f", "-", commit, "--");
        if (found.exit() > 1) {
            throw Git.failure("grep", found);
        }
        return values.stream().filter(found.output()::contains).toList();
    }

    /** Those of a worktree's changed files that hold a secret which {@code base} lacks. Git runs only if one is found. */
    public List<String> leaks(Path worktree, List<String> changed, String base) throws IOException {
        Map<String, Set<String>> byPath = new TreeMap<>();
        Set<String> unknown = new TreeSet<>();
        for (String path : secrets.values().isEmpty() ? List.<String>of() : changed) {
            Set<String> found = secretsIn(worktree.resolve(path), path);
            byPath.put(path, found);
            unknown.addAll(found);
        }
        unknown.removeAll(committed);
        committed.addAll(held(base, unknown));
        byPath.values().removeIf(committed::containsAll);
        return List.copyOf(byPath.keySet());
    }

    private Set<String> secretsIn(Path file, String path) throws IOException {
        Set<String> found = new TreeSet<>();
        Consumer<String> search =
                text -> secrets.values().stream().filter(text::contains).forEach(found::add);
        if (Files.isSymbolicLink(file)) {
            search.accept(path + "\n" + Files.readSymbolicLink(file));
        } else if (Files.isRegularFile(file)) {
            search.accept(path);
            try (InputStream in = Files.newInputStream(file)) {
                String text = "";
                for (byte[] chunk = in.readNBytes(CHUNK_BYTES); chunk.length > 0; chunk = in.readNBytes(CHUNK_BYTES)) {
                    text = text.substring(Math.max(0, text.length() - secrets.longestKey()))
                            // Without its NULs, UTF-16 text reads as ASCII does.
                            + new String(chunk, UTF_8).replace("\0", "");
                    search.accept(text);
                }
            }
        }
        return found;
    }
}
