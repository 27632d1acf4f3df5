package dev.troupe.workspace.worktree;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Hashes;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.GitFailure;
import dev.troupe.workspace.git.GitRevision;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.git.Revision;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A folder that holds a commit's files, with an index kept outside it. Submodules are trees of their own, filled from
 * the user's local copies. One that the user has not initialised stays an empty folder, as in the checkout.
 */
final class IndexedFolder {
    private static final int ORPHAN_WAIT_STEPS = 50;

    private final Repository repository;
    private final Path folder;
    private final Path store;
    private final Path linkFolder;
    private final Git git;
    private final ShadowGitDir shadowGitDir;
    private final Map<String, IndexedFolder> submodules = new TreeMap<>();
    private @Nullable Map<String, String> gitlinks;
    private final ProvisionedPaths provided = new ProvisionedPaths();
    private final SetupFiles setupFiles;
    private final Set<String> untracked = new HashSet<>();
    private @Nullable Instant inheritedAt;
    private @Nullable Set<String> moveDestinations;
    private boolean resumed;
    private boolean showsOutputs;
    private boolean awaitedOrphan;
    /** Files of a submodule that git takes for changed straight after a checkout, because of their line ends. */
    private Map<String, String> alwaysChanged = Map.of();

    /** @param store a folder outside {@code folder} for the index and other private files */
    IndexedFolder(Repository repository, Path folder, Path store, Path links) {
        this.repository = repository;
        this.folder = folder;
        this.store = store;
        Map<String, String> fileSystem = settingsFor(requireNonNull(links.getParent()));
        Git plain = repository.gitFor(folder, index()).configured(fileSystem);
        this.git = plain.configured("core.excludesFile=" + store.resolve("excludes"));
        this.shadowGitDir =
                new ShadowGitDir(repository, folder, links.resolve(nameOf(folder.toString())), store, fileSystem);
        this.setupFiles = new SetupFiles(
                folder,
                () -> plain.configured("core.excludesFile=" + repository.usersFile("ignore"))
                        .fields("ls-files", "-z", "--others", "--exclude-standard"));
        this.linkFolder = links;
    }

    /**
     * What a clone would find here. The user's settings describe their own disk, and would hide a new mode, a link or
     * a change of case.
     *
     * @param slot the pool's folder for this worktree, which holds a plain file called lock
     */
    private static Map<String, String> settingsFor(Path slot) {
        File lock = slot.resolve("lock").toFile();
        return new TreeMap<>(Map.of(
                "core.filemode", Boolean.toString(!lock.canExecute()),
                "core.ignorecase", Boolean.toString(Files.exists(slot.resolve("LOCK"))),
                "core.symlinks", "true",
                "core.trustctime", "true",
                "core.checkstat", "default"));
    }

    /** Whether the file system keeps executable bits and tells upper case from lower. */
    boolean hasPosixFiles() {
        Map<String, String> settings = settingsFor(requireNonNull(linkFolder.getParent()));
        return "true".equals(settings.get("core.filemode")) && "false".equals(settings.get("core.ignorecase"));
    }

    Path folder() {
        return folder;
    }

    Git git() {
        return git;
    }

    ShadowGitDir shadowGitDir() {
        return shadowGitDir;
    }

    ProvisionedPaths provided() {
        return provided;
    }

    SetupFiles setupFiles() {
        return setupFiles;
    }

    /** What this task has taken out of git and left on disk. */
    Set<String> untracked() {
        return untracked;
    }

    /** When this task took the folder over with the ignored files of others in it, or null if it got a clean one. */
    @Nullable
    Instant inheritedAt() {
        return inheritedAt;
    }

    /** The ignored folders that this task has moved files into, or null if nobody has asked yet. */
    @Nullable
    Set<String> moveDestinations() {
        return moveDestinations;
    }

    void setMoveDestinations(Set<String> folders) {
        moveDestinations = folders;
    }

    /** Whether this task had changed something before it got the folder. */
    boolean resumed() {
        return resumed;
    }

    /** Call it when the files are ready for the next task. The time is the file system's own. */
    void handOver(boolean clean, boolean withEarlierWork) throws IOException {
        moveDestinations = null;
        resumed = withEarlierWork;
        inheritedAt = clean ? null : now();
    }

    Instant now() throws IOException {
        return Files.getLastModifiedTime(Files.writeString(store.resolve("clock"), "\n"))
                .toInstant();
    }

    /** A copy of the index, as it was before the last command. */
    Path earlierIndex() {
        return store.resolve("earlier-index");
    }

    GitRevision revision(String commit) {
        return new GitRevision(repository, commit);
    }

    Optional<String> submoduleOf(String path) {
        return gitlinks().stream()
                .filter(link -> path.equals(link) || path.startsWith(link + "/"))
                .findFirst();
    }

    Path index() {
        return store.resolve("index");
    }

    /** The paths of the submodules. */
    Set<String> gitlinks() {
        return gitlinks == null ? Set.of() : gitlinks.keySet();
    }

    Map<Path, Path> links() {
        Map<Path, Path> links = new LinkedHashMap<>(shadowGitDir.links());
        submodules.values().forEach(submodule -> links.putAll(submodule.links()));
        return links;
    }

    /** Moves a tree that nothing has touched since its last snapshot. It looks only at the files that differ. */
    void advance(String commit) throws IOException {
        FileStat rules = FileStat.of(folder.resolve(".gitignore"));
        // New rules can bring files to light that the old ones ignored.
        if (git.attempt("read-tree", "-m", "-u", commit).exit() != 0
                || !Objects.equals(rules, FileStat.of(folder.resolve(".gitignore")))) {
            reset(commit, false);
            return;
        }
        Set<String> before = gitlinks();
        fillSubmodules(false);
        if (!gitlinks().containsAll(before)) {
            // Git leaves the folder of a removed submodule behind.
            reset(commit, false);
        }
    }

    /** Removes what the last task untracked, which git no longer knows of. */
    void dropUntracked() throws IOException {
        for (String path : untracked) {
            Path file = folder.resolve(path);
            Path parent = requireNonNull(file.getParent());
            if (FileStat.of(file) != null && parent.toRealPath().startsWith(folder.toRealPath())) {
                Files.delete(file);
            }
        }
        untracked.clear();
    }

    /** Makes the files those of {@code commit}, whatever was done to them. */
    void reset(String commit, boolean dropIgnored) throws IOException {
        if (!awaitedOrphan) {
            awaitOrphan();
        }
        try {
            overwrite(commit, dropIgnored);
        } catch (GitFailure e) {
            // A command took permissions away, or a crash tore the index.
            LoggerFactory.getLogger(IndexedFolder.class)
                    .warn("The worktree {} could not be reset, so it is made anew: {}", folder, e.getMessage());
            Folders.delete(folder);
            Folders.delete(store);
            overwrite(commit, true);
        }
        fillSubmodules(dropIgnored);
    }

    /** A killed run's git may still be at work here. If it does not finish, its lock is a dead one. */
    private void awaitOrphan() {
        Path indexLock = store.resolve("index.lock");
        for (int step = 0; step < ORPHAN_WAIT_STEPS && Files.exists(indexLock); step++) {
            LockSupport.parkNanos(40_000_000);
        }
        Folders.delete(indexLock);
        awaitedOrphan = true;
    }

    private void overwrite(String commit, boolean dropIgnored) throws IOException {
        if (!Files.isDirectory(folder, NOFOLLOW_LINKS)) {
            Folders.delete(folder);
        }
        Files.createDirectories(folder);
        Files.createDirectories(store);
        if (dropIgnored) {
            provided.clear();
            setupFiles.clear();
            shadowGitDir.forgetHooks();
            gitlinks = null;
            Files.writeString(store.resolve("excludes"), excludes());
        }
        git.text("read-tree", "--reset", "-u", commit);
        git.text("clean", dropIgnored ? "-ffdxq" : "-ffdq");
        setupFiles.dropChanged();
    }

    /** Has Troupe's git and the commands' ignore all that was provided. */
    void excludeProvided() throws IOException {
        Files.writeString(store.resolve("excludes"), excludes());
        if (shadowGitDir.exists()) {
            shadowGitDir.exclude(excludes());
        }
    }

    /** Lets the git of commands see these outputs of setup, and hides the others again. */
    void showToCommands(List<String> paths) throws IOException {
        if ((showsOutputs || !paths.isEmpty()) && shadowGitDir.exists()) {
            shadowGitDir.exclude(
                    ShadowGitDir.readOrEmpty(repository.usersFile("ignore")) + "\n" + provided.patternsWithout(paths));
        }
        showsOutputs = !paths.isEmpty();
    }

    private String excludes() throws IOException {
        return ShadowGitDir.readOrEmpty(repository.usersFile("ignore")) + "\n" + provided.patterns();
    }

    /** Gives commands a git in which what {@code snapshot} changed since {@code head} shows as unstaged. */
    void createShadowGitDir(String head, String snapshot) throws IOException {
        shadowGitDir.create(head, indexOf(head, snapshot), excludes());
    }

    /** An index of {@code head}, with the file times of this tree's own, which holds {@code snapshot}. */
    Path indexOf(String head, String snapshot) {
        if (head.equals(snapshot)) {
            return index();
        }
        Path shown = store.resolve("shown");
        Folders.delete(store.resolve("shown.lock"));
        Folders.copy(index(), shown);
        git.withIndex(shown).text("read-tree", "--reset", head);
        return shown;
    }

    /** What a command changed inside submodules. None of it can land. */
    List<String> changesInSubmodules() {
        List<String> changed = new ArrayList<>();
        for (String path : gitlinks()) {
            IndexedFolder submodule = submodules.get(path);
            if (!Files.isDirectory(folder.resolve(path), NOFOLLOW_LINKS)) {
                changed.add(path);
            } else if (submodule == null) {
                Folders.list(folder.resolve(path)).forEach(entry -> changed.add(path + "/" + entry.getFileName()));
            } else {
                Stream.concat(
                                submodule.changedFiles().entrySet().stream()
                                        .filter(file -> !submodule
                                                .alwaysChanged
                                                .entrySet()
                                                .contains(file))
                                        .map(Map.Entry::getKey),
                                submodule.changesInSubmodules().stream())
                        .forEach(inner -> changed.add(path + "/" + inner));
            }
        }
        return changed;
    }

    /** What git takes for changed or new, with the size and time of each. */
    private Map<String, String> changedFiles() {
        Map<String, String> changed = new TreeMap<>();
        for (String path : git.fields("ls-files", "-z", "-m", "-o", "--exclude-standard")) {
            File file = folder.resolve(path).toFile();
            changed.put(path, file.length() + " " + file.lastModified());
        }
        return changed;
    }

    /** The files that the index holds, and those of the submodules. */
    List<String> files() {
        List<String> files = new ArrayList<>(git.fields("ls-files", "-z"));
        files.removeAll(gitlinks());
        submodules.forEach((path, submodule) -> submodule.files().forEach(file -> files.add(path + "/" + file)));
        Collections.sort(files);
        return files;
    }

    private void fillSubmodules(boolean dropIgnored) throws IOException {
        if (gitlinks != null && gitlinks.isEmpty() && !Files.exists(folder.resolve(".gitmodules"))) {
            return;
        }
        Map<String, String> found = new TreeMap<>();
        for (String entry : git.fields("ls-files", "-z", "--stage")) {
            if (entry.startsWith(Revision.GITLINK)) {
                found.put(entry.substring(entry.indexOf('\t') + 1), entry.split(" ", 3)[1]);
            }
        }
        gitlinks = found;
        submodules.keySet().retainAll(found.keySet());
        for (Map.Entry<String, String> link : found.entrySet()) {
            fill(link.getKey(), link.getValue(), dropIgnored);
        }
    }

    private void fill(String path, String commit, boolean dropIgnored) throws IOException {
        Path local = repository.checkout().resolve(path);
        if (!Files.exists(local.resolve(".git"))) {
            Folders.list(folder.resolve(path)).forEach(Folders::delete);
            return;
        }
        boolean first = !submodules.containsKey(path);
        IndexedFolder submodule = submodules.computeIfAbsent(
                path,
                ignored -> new IndexedFolder(
                        Repository.find(local, repository.environment()),
                        folder.resolve(path),
                        store.resolve(nameOf(path)),
                        linkFolder));
        if (submodule.repository.git().attempt("cat-file", "-e", commit).exit() != 0) {
            throw new UserError("your copy of the submodule " + path + " lacks the commit " + commit
                    + ". Fetch it with: git submodule update --init --recursive");
        }
        submodule.reset(commit, dropIgnored || first);
        submodule.alwaysChanged = submodule.changedFiles();
        submodule.createShadowGitDir(commit, commit);
    }

    private static String nameOf(String path) {
        return Hashes.shortOf(path, 12);
    }
}
