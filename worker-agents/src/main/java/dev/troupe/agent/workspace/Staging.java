package dev.troupe.agent.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;

import dev.troupe.agent.git.Git;
import dev.troupe.agent.git.IndexChange;
import dev.troupe.config.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings what changed in a tree's files into its index, less what is out of scope. */
final class Staging {
    /** Files that decide how git records the others. */
    private static final Pattern RULES = Pattern.compile("(?s)(.*/)?\\.git(ignore|attributes)");

    /**
     * @param strays what was changed and may not be
     * @param complaint what git could not record, or ""
     */
    record Staged(List<String> changed, List<String> strays, String complaint) {}

    private final Tree tree;
    private final Git git;
    private final String since;
    private final Scope scope;
    /** Files that were asked for by name, which land even where setup has written. */
    private final Set<String> named = new LinkedHashSet<>();

    Staging(Tree tree, String since, Scope scope) {
        this.tree = tree;
        this.git = tree.git();
        this.since = since;
        this.scope = scope;
    }

    /** @param only the one file that may have changed, or null to look at all */
    Staged stage(@Nullable String only) throws IOException {
        if (only != null) {
            named.add(only);
            return sortOut(add(only), List.of());
        }
        Optional<Path> commandsIndex = tree.facade().changedIndex();
        Staged staged = sortOut(addAll(commandsIndex), tree.changesInSubmodules());
        List<String> rules = staged.strays().stream()
                .filter(path ->
                        RULES.matcher(path).matches() && tree.submoduleOf(path).isEmpty())
                .toList();
        if (rules.isEmpty()) {
            return staged;
        }
        // Rules that will be undone may neither hide the task's files nor let ignored ones in.
        git.text("read-tree", "--reset", since);
        for (String path : rules) {
            if (git.attempt("checkout-index", "--force", "--", path).exit() != 0) {
                git.text("clean", "-fxq", "--", ":(literal)" + path);
            }
        }
        return sortOut(
                addAll(commandsIndex),
                Stream.concat(rules.stream(), tree.changesInSubmodules().stream())
                        .toList());
    }

    private Staged sortOut(String complaint, List<String> knownStrays) {
        List<String> changed = new ArrayList<>();
        Set<String> strays = new LinkedHashSet<>(knownStrays);
        List<String> repositories = new ArrayList<>();
        List<IndexChange> all = IndexChange.since(git, since);
        Set<IndexChange> untouched = IndexChange.untouched(tree.revision(since), tree.folder(), all);
        List<IndexChange> undone = new ArrayList<>();
        for (IndexChange change : all) {
            String path = change.path();
            if (untouched.contains(change)
                    || (change.isNew()
                            && !named.contains(path)
                            && tree.provided().holds(path))) {
                undone.add(change);
            } else if (change.isNew() && change.isRepository()) {
                repositories.add(path);
                undone.add(change);
            } else if (!scope.allows(path)
                    || change.isRepository()
                    || (change.isNew() && tree.provided().isCopy(path))) {
                strays.add(path);
                undone.add(change);
            } else {
                changed.add(path);
            }
        }
        IndexChange.undo(git, undone);
        return new Staged(
                changed, List.copyOf(strays), repositories.isEmpty() ? complaint : nested(Text.some(repositories, 5)));
    }

    private static String nested(String folder) {
        return "A git repository inside this one cannot land, so " + folder
                + " was removed. To keep its files, delete its .git in the same command.";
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

    private String addAll(Optional<Path> commandsIndex) {
        // Git would look into a submodule by starting another git there, under settings that a model can write.
        Stream<String> notSubmodules = tree.gitlinks().stream().map(path -> ":(exclude,literal)" + path);
        Git.Result<String> result =
                git.attempt(Stream.concat(Stream.of("add", "--all", "--ignore-errors", "--", "."), notSubmodules)
                        .toArray(String[]::new));
        if (result.exit() > 1 || result.errors().contains("No space left")) {
            throw Git.failure("add", result);
        }
        commandsIndex.ifPresent(this::addForced);
        String errors = result.errors()
                .lines()
                .filter(line -> line.startsWith("error: "))
                .collect(joining(" "));
        if (errors.contains("does not have a commit checked out")) {
            return nested(errors.replaceFirst("(?s).*?error: '([^']*?)/?' does not have a commit.*", "$1"));
        }
        return errors.isEmpty() ? "" : "Git could not record some files: " + Text.line(errors, 400);
    }

    /** Takes up ignored files that a command has tracked with {@code git add -f} or {@code git mv}. */
    private void addForced(Path commandsIndex) {
        Git.Result<String> forced =
                git.withIndex(commandsIndex).attempt("ls-files", "-z", "--cached", "--ignored", "--exclude-standard");
        List<String> present = Git.split(forced.output()).stream()
                .filter(path -> Files.isRegularFile(tree.folder().resolve(path), NOFOLLOW_LINKS)
                        || Files.isSymbolicLink(tree.folder().resolve(path)))
                .toList();
        if (forced.exit() == 0 && !present.isEmpty()) {
            named.addAll(present);
            git.fed(String.join("\0", present) + "\0").attempt("update-index", "--add", "-z", "--stdin");
        }
    }
}
