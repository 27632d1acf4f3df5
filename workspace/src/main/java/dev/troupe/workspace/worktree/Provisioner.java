package dev.troupe.workspace.worktree;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.troupe.config.settings.Setup;
import dev.troupe.support.glob.Globs;
import dev.troupe.support.io.Folders;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.shell.ShellResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Copies files into one worktree and runs setup there. What those two steps bring is kept out of snapshots. */
public final class Provisioner {
    /** Runs the setup command in the worktree. */
    public interface Runner {
        ShellResult run(String command) throws InterruptedException;
    }

    private record Done(Setup setup, String base, String snapshot, List<String> outputs) {}

    private static final int MAX_NAMED_OUTPUTS = 1000;

    private final Map<String, List<String>> toCopy = new HashMap<>();
    private final Repository repository;
    private final IndexedFolder tree;
    private @Nullable Done done;

    Provisioner(Repository repository, IndexedFolder tree) {
        this.repository = repository;
        this.tree = tree;
    }

    void forget() {
        done = null;
    }

    Optional<ShellResult> provide(ProvisionSpec provision, String base, String snapshot, Runner runner)
            throws IOException, InterruptedException {
        List<String> missing = provision.copy().stream()
                .flatMap(path ->
                        toCopy.computeIfAbsent(path, key -> untrackedParts(repository, tree.git(), key)).stream())
                .filter(path -> !exists(path))
                .toList();
        for (String path : missing) {
            copy(path);
            tree.provided().addCopy(path, tree.folder().resolve(path));
        }
        if (!missing.isEmpty()) {
            tree.excludeProvided();
        }
        Setup setup = provision.setup();
        if (setup == null || !isDue(setup, base, snapshot)) {
            return Optional.empty();
        }
        done = null;
        ShellResult result = runner.run(setup.run());
        List<String> outputs = unignoredOutputs();
        tree.setupFiles().record(outputs, tree.now());
        // A task may rewrite the rules that ignore these.
        outputs.addAll(ignored(tree.git(), "."));
        tree.shadowGitDir().keepHooks();
        tree.provided().addOutputs(outputs);
        tree.excludeProvided();
        tree.git().text("read-tree", "--reset", "-u", snapshot);
        // Setup's changes to the index are reset, or they would be taken for a task's request to land those files.
        if (tree.shadowGitDir().changedIndex().isPresent()) {
            tree.shadowGitDir().point(base, tree.indexOf(base, snapshot));
        }
        if (result.exit() != 0 || result.timedOut()) {
            return Optional.of(result);
        }
        done = new Done(setup, base, snapshot, outputs);
        return Optional.empty();
    }

    /**
     * Lists what setup made. Each entry becomes an ignore rule that git tries on every file, so a long list is reduced
     * to its folders.
     */
    private List<String> unignoredOutputs() {
        List<String> outputs = new ArrayList<>(tree.git().fields("ls-files", "-z", "--others", "--exclude-standard"));
        if (outputs.size() > MAX_NAMED_OUTPUTS) {
            outputs = new ArrayList<>(tree.git()
                    .fields("ls-files", "-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory"));
        }
        return outputs;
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

    private static List<String> ignored(Git git, String pathspec) {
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

    private boolean isDue(Setup setup, String base, String snapshot) {
        if (done == null
                || !done.setup().equals(setup)
                || tree.setupFiles().areIncomplete()
                || !done.outputs().stream().allMatch(this::exists)) {
            return true;
        }
        if (setup.when().isEmpty()) {
            return !done.base().equals(base);
        }
        return !done.snapshot().equals(snapshot)
                && repository.commits().paths(done.snapshot(), snapshot).stream()
                        .anyMatch(Globs.of(setup.when())::matches);
    }

    private boolean exists(String path) {
        return Files.exists(tree.folder().resolve(path), NOFOLLOW_LINKS);
    }

    private void copy(String path) throws IOException {
        Path source = repository.checkout().resolve(path);
        Path target = tree.folder().resolve(path);
        Path folder = requireNonNull(target.getParent());
        for (Path above = folder; above != null && !above.equals(tree.folder()); above = above.getParent()) {
            if (Files.isSymbolicLink(above)) {
                throw new UserError("cannot copy " + path + ": " + tree.folder().relativize(above)
                        + " is a link. Name the real path under 'copy'.");
            }
        }
        if (Files.exists(source)) {
            Files.createDirectories(folder);
            Folders.copy(source.toRealPath(), target);
        }
    }
}
