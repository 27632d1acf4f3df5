package dev.troupe.workspace.git;

import static java.util.stream.Collectors.joining;

import dev.troupe.support.io.Folders;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The user's working tree. It is read through an index of our own, so even git's cached file times stay as they are. */
public final class UserCheckout {
    /**
     * @param branch null if HEAD is detached
     * @param changed each uncommitted change, as {@code git status --short} shows it
     */
    public record Status(@Nullable String branch, List<String> changed) {}

    private final Repository repository;

    public UserCheckout(Repository repository) {
        this.repository = repository;
    }

    public Status status() {
        List<String> fields = repository
                .git()
                .fields(
                        "status",
                        "--porcelain",
                        "-z",
                        "--branch",
                        "--no-ahead-behind",
                        "--no-renames",
                        "--untracked-files=normal",
                        "--ignore-submodules=dirty");
        String branch = fields.get(0).substring("## ".length()).split("\\.\\.\\.")[0];
        return new Status(branch.contains(" ") ? null : branch, fields.subList(1, fields.size()));
    }

    /**
     * A child of {@code head} with the files as they are now, ignored ones apart; or {@code head} if none differ.
     *
     * @param leftOut files and folders to leave out, unless {@code head} has them
     */
    public String snapshot(String head, List<String> leftOut) {
        String tree = withScratchIndex(git -> {
            addAll(git);
            for (String path : leftOut) {
                String pathspec = ":(literal)" + path;
                if (git.fields("ls-tree", "-z", head, "--", pathspec).isEmpty()) {
                    git.text("rm", "-rfq", "--cached", "--sparse", "--ignore-unmatch", "--", pathspec);
                }
            }
            return git.text("write-tree");
        });
        boolean same = tree.equals(repository.git().text("rev-parse", Commits.treeOf(head)));
        return same ? head : repository.commits().create(tree, "Uncommitted changes at the start of the run\n", head);
    }

    static void addAll(Git scratch) {
        Git.Result<String> added = scratch.attempt("add", "--all", "--sparse", "--ignore-errors");
        // A nested repository with no commit cannot be recorded, and holds nothing of this one.
        boolean unreadable =
                added.errors().lines().anyMatch(line -> line.startsWith("error: open(") || line.startsWith("fatal: "));
        if (added.exit() > 1 || (added.exit() == 1 && unreadable)) {
            throw new UserError("cannot read the working tree: " + Text.line(added.errors(), 400)
                    + ". Make that file readable, or add it to .gitignore.");
        }
    }

    /** The blob id that each of these files would have if it were committed now. Missing files are left out. */
    public Map<String, String> blobIds(Collection<String> paths) {
        List<String> present = paths.stream()
                .filter(path -> Files.isRegularFile(repository.checkout().resolve(path)))
                .toList();
        if (present.isEmpty()) {
            return Map.of();
        }
        String quoted = present.stream().map(path -> Git.quoted(path) + "\n").collect(joining());
        Iterator<String> ids = repository
                .git()
                .fed(quoted)
                .text("hash-object", "--stdin-paths")
                .lines()
                .iterator();
        Map<String, String> found = new LinkedHashMap<>();
        present.forEach(path -> found.put(path, ids.next()));
        return found;
    }

    <T> T withScratchIndex(Function<Git, T> work) {
        try {
            Path folder = Files.createTempDirectory("troupe-index-");
            try {
                Path index = folder.resolve("index");
                if (Files.exists(repository.index())) {
                    Files.copy(repository.index(), index, StandardCopyOption.COPY_ATTRIBUTES);
                }
                return work.apply(repository.git().withIndex(index));
            } finally {
                Folders.delete(folder);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
