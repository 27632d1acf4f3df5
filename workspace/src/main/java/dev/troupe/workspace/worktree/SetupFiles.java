package dev.troupe.workspace.worktree;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Hashes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * The files of {@code setup} that the project does not ignore. Troupe hides them from git, so it has to see for itself
 * when a task edits one, or adds a file to a folder that is hidden whole.
 */
final class SetupFiles {
    private record Original(FileStat stat, String digest) {}

    private static final Pattern GIT_ADD = Pattern.compile("\\bgit\\s+(add|stage)\\b");
    private static final Pattern WORD_BREAK = Pattern.compile("[\\s;|&()'\"]+");

    private final Path root;
    private final Supplier<List<String>> unignored;
    private final Map<String, Original> originals = new HashMap<>();
    private final Set<String> folders = new HashSet<>();

    private Instant finished = Instant.MIN;

    /** @param unignored lists the untracked files that only Troupe hides */
    SetupFiles(Path root, Supplier<List<String>> unignored) {
        this.root = root;
        this.unignored = unignored;
    }

    void clear() {
        originals.clear();
        folders.clear();
        finished = Instant.MIN;
    }

    /** @param outputs the new files and folders that git would see; a folder ends in a slash */
    void record(List<String> outputs, Instant now) throws IOException {
        finished = now;
        outputs.stream().filter(path -> path.endsWith("/")).forEach(folders::add);
        Set<String> paths = new HashSet<>(outputs);
        paths.addAll(originals.keySet());
        if (!folders.isEmpty()) {
            unignored.get().stream().filter(this::isInFolder).forEach(paths::add);
        }
        for (String path : paths) {
            FileStat stat = FileStat.of(root.resolve(path));
            Original known = originals.get(path);
            if (stat != null && (known == null || !known.stat().equals(stat))) {
                originals.put(path, new Original(stat, digest(path)));
            }
        }
    }

    /** Whether setup has run since this file was last written. */
    boolean cameAfter(FileStat file) {
        return !file.changed().isAfter(finished);
    }

    /** Whether only Troupe hides this path. */
    boolean hides(String path) {
        return originals.containsKey(path) || isInFolder(path);
    }

    /** The files that a script names, if it runs {@code git add}, which refuses a hidden file. */
    List<String> addedBy(String script) {
        return originals.isEmpty() || !GIT_ADD.matcher(script).find()
                ? List.of()
                : WORD_BREAK
                        .splitAsStream(script)
                        .map(word -> word.replaceFirst("^\\./", ""))
                        .filter(originals::containsKey)
                        .toList();
    }

    /**
     * Counts the files that were written again as changed, even if their content is the same. A folder that is hidden
     * whole holds packages, so it is left out.
     */
    void claimRewritten(Predicate<String> wanted) {
        originals.replaceAll((path, original) -> {
            FileStat stat = isInFolder(path) ? null : FileStat.of(root.resolve(path));
            return stat != null && !stat.modified().equals(original.stat().modified()) && wanted.test(path)
                    ? new Original(original.stat(), "rewritten")
                    : original;
        });
    }

    /** The untracked files that are not as setup left them. */
    List<String> changed() throws IOException {
        List<String> changed = new ArrayList<>();
        if (folders.isEmpty()
                && originals.entrySet().stream()
                        .allMatch(file -> file.getValue().stat().equals(FileStat.of(root.resolve(file.getKey()))))) {
            return changed;
        }
        for (String path : unignored.get()) {
            Original original = originals.get(path);
            FileStat stat = FileStat.of(root.resolve(path));
            if (stat == null || cameAfter(stat)) {
                continue;
            }
            if ((original == null || !original.digest().equals(digest(path))) && hides(path)) {
                changed.add(path);
            }
        }
        return changed;
    }

    /** Removes the changed files, so that they do not land as a later task's work. */
    void dropChanged() throws IOException {
        changed().forEach(path -> Folders.delete(root.resolve(path)));
    }

    private boolean isInFolder(String path) {
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            if (folders.contains(path.substring(0, slash + 1))) {
                return true;
            }
        }
        return false;
    }

    private String digest(String path) throws IOException {
        Path file = root.resolve(path);
        if (!Files.isRegularFile(file, NOFOLLOW_LINKS) || !Files.isReadable(file)) {
            return Files.isSymbolicLink(file) ? "link " + Files.readSymbolicLink(file) : "";
        }
        MessageDigest digest = Hashes.digest("SHA-256");
        try (OutputStream hashed = new DigestOutputStream(OutputStream.nullOutputStream(), digest)) {
            Files.copy(file, hashed);
        }
        return Files.isExecutable(file) + HexFormat.of().formatHex(digest.digest());
    }
}
