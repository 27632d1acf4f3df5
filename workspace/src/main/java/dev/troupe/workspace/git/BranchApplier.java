package dev.troupe.workspace.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.partitioningBy;

import dev.troupe.state.model.FileChange;
import dev.troupe.support.io.Folders;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Merges a run's changes into the user's files, all or nothing. Their index and HEAD stay as they are. */
public final class BranchApplier {
    /**
     * @param refusal why nothing was changed, or null on success
     * @param unnoticed what the user's next {@code git add -A} would leave out
     */
    public record Outcome(
            List<FileChange> changes,
            List<String> conflicts,
            @Nullable String refusal,
            Unnoticed unnoticed) {
        private static Outcome refused(List<String> conflicts, String refusal) {
            return new Outcome(List.of(), conflicts, refusal, new Unnoticed(List.of(), List.of(), List.of()));
        }
    }

    /**
     * @param ignored new files that the user's git ignores
     * @param untracked files that the run took out of git, which stay on disk
     * @param modes files whose executable bit changed, where the user's git does not look at it
     */
    public record Unnoticed(List<String> ignored, List<String> untracked, List<String> modes) {}

    private final Repository repository;
    private final Commits commits;

    public BranchApplier(Repository repository) {
        this.repository = repository;
        this.commits = repository.commits();
    }

    public Outcome apply(String run, String start, String tip) {
        if (!repository.git().fields("ls-files", "-z", "--unmerged").isEmpty()) {
            throw new UserError("your working tree has unresolved conflicts. Finish or abort that merge, then apply.");
        }
        String head = repository.head();
        // If the branch has taken in newer commits of the user's, those are not the run's changes.
        String shared =
                repository.git().attempt("merge-base", head, tip).output().strip();
        String base = !shared.isEmpty() && commits.isAncestor(start, shared) ? shared : start;
        Set<String> untracked = UntrackedTrailers.in(repository, run, start);
        Map<Boolean, List<IndexChange>> byUntracked = IndexChange.between(repository.git(), base, tip).stream()
                .collect(partitioningBy(change -> change.isRemoval() && untracked.contains(change.path())));
        List<IndexChange> kept = requireNonNull(byUntracked.get(true));
        try (CheckoutUpdate update = new CheckoutUpdate(repository)) {
            Folders.copy(repository.index(), update.index("user"));
            Git git = repository.git().withIndex(update.index("user"));
            String theirs = kept.isEmpty() ? tip : keeping(kept, tip, update.index("tip"));
            Outcome outcome = merge(update, git, head, base, theirs);
            return outcome.refusal() != null
                    ? outcome
                    : new Outcome(
                            outcome.changes(),
                            List.of(),
                            null,
                            unnoticed(requireNonNull(byUntracked.get(false)), kept));
        } catch (IOException | UncheckedIOException e) {
            throw new UserError(
                    "apply could not go on (" + Text.line(e.toString(), 400)
                            + "). No edit of yours is lost. Mend that, then apply again to finish.",
                    e);
        }
    }

    /** The tree of {@code tip} with these removals taken back. */
    private String keeping(List<IndexChange> removals, String tip, Path index) {
        Git git = repository.git().withIndex(index).dense();
        git.text("read-tree", tip);
        IndexChange.undo(git, removals);
        return git.text("write-tree");
    }

    private Outcome merge(CheckoutUpdate update, Git git, String head, String base, String tip) throws IOException {
        Set<String> paths = new HashSet<>(commits.paths(base, tip));
        UserCheckout.addAll(git);
        Set<String> leftOut = revealHidden(git, paths);
        String seen = git.text("write-tree");
        Folders.copy(update.index("user"), update.index("seen"));
        List<IndexChange> edits = IndexChange.since(git, head);
        IndexChange.undo(
                git,
                IndexChange.untouched(
                        new GitRevision(repository, head),
                        repository.checkout(),
                        edits.stream()
                                .filter(edit -> paths.contains(edit.path()))
                                .toList()));
        String onDisk = git.text("write-tree");
        update.rewind(git, tip);
        String mine = git.text("write-tree");
        Commits.Merge merge = commits.mergeInPlace(base, mine, tip);
        if (!merge.clean()) {
            return Outcome.refused(
                    merge.conflicts(), "it conflicts with your version of " + Text.some(merge.conflicts(), 10));
        }
        List<FileChange> changes = commits.changes(onDisk, merge.tree());
        List<IndexChange> writes = IndexChange.between(git, onDisk, merge.tree());
        update.draft(merge.tree(), writes);
        String refusal = obstacle(changes, seen, leftOut);
        if (refusal == null) {
            refusal = editedMeanwhile(git.withIndex(update.index("seen")), writes);
        }
        if (refusal != null) {
            return Outcome.refused(List.of(), refusal);
        }
        update.install(
                tip, mine, merge.tree(), writes, IndexChange.rawPaths(IndexChange.between(git, tip, merge.tree())));
        return new Outcome(changes, List.of(), null, new Unnoticed(List.of(), List.of(), List.of()));
    }

    private static @Nullable String editedMeanwhile(Git seen, List<IndexChange> writes) {
        Set<String> edited = new HashSet<>(seen.fields("diff-files", "-z", "--name-only", "--ignore-submodules=all"));
        return writes.stream()
                .map(IndexChange::path)
                .filter(edited::contains)
                .findFirst()
                .map(path -> path + " was edited while apply ran")
                .orElse(null);
    }

    private Unnoticed unnoticed(List<IndexChange> changes, List<IndexChange> untracked) {
        Set<String> ignored = new HashSet<>(Git.split(repository
                .git()
                .fed(changes.stream()
                        .filter(IndexChange::isNew)
                        .map(change -> "./" + change.path() + "\0")
                        .collect(joining()))
                .attempt("check-ignore", "-z", "--stdin")
                .output()));
        boolean seesModes = repository
                .git()
                .text("config", "--type=bool", "--default=true", "core.fileMode")
                .equals("true");
        return new Unnoticed(
                changes.stream()
                        .map(IndexChange::path)
                        .filter(path -> ignored.contains("./" + path))
                        .toList(),
                untracked.stream().map(IndexChange::path).toList(),
                changes.stream()
                        .filter(change -> !seesModes && change.changesExecutable())
                        .map(IndexChange::path)
                        .toList());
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

    private @Nullable String obstacle(List<FileChange> changes, String seen, Set<String> leftOut) {
        for (FileChange change : changes) {
            boolean isNew = change.type() == FileChange.Type.ADDED || change.type() == FileChange.Type.RENAMED;
            if (isNew && isOccupied(seen, change.path())) {
                return "a file that is ignored, or differs only in case, is in the way of " + change.path();
            }
            String removed = change.type() == FileChange.Type.DELETED ? change.path() : change.from();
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
}
