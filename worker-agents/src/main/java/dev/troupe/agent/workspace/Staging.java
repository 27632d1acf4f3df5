package dev.troupe.agent.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;

import dev.troupe.agent.git.Git;
import dev.troupe.config.Hashes;
import dev.troupe.config.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings what changed in a tree's files into its index, less what is out of scope. */
final class Staging {
    private static final String GITLINK = "160000";
    private static final String ABSENT = "000000";

    /**
     * @param strays what was changed and may not be
     * @param complaint what git could not record, or ""
     */
    record Staged(List<String> changed, List<String> strays, String complaint) {}

    /** @param rawPath a character for each byte, because a name need not be UTF-8 */
    private record Difference(String oldMode, String newMode, String oldId, String rawPath) {
        String path() {
            return new String(rawPath.getBytes(ISO_8859_1), UTF_8);
        }

        String undoing() {
            return (oldMode.equals(ABSENT) ? "0" : oldMode) + " " + oldId + "\t" + rawPath + "\0";
        }
    }

    private final Tree tree;
    private final Git git;

    Staging(Tree tree) {
        this.tree = tree;
        this.git = tree.git();
    }

    /** @param only the one file that may have changed, or null to look at all */
    Staged stage(String since, Scope scope, @Nullable String only) throws IOException {
        String complaint = only == null ? addAll() : add(only);
        List<String> changed = new ArrayList<>();
        List<String> strays = new ArrayList<>(only == null ? tree.changesInSubmodules() : List.of());
        StringBuilder undo = new StringBuilder();
        for (Difference difference : differences(since)) {
            if (isUntouched(difference)) {
                undo.append(difference.undoing());
            } else if (scope.allows(difference.path())
                    && !difference.newMode().equals(GITLINK)
                    && !difference.oldMode().equals(GITLINK)) {
                changed.add(difference.path());
            } else {
                strays.add(difference.path());
                undo.append(difference.undoing());
            }
        }
        if (!undo.isEmpty()) {
            git.fed(undo.toString().getBytes(ISO_8859_1)).text("update-index", "-z", "--replace", "--index-info");
        }
        return new Staged(changed, strays, complaint);
    }

    private String add(String path) {
        Git.Result<String> result = git.attempt("add", "--all", "--", ":(literal)" + path);
        if (result.exit() > 1) {
            throw Git.failure("add", result);
        }
        // Git also complains of a tracked file in an ignored folder, which it does stage.
        boolean ignored = result.exit() == 1
                && git.fields("ls-files", "-z", "--", ":(literal)" + path).isEmpty();
        return ignored ? path + " is ignored by git, so it will not land. If it must, run: git add -f " + path : "";
    }

    private String addAll() throws IOException {
        // Git would look into a submodule by starting another git there, under settings that a model can write.
        Stream<String> notSubmodules = tree.gitlinks().stream().map(path -> ":(exclude,literal)" + path);
        Git.Result<String> result =
                git.attempt(Stream.concat(Stream.of("add", "--all", "--ignore-errors", "--", "."), notSubmodules)
                        .toArray(String[]::new));
        if (result.exit() > 1 || result.errors().contains("No space left")) {
            throw Git.failure("add", result);
        }
        Optional<Path> commandsIndex = tree.facade().changedIndex();
        if (commandsIndex.isPresent()) {
            addForced(commandsIndex.get());
        }
        String errors = result.errors()
                .lines()
                .filter(line -> line.startsWith("error: "))
                .collect(joining(" "));
        return errors.isEmpty() ? "" : "Git could not record some files: " + Text.line(errors, 400);
    }

    /** Takes up ignored files that a command has tracked with {@code git add -f} or {@code git mv}. */
    private void addForced(Path commandsIndex) {
        Git.Result<String> forced =
                git.withIndex(commandsIndex).attempt("ls-files", "-z", "--cached", "--ignored", "--exclude-standard");
        String present = Git.split(forced.output()).stream()
                .filter(path -> Files.isRegularFile(tree.folder().resolve(path), NOFOLLOW_LINKS))
                .map(path -> path + "\0")
                .collect(joining());
        if (forced.exit() == 0 && !present.isEmpty()) {
            git.fed(present).attempt("update-index", "--add", "-z", "--stdin");
        }
    }

    private List<Difference> differences(String since) {
        byte[] raw = git.bytes(
                "diff-index",
                "--cached",
                "--raw",
                "-z",
                "--no-renames",
                "--no-abbrev",
                "--ignore-submodules=none",
                since);
        List<String> fields = Git.split(new String(raw, ISO_8859_1));
        List<Difference> differences = new ArrayList<>();
        for (int i = 0; i + 1 < fields.size(); i += 2) {
            String[] parts = fields.get(i).substring(1).split(" ");
            differences.add(new Difference(parts[0], parts[1], parts[2], fields.get(i + 1)));
        }
        return differences;
    }

    /** A file committed with line ends that its attributes forbid looks changed to git though no byte has changed. */
    private boolean isUntouched(Difference difference) throws IOException {
        Path file = tree.folder().resolve(difference.path());
        if (!difference.oldMode().equals(difference.newMode()) || !Files.isRegularFile(file, NOFOLLOW_LINKS)) {
            return false;
        }
        MessageDigest digest = Hashes.digest(difference.oldId().length() == 40 ? "SHA-1" : "SHA-256");
        digest.update(("blob " + Files.size(file) + "\0").getBytes(UTF_8));
        try (OutputStream hashed = new java.security.DigestOutputStream(OutputStream.nullOutputStream(), digest)) {
            Files.copy(file, hashed);
        }
        return HexFormat.of().formatHex(digest.digest()).equals(difference.oldId());
    }
}
