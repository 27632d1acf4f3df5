package dev.troupe.workspace.worktree;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Lazy;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.GitFailure;
import dev.troupe.workspace.git.IndexChange;
import dev.troupe.workspace.git.Revision;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stages what changed in a worktree, except for changes that are out of scope or are not this task's work. */
final class ChangeStager {
    /** Files that decide how git records the others. */
    private static final Pattern RULES = Pattern.compile("(?s)(.*/)?\\.git(ignore|attributes)");

    /**
     * @param untracked those of {@code changed} that left git and stay on disk
     * @param unrecorded files whose new content stays out of git, because they are ignored or were untracked
     * @param strays what was changed and may not be
     * @param complaint what could not be recorded, or ""
     * @param tainted whether what earlier tasks left in the tree may have shaped the change
     */
    record Staged(
            List<String> changed,
            List<String> untracked,
            List<String> unrecorded,
            List<String> strays,
            String complaint,
            boolean tainted) {}

    private final IndexedFolder tree;
    private final Git git;
    private final String base;
    private final String since;
    private final Scope scope;
    /** Files that land even where setup has written: they were asked for by name, moved there, or edited. */
    private final Set<String> named = new LinkedHashSet<>();
    /** Files whose line ends the command asked git to record anew. */
    private final Set<String> renormalised = new HashSet<>();

    private final Set<String> unrecorded = new LinkedHashSet<>();
    private final Set<String> complaints = new LinkedHashSet<>();
    private final List<IndexChange> leftovers = new ArrayList<>();
    private final Supplier<Map<String, IndexEntry>> before;
    private final Supplier<Set<String>> trackedBefore;

    /** @param base the HEAD of a command's git */
    ChangeStager(IndexedFolder tree, String base, String since, Scope scope) {
        this.tree = tree;
        this.git = tree.git();
        this.base = base;
        this.since = since;
        this.scope = scope;
        this.before = Lazy.of(() -> IndexEntry.all(tree.git().withIndex(tree.earlierIndex())));
        this.trackedBefore = Lazy.of(() -> before.get().entrySet().stream()
                .flatMap(file -> identities(
                        file.getKey(), file.getValue().id(), file.getValue().inode()))
                .collect(toSet()));
    }

    /** @param only the one file that may have changed, or null to look at all */
    Staged stage(@Nullable String only) throws IOException {
        if (only != null) {
            named.add(only);
            add(only);
            // An edit to a .gitignore can uncover files that the task wrote earlier, so it needs the full scan.
            if (!only.endsWith(".gitignore")) {
                return sortOut(IndexChange.since(git, since), List.of(), false);
            }
        }
        Folders.copy(tree.index(), tree.earlierIndex());
        tree.untracked().removeIf(path -> FileStat.of(tree.folder().resolve(path)) == null);
        IndexRequests requests = readRequests();
        Staged staged = sortOut(addAll(requests), tree.changesInSubmodules(), true);
        List<String> rules = staged.strays().stream()
                .filter(path ->
                        RULES.matcher(path).matches() && tree.submoduleOf(path).isEmpty())
                .toList();
        if (!rules.isEmpty()) {
            // A change to .gitignore or .gitattributes that is out of scope is undone first, so that it cannot affect
            // what else is staged.
            git.text("read-tree", "--reset", since);
            for (String path : rules) {
                if (git.attempt("checkout-index", "--force", "--", path).exit() != 0) {
                    git.text("clean", "-fxq", "--", ":(literal)" + path);
                }
            }
            staged = sortOut(
                    addAll(requests),
                    Stream.concat(rules.stream(), tree.changesInSubmodules().stream())
                            .toList(),
                    true);
        }
        leftovers.forEach(leftover -> Folders.delete(leftover.in(tree.folder())));
        return staged;
    }

    private IndexRequests readRequests() throws IOException {
        try {
            return IndexRequests.read(tree, base, before);
        } catch (GitFailure e) {
            tree.shadowGitDir().point(base, tree.indexOf(base, since));
            complaints.add("Git's index could not be read, so what was only staged is lost: "
                    + Text.line(String.valueOf(e.getMessage()), 200));
            return IndexRequests.NONE;
        }
    }

    private Staged sortOut(List<IndexChange> all, List<String> knownStrays, boolean byCommand) {
        List<IndexChange> changed = new ArrayList<>();
        Set<String> strays = new LinkedHashSet<>(knownStrays);
        List<String> repositories = new ArrayList<>();
        Set<IndexChange> untouched = IndexChange.untouched(tree.revision(since), tree.folder(), all);
        List<IndexChange> undone = new ArrayList<>();
        leftovers.clear();
        for (IndexChange change : all) {
            String path = change.path();
            boolean keptOut = !named.contains(path)
                    && (tree.provided().holds(path) || tree.untracked().contains(path));
            if ((untouched.contains(change) && !renormalised.contains(path)) || (change.isNew() && keptOut)) {
                undone.add(change);
            } else if (change.isNew() && change.isRepository()) {
                repositories.add(path);
                undone.add(change);
            } else if (change.isNew()
                    && !tree.provided().isCopy(path)
                    && tree.provided().isMovedCopy(change.in(tree.folder()))) {
                complaints.add(path + " is a file that 'copy' brought, under a new name, so it cannot land.");
                undone.add(change);
            } else if (byCommand && change.isNew() && isLeftover(change)) {
                leftovers.add(change);
                undone.add(change);
            } else if (!scope.allows(path)
                    || change.isRepository()
                    || (change.isNew() && tree.provided().isCopy(path))) {
                strays.add(path);
                undone.add(change);
            } else {
                changed.add(change);
            }
        }
        IndexChange.undo(git, undone);
        List<String> paths = changed.stream().map(IndexChange::path).toList();
        tree.untracked().removeAll(strays);
        changed.stream().filter(IndexChange::isNew).map(IndexChange::path).forEach(tree.untracked()::remove);
        boolean uncovered = tree.inheritedAt() != null
                && paths.stream().anyMatch(path -> path.endsWith(".gitignore"))
                && changed.stream()
                        .anyMatch(change -> change.isNew() && !change.path().endsWith(".gitignore"));
        return new Staged(
                paths,
                paths.stream().filter(tree.untracked()::contains).toList(),
                List.copyOf(unrecorded),
                List.copyOf(strays),
                complaint(repositories),
                uncovered || !leftovers.isEmpty());
    }

    private String complaint(List<String> repositories) {
        List<String> all = new ArrayList<>(complaints);
        if (!repositories.isEmpty()) {
            all.add(nested(Text.some(repositories, 5)));
        }
        if (!leftovers.isEmpty()) {
            all.add("An earlier task left "
                    + Text.some(leftovers.stream().map(IndexChange::path).toList(), 5)
                    + " here, so it was removed. If your change needs it, make it again.");
        }
        return String.join(" ", all);
    }

    /**
     * Whether an earlier task left this file. It is older than this task, it is no tracked file in a renamed folder,
     * and neither copy nor setup brought it.
     */
    private boolean isLeftover(IndexChange change) {
        Instant start = tree.inheritedAt();
        FileStat stat = start == null ? null : FileStat.of(change.in(tree.folder()));
        return stat != null
                && stat.changed().isBefore(start)
                && !tree.provided().isCopy(change.path())
                && !(tree.provided().holds(change.path()) && tree.setupFiles().cameAfter(stat))
                && identities(change.path(), change.newId(), stat.inode()).noneMatch(trackedBefore.get()::contains);
    }

    private static Stream<String> identities(String path, String id, int inode) {
        String name = IgnoredMoves.nameOf(path);
        return Stream.of(name + "/" + id, name + "/" + inode);
    }

    private static String nested(String folder) {
        return "A git repository inside this one cannot land, so " + folder
                + " was removed. To keep its files, delete its .git in the same command.";
    }

    private void add(String path) {
        boolean wanted = tree.setupFiles().hides(path) || IgnoredMoves.isIn(destinations(), path);
        String force = wanted ? "--force" : "--no-force";
        Git.Result<String> result = git.attempt("add", "--all", force, "--", ":(literal)" + path);
        if (result.exit() > 1) {
            throw Git.failure("add", result);
        }
        // Git also complains of a tracked file in an ignored folder, which it does stage.
        if (result.exit() == 1
                && git.fields("ls-files", "-z", "--", ":(literal)" + path).isEmpty()) {
            unrecorded.add(path);
            complaints.add(path + " is ignored by git, so it will not land. If it must, run: git add -f " + path);
        }
        complainOfErrors(result);
    }

    /** Stages everything that may land, and returns how the index then differs from the last snapshot. */
    private List<IndexChange> addAll(IndexRequests requests) throws IOException {
        // Git would look into a submodule by starting another git there, under settings that a model can write.
        Stream<String> notSubmodules = tree.gitlinks().stream().map(path -> ":(exclude,literal)" + path);
        Git.Result<String> result =
                git.attempt(Stream.concat(Stream.of("add", "--all", "--ignore-errors", "--", "."), notSubmodules)
                        .toArray(String[]::new));
        if (result.exit() > 1 || result.errors().contains("No space left")) {
            throw Git.failure("add", result);
        }
        complainOfErrors(result);
        force(requests.forced());
        force(tree.setupFiles().changed());
        tree.untracked().addAll(requests.untracked());
        updateIndex("--force-remove", requests.untracked());
        findUntrackedEdits();
        renormalise(requests.restaged());
        List<IndexChange> changes = IndexChange.since(git, since);
        Instant started = Files.getLastModifiedTime(tree.earlierIndex()).toInstant();
        Set<String> moved = new IgnoredMoves(tree, since, started, before, destinations()).find(changes);
        force(moved);
        complainOfFileless(requests.fileless());
        return moved.isEmpty() ? changes : IndexChange.since(git, since);
    }

    /** The ignored folders that this task has moved files into. After a resume, its last snapshot shows them. */
    private Set<String> destinations() {
        Set<String> folders = tree.moveDestinations();
        if (folders == null) {
            folders = new HashSet<>();
            tree.setMoveDestinations(folders);
            if (tree.resumed()) {
                Set<String> added = IndexChange.since(git, base).stream()
                        .filter(IndexChange::isNew)
                        .map(IndexChange::path)
                        .collect(toSet());
                Set<String> known = tree.revision(base).items().stream()
                        .map(item -> IgnoredMoves.parentOf(item.path()))
                        .collect(toSet());
                git.fields("ls-files", "-z", "--cached", "--ignored", "--exclude-standard").stream()
                        .filter(added::contains)
                        .map(IgnoredMoves::parentOf)
                        .filter(folder -> !known.contains(folder))
                        .forEach(folders::add);
            }
        }
        return folders;
    }

    /** A file that leaves git stays on the user's disk as it is, so an edit to it goes nowhere. */
    private void findUntrackedEdits() {
        if (tree.untracked().isEmpty()) {
            return;
        }
        List<Revision.Item> files = tree.revision(base).find(tree.untracked()).values().stream()
                .filter(item ->
                        item.isFile() && Files.isRegularFile(tree.folder().resolve(item.path()), NOFOLLOW_LINKS))
                .toList();
        String paths =
                files.stream().map(item -> Git.quoted(item.path()) + "\n").collect(joining());
        List<String> ids = git.fed(paths)
                .attempt("hash-object", "--stdin-paths")
                .output()
                .lines()
                .toList();
        for (int i = 0; i < ids.size(); i++) {
            if (!ids.get(i).equals(files.get(i).id())) {
                unrecorded.add(files.get(i).path());
            }
        }
    }

    private void force(Collection<String> paths) {
        named.addAll(paths);
        updateIndex("--add", paths);
    }

    private void updateIndex(String action, Collection<String> paths) {
        if (!paths.isEmpty()) {
            complainOfErrors(git.fed(String.join("\0", paths) + "\0").attempt("update-index", action, "-z", "--stdin"));
        }
    }

    /**
     * Records line ends anew where the command asked for that. A plain {@code git add} looks the same, so a file out of
     * scope is skipped and not reported.
     */
    private void renormalise(List<IndexChange> restaged) {
        List<String> paths = restaged.stream()
                .filter(change -> {
                    IndexEntry recorded = before.get().get(change.path());
                    return recorded != null && !recorded.id().equals(change.newId());
                })
                .map(IndexChange::path)
                .filter(scope::allows)
                .toList();
        if (!paths.isEmpty()) {
            renormalised.addAll(paths);
            complainOfErrors(git.fed(paths.stream()
                            .map(path -> ":(literal)" + path + "\0")
                            .collect(joining()))
                    .attempt("add", "--renormalize", "--pathspec-from-file=-", "--pathspec-file-nul"));
        }
    }

    private void complainOfFileless(List<String> paths) {
        if (paths.isEmpty()) {
            return;
        }
        Set<String> lost = new LinkedHashSet<>(paths);
        IndexChange.since(git, base).forEach(change -> lost.remove(change.path()));
        if (!lost.isEmpty()) {
            complaints.add(Text.some(lost, 5)
                    + " changed only in git's index, and cannot land. Make the change in the file itself.");
        }
    }

    private void complainOfErrors(Git.Result<String> result) {
        String errors = result.errors()
                .lines()
                .filter(line -> line.startsWith("error: ") || line.startsWith("fatal: "))
                .collect(joining(" "));
        if (errors.contains("does not have a commit checked out")) {
            complaints.add(nested(errors.replaceFirst("(?s).*?error: '([^']*?)/?' does not have a commit.*", "$1")));
        } else if (!errors.isEmpty()) {
            complaints.add("Git could not record some files: " + Text.line(errors, 400));
        }
    }
}
