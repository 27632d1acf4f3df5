package dev.troupe.workspace.worktree;

import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the files of the user's checkout that {@code copy} names, and adds them to a worktree's provided files. */
public final class CheckoutCopier {
    private final Map<String, List<String>> toCopy = new HashMap<>();
    private final Repository repository;
    private final IndexedFolder tree;
    private final ProvidedFiles files;

    CheckoutCopier(Repository repository, IndexedFolder tree, ProvidedFiles files) {
        this.repository = repository;
        this.tree = tree;
        this.files = files;
    }

    void addCopies(ProvisionSpec provision) throws IOException {
        List<String> missing = provision.copy().stream()
                .flatMap(path ->
                        toCopy.computeIfAbsent(path, key -> untrackedParts(repository, tree.git(), key)).stream())
                .map(ProvisionedPaths::bare)
                .filter(files::isMissing)
                .toList();
        for (String path : missing) {
            if (!files.hasRealParents(path)) {
                throw new UserError("cannot copy " + path + ": " + linkAbove(path)
                        + " is a link. Name the real path under 'copy'.");
            }
            Path source = repository.checkout().resolve(path);
            if (Files.exists(source)) {
                files.addCopy(path, source.toRealPath());
            }
            tree.provided().addCopy(path, tree.folder().resolve(path));
        }
        if (!missing.isEmpty()) {
            tree.excludeProvided();
        }
    }

    private String linkAbove(String path) {
        String above = ProvidedFiles.parentOf(path);
        while (!files.hasRealParents(above)) {
            above = ProvidedFiles.parentOf(above);
        }
        return above;
    }

    /**
     * Returns what to copy for a path: the path itself, or, if {@code tracker} tracks something there, the ignored
     * files below it.
     */
    public static List<String> untrackedParts(Repository repository, Git tracker, String path) {
        String pathspec = ":(literal)" + path;
        return tracker.fields("ls-files", "-z", "--", pathspec).isEmpty()
                ? List.of(path)
                : ignored(repository.git(), pathspec);
    }

    static List<String> ignored(Git git, String pathspec) {
        return git
                .fields(
                        "status",
                        "--porcelain",
                        "-z",
                        "--ignored=matching",
                        "--untracked-files=normal",
                        "--ignore-submodules=all",
                        "--no-renames",
                        "--",
                        pathspec)
                .stream()
                .filter(line -> line.startsWith("!! "))
                .map(line -> line.substring("!! ".length()))
                .toList();
    }
}
