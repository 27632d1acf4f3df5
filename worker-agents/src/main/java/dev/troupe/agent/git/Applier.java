package dev.troupe.agent.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;

import dev.troupe.config.Text;
import dev.troupe.config.UserError;
import dev.troupe.state.Change;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Merges a run's changes into the user's files, all or nothing. Their index and HEAD stay as they are. */
public final class Applier {
    /** @param refusal why nothing was changed, or null on success */
    public record Outcome(
            List<Change> changes,
            List<String> conflicts,
            @Nullable String refusal) {}

    private final Repository repository;
    private final Commits commits;

    public Applier(Repository repository) {
        this.repository = repository;
        this.commits = repository.commits();
    }

    public Outcome apply(String start, String tip) {
        if (!repository.git().fields("ls-files", "-z", "--unmerged").isEmpty()) {
            throw new UserError("your working tree has unresolved conflicts. Finish or abort that merge, then apply.");
        }
        String head = repository.head();
        // If the branch has taken in newer commits of the user's, those are not the run's changes.
        String shared =
                repository.git().attempt("merge-base", head, tip).output().strip();
        String base = !shared.isEmpty() && commits.isAncestor(start, shared) ? shared : start;
        return new Checkout(repository).withScratchIndex(git -> apply(git, head, base, tip));
    }

    private Outcome apply(Git git, String head, String base, String tip) {
        Set<String> paths = new HashSet<>(commits.paths(base, tip));
        Checkout.addAll(git);
        Set<String> leftOut = revealHidden(git, paths);
        String seen = git.text("write-tree");
        List<IndexChange> edits = IndexChange.since(git, head).stream()
                .filter(edit -> paths.contains(edit.path()))
                .toList();
        IndexChange.undo(git, IndexChange.untouched(new GitRevision(repository, head), repository.checkout(), edits));
        String mine = git.text("write-tree");
        Commits.Merge merge = commits.mergeInPlace(base, mine, tip);
        if (!merge.clean()) {
            return new Outcome(
                    List.of(),
                    merge.conflicts(),
                    "it conflicts with your version of " + Text.some(merge.conflicts(), 10));
        }
        List<Change> changes = commits.changes(mine, merge.tree());
        String refusal = obstacle(changes, seen, leftOut);
        if (refusal == null) {
            refusal = update(git.dense(), seen, merge.tree());
        }
        return new Outcome(refusal == null ? changes : List.of(), List.of(), refusal);
    }

    /**
     * Stages those of the paths that {@code git add} passes over: ignored files, and edits behind an assume-unchanged
     * or skip-worktree mark. Returns the tracked paths that a sparse checkout leaves out.
     */
    private Set<String> revealHidden(Git git, Set<String> paths) {
        Set<String> leftOut = new HashSet<>();
        Set<String> folded = new HashSet<>();
        Set<String> wanted = new TreeSet<>();
        StringBuilder unmarked = new StringBuilder();
        for (String entry : git.fields("ls-files", "-z", "--stage", "-v")) {
            String path = entry.substring(entry.indexOf('\t') + 1);
            folded.add(path.toLowerCase(Locale.ROOT));
            if (entry.charAt(0) != 'H' && paths.contains(path)) {
                if (isFile(path)) {
                    wanted.add(path);
                    unmarked.append(entry, 2, entry.length()).append('\0');
                } else if (Character.toUpperCase(entry.charAt(0)) == 'S') {
                    leftOut.add(path);
                }
            }
        }
        git.fed(unmarked.toString()).text("update-index", "-z", "--index-info");
        // Where case does not count, a file would be found under a second name, and then removed under its first.
        paths.stream()
                .filter(path -> !folded.contains(path.toLowerCase(Locale.ROOT)) && isFile(path))
                .forEach(wanted::add);
        git.fed(wanted.stream().map(path -> path + "\0").collect(joining()))
                .text("update-index", "--add", "--replace", "-z", "--stdin");
        return leftOut;
    }

    /** Whether a file or a link is at this path, with only real folders on the way to it. */
    private boolean isFile(String path) {
        Path root = repository.checkout();
        Path file = root.resolve(path);
        for (Path above = file.getParent(); above != null && !above.equals(root); above = above.getParent()) {
            if (!Files.isDirectory(above, NOFOLLOW_LINKS)) {
                return false;
            }
        }
        return Files.isRegularFile(file) || Files.isSymbolicLink(file);
    }

    private @Nullable String obstacle(List<Change> changes, String seen, Set<String> leftOut) {
        for (Change change : changes) {
            boolean isNew = change.type() == Change.Type.ADDED || change.type() == Change.Type.RENAMED;
            if (isNew && isOccupied(seen, change.path())) {
                return "a file that is ignored, or differs only in case, is in the way of " + change.path();
            }
            String removed = change.type() == Change.Type.DELETED ? change.path() : change.from();
            if (removed != null && leftOut.contains(removed)) {
                return removed + " is to be removed, and is outside your sparse checkout";
            }
        }
        return null;
    }

    /** Whether something that {@code seen} does not hold is at this path, or is a file where it needs a folder. */
    private boolean isOccupied(String seen, String path) {
        Path at = repository.checkout();
        for (Path name : Path.of(path)) {
            at = at.resolve(name);
            if (!Files.isDirectory(at, NOFOLLOW_LINKS)) {
                String relative = repository.checkout().relativize(at).toString();
                return Files.exists(at, NOFOLLOW_LINKS)
                        && !new GitRevision(repository, seen)
                                .find(List.of(relative))
                                .containsKey(relative);
            }
        }
        return !repository
                .git()
                .fields("ls-files", "-z", "-o", "-i", "--exclude-standard", "--", ":(literal)" + path)
                .isEmpty();
    }

    /** Git compares each file with {@code seen} before it writes any, so an edit made meanwhile stops it. */
    private static @Nullable String update(Git git, String seen, String tree) {
        git.text("read-tree", "--empty");
        git.text("read-tree", seen);
        git.attempt("update-index", "-q", "--ignore-missing", "--refresh");
        Git.Result<String> result = git.attempt("read-tree", "-m", "-u", seen, tree);
        if (result.exit() != 0
                && !result.errors().contains("Cannot merge")
                && !result.errors().contains("would ")) {
            throw new UserError("git stopped while it wrote your files, so some may have changed: "
                    + Text.line(result.errors(), 400) + "\nMend that, look at git status, then apply again.");
        }
        return result.exit() == 0 ? null : "git says: " + Text.line(result.errors(), 400);
    }
}
