package dev.troupe.workspace.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.troupe.support.io.Hashes;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * One path in which an index differs from a commit.
 *
 * @param rawPath a character for each byte, because a name need not be UTF-8
 */
public record IndexChange(String oldMode, String newMode, String oldId, String newId, String rawPath) {
    private static final String ABSENT = "000000";
    private static final int MAX_COMPARED_BYTES = 16 << 20;
    private static final Pattern LONE_LINE_FEED = Pattern.compile("(?<!\r)\n");

    /** How the index of {@code git} differs from a commit. */
    public static List<IndexChange> since(Git git, String commit) {
        return parse(git.bytes(
                "diff-index",
                "--cached",
                "--raw",
                "-z",
                "--no-renames",
                "--no-abbrev",
                "--ignore-submodules=none",
                commit));
    }

    /** How one tree or commit differs from another. */
    static List<IndexChange> between(Git git, String from, String to) {
        return parse(git.bytes("diff-tree", "-r", "--raw", "-z", "--no-renames", "--no-abbrev", from, to));
    }

    static Set<String> rawPaths(Collection<IndexChange> changes) {
        return changes.stream().map(IndexChange::rawPath).collect(toSet());
    }

    private static List<IndexChange> parse(byte[] raw) {
        List<String> fields = Git.split(new String(raw, ISO_8859_1));
        List<IndexChange> changes = new ArrayList<>();
        for (int i = 0; i + 1 < fields.size(); i += 2) {
            String[] parts = fields.get(i).substring(1).split(" ");
            changes.add(new IndexChange(parts[0], parts[1], parts[2], parts[3], fields.get(i + 1)));
        }
        return changes;
    }

    /** Takes changes back in the index, and leaves the files alone. */
    public static void undo(Git git, Collection<IndexChange> changes) {
        if (!changes.isEmpty()) {
            String entries = changes.stream()
                    .map(change ->
                            (change.isNew() ? "0" : change.oldMode) + " " + change.oldId + "\t" + change.rawPath + "\0")
                    .collect(joining());
            git.fed(entries.getBytes(ISO_8859_1)).text("update-index", "-z", "--replace", "--index-info");
        }
    }

    /**
     * Those whose file is still as git checked it out. A file that was committed with line ends that its attributes
     * forbid looks changed to git though nobody has touched it.
     */
    public static Set<IndexChange> untouched(GitRevision objects, Path folder, List<IndexChange> changes) {
        Set<IndexChange> untouched = new HashSet<>();
        Map<Revision.Item, IndexChange> converted = new LinkedHashMap<>();
        for (IndexChange change : changes) {
            Path file = folder.resolve(change.path());
            if (change.oldMode.equals(change.newMode) && Files.isRegularFile(file, NOFOLLOW_LINKS)) {
                String id = change.idOf(file);
                if (id.equals(change.oldId)) {
                    untouched.add(change);
                } else if (!id.equals(change.newId) && file.toFile().length() < MAX_COMPARED_BYTES) {
                    converted.put(new Revision.Item(change.path(), change.oldMode, change.oldId), change);
                }
            }
        }
        objects.forEach(List.copyOf(converted.keySet()), MAX_COMPARED_BYTES, (item, old) -> {
            if (isWithCarriageReturns(folder.resolve(item.path()), old)) {
                untouched.add(converted.get(item));
            }
        });
        return untouched;
    }

    private static boolean isWithCarriageReturns(Path file, byte[] committed) {
        try {
            return Files.readString(file, ISO_8859_1)
                    .equals(LONE_LINE_FEED
                            .matcher(new String(committed, ISO_8859_1))
                            .replaceAll("\r\n"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The id of a file's bytes, with no conversion. */
    private String idOf(Path file) {
        MessageDigest digest = Hashes.digest(oldId.length() == 40 ? "SHA-1" : "SHA-256");
        try (OutputStream hashed = new DigestOutputStream(OutputStream.nullOutputStream(), digest)) {
            digest.update(("blob " + Files.size(file) + "\0").getBytes(UTF_8));
            Files.copy(file, hashed);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    public String path() {
        return new String(rawPath.getBytes(ISO_8859_1), UTF_8);
    }

    public Path in(Path folder) {
        return resolve(folder, rawPath);
    }

    /**
     * Resolves a raw path against a folder. It goes through a URI, which is the only way to give Java a name that is not
     * UTF-8.
     */
    public static Path resolve(Path folder, String rawPath) {
        String escaped =
                URLEncoder.encode(rawPath, ISO_8859_1).replace("+", "%20").replace("%2F", "/");
        Path absolute = Path.of(URI.create("file:///" + escaped));
        return folder.resolve(absolute.subpath(0, absolute.getNameCount()));
    }

    public boolean isRemoval() {
        return newMode.equals(ABSENT);
    }

    public boolean isExecutable() {
        return newMode.equals("100755");
    }

    /** Whether it sets or clears the executable bit. A new file starts without it. */
    public boolean changesExecutable() {
        return newMode.startsWith("100") && isExecutable() != oldMode.equals("100755");
    }

    public boolean isNew() {
        return oldMode.equals(ABSENT);
    }

    /** Whether a repository of its own is, or was, at this path. */
    public boolean isRepository() {
        return oldMode.equals(Revision.GITLINK) || newMode.equals(Revision.GITLINK);
    }
}
