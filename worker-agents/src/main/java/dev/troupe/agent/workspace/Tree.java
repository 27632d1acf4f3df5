package dev.troupe.agent.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.troupe.agent.git.Git;
import dev.troupe.agent.git.GitFailure;
import dev.troupe.agent.git.GitRevision;
import dev.troupe.agent.git.Repository;
import dev.troupe.agent.git.Revision;
import dev.troupe.config.Folders;
import dev.troupe.config.Hashes;
import dev.troupe.config.UserError;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A folder that holds a commit's files, with an index kept outside it. Submodules are trees of their own, filled from
 * the user's local copies. One that the user has not initialised stays an empty folder, as in the checkout.
 */
final class Tree {

    private final Repository repository;
    private final Path folder;
    private final Path store;
    private final Path linkFolder;
    private final Git git;
    private final Facade facade;
    private final Map<String, Tree> submodules = new TreeMap<>();
    private @Nullable Map<String, String> gitlinks;
    private final Provided provided = new Provided();
    /** Files of a submodule that git takes for changed straight after a checkout, because of their line ends. */
    private Map<String, String> alwaysChanged = Map.of();

    /** @param store a folder outside {@code folder} for the index and other private files */
    Tree(Repository repository, Path folder, Path store, Path links) {
        this.repository = repository;
        this.folder = folder;
        this.store = store;
        this.git = repository.gitFor(folder, index()).configured("core.excludesFile=" + store.resolve("excludes"));
        this.facade = new Facade(repository, folder, links.resolve(nameOf(folder.toString())));
        this.linkFolder = links;
    }

    Path folder() {
        return folder;
    }

    Git git() {
        return git;
    }

    Facade facade() {
        return facade;
    }

    Provided provided() {
        return provided;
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
        Map<Path, Path> links = new LinkedHashMap<>(facade.links());
        submodules.values().forEach(submodule -> links.putAll(submodule.links()));
        return links;
    }

    /** Moves a tree that nothing has touched since its last snapshot. It looks only at the files that differ. */
    void advance(String commit) throws IOException {
        if (git.attempt("read-tree", "-m", "-u", commit).exit() != 0) {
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

    /** Makes the files those of {@code commit}, whatever was done to them. */
    void reset(String commit, boolean dropIgnored) throws IOException {
        try {
            overwrite(commit, dropIgnored);
        } catch (GitFailure e) {
            // A command took permissions away, or a crash tore the index.
            Folders.delete(folder);
            Folders.delete(store);
            overwrite(commit, true);
        }
        fillSubmodules(dropIgnored);
    }

    private void overwrite(String commit, boolean dropIgnored) throws IOException {
        if (!Files.isDirectory(folder, NOFOLLOW_LINKS)) {
            Folders.delete(folder);
        }
        Files.createDirectories(folder);
        Files.createDirectories(store);
        if (dropIgnored) {
            provided.clear();
            gitlinks = null;
            Files.writeString(store.resolve("excludes"), excludes());
        }
        git.text("read-tree", "--reset", "-u", commit);
        git.text("clean", dropIgnored ? "-ffdxq" : "-ffdq");
    }

    /** Has Troupe's git and the commands' ignore all that was provided. */
    void excludeProvided() throws IOException {
        Files.writeString(store.resolve("excludes"), excludes());
        if (facade.exists()) {
            facade.exclude(excludes());
        }
    }

    private String excludes() throws IOException {
        return Facade.readOrEmpty(repository.usersFile("ignore")) + "\n" + provided.patterns();
    }

    /** Gives commands a git in which what {@code snapshot} changed since {@code head} shows as unstaged. */
    void createFacade(String head, String snapshot) throws IOException {
        facade.create(head, indexOf(head, snapshot), excludes());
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
            Tree submodule = submodules.get(path);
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
        Tree submodule = submodules.computeIfAbsent(
                path,
                ignored -> new Tree(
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
        submodule.createFacade(commit, commit);
    }

    private static String nameOf(String path) {
        return Hashes.shortOf(path, 12);
    }
}
