package dev.troupe.workspace.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.troupe.state.run.BranchTip;
import dev.troupe.state.run.RefNames;
import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Lazy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's branch, and the refs under {@code refs/troupe/} that keep its other commits from git's garbage collector. */
public final class Refs {
    private static final String HEADS = "refs/heads/";
    private static final String SYMBOLIC = "ref: ";

    /** @param checkedOutIn the working tree that has it checked out, or null */
    public record Branch(String commit, @Nullable String checkedOutIn) {}

    private final Repository repository;
    private final Git git;

    Refs(Repository repository) {
        this.repository = repository;
        this.git = repository.git();
    }

    /** Returns the name that a run's branch has unless the user gave it one. {@code RunFolder.branch} has the real one. */
    public static String branchOf(String run) {
        return "troupe/" + run;
    }

    public static String pin(String run, String name) {
        return RefNames.pin(run, name);
    }

    /** The ref that holds one attempt's snapshots. */
    public static String work(String run, String agent, int attempt) {
        return RefNames.work(run, agent, attempt);
    }

    public void set(String ref, String commit) {
        if (!updateInBatch(ref, commit, "")) {
            git.text("update-ref", ref, commit);
        }
    }

    /**
     * Returns false if git did not confirm the update. The caller then repeats it with a git that can say why.
     *
     * @param from the commit that the ref must be at, or "" for any
     */
    private boolean updateInBatch(String ref, String to, String from) {
        String request = String.join("\0", "start", "update " + ref, to, from, "commit", "");
        try {
            return repository.refUpdates().ask(new String(request.getBytes(UTF_8), ISO_8859_1), output -> {
                BatchProcess.readUntil(output, '\n');
                return BatchProcess.readUntil(output, '\n').equals("commit: ok");
            });
        } catch (IOException refused) {
            return false;
        }
    }

    public void setAll(Map<String, String> commits) {
        git.fed(commits.entrySet().stream()
                        .map(ref -> "update " + ref.getKey() + " " + ref.getValue() + "\n")
                        .collect(joining()))
                .text("update-ref", "--stdin");
    }

    public @Nullable Branch branch(String name) {
        for (String line : git.text("for-each-ref", "--format=%(refname) %(objectname) %(worktreepath)", HEADS + name)
                .split("\n")) {
            String[] parts = line.split(" ", 3);
            if (parts[0].equals(HEADS + name)) {
                return new Branch(parts[1], parts[2].isEmpty() ? rebaseOf(name) : parts[2]);
            }
        }
        return null;
    }

    /** Answers as {@link #branch} does, but starts no git if the branch is a loose ref that is checked out nowhere. */
    public @Nullable Branch branchToMove(String name) {
        try {
            String commit = looseRef(repository.gitDirectory().resolve(HEADS + name));
            if (Git.isObjectId(commit) && isCheckedOutNowhere(name)) {
                return new Branch(commit, rebaseOf(name));
            }
        } catch (IOException leftToGit) {
            // The refs are packed, or are stored in another way.
        }
        return branch(name);
    }

    /** True only if each HEAD is detached or names another branch, which is itself no symbolic ref. */
    private boolean isCheckedOutNowhere(String name) throws IOException {
        for (Path own : worktreeGitDirectories()) {
            String head = looseRef(own.resolve("HEAD"));
            if (Git.isObjectId(head)) {
                continue;
            }
            if (!head.startsWith(SYMBOLIC + HEADS) || head.equalsIgnoreCase(SYMBOLIC + HEADS + name)) {
                return false;
            }
            Path other = repository.gitDirectory().resolve(head.substring(SYMBOLIC.length()));
            if (!Files.notExists(other, NOFOLLOW_LINKS) && !Git.isObjectId(looseRef(other))) {
                return false;
            }
        }
        return true;
    }

    private static String looseRef(Path file) throws IOException {
        return Files.isSymbolicLink(file) ? "" : Files.readString(file).strip();
    }

    private List<Path> worktreeGitDirectories() {
        Path common = repository.gitDirectory();
        return Stream.concat(Stream.of(common), Folders.list(common.resolve("worktrees")).stream())
                .toList();
    }

    /** A rebase detaches HEAD, and fails at its end if the branch has moved. */
    private @Nullable String rebaseOf(String name) {
        boolean found = worktreeGitDirectories().stream()
                .flatMap(own -> Stream.of(own.resolve("rebase-merge/head-name"), own.resolve("rebase-apply/head-name")))
                .anyMatch(file -> holds(file, HEADS + name));
        return found ? "a working tree that is rebasing it" : null;
    }

    private static boolean holds(Path file, String line) {
        try {
            return Files.readString(file).strip().equals(line);
        } catch (IOException noRebase) {
            return false;
        }
    }

    /** Returns the branch of each run that has one, by the run's id. */
    public Map<String, BranchTip> runBranches() {
        Map<String, String> runs = new HashMap<>();
        repository.runs().list().forEach(run -> runs.put(run.branch(), run.id()));
        Stream<String> named = runs.keySet().stream()
                .filter(name -> !name.startsWith(branchOf("")))
                .map(name -> HEADS + name);
        Stream<String> command =
                Stream.of("for-each-ref", "--format=%(refname:lstrip=2) %(objectname) %(tree)", HEADS + branchOf(""));
        return git.text(Stream.concat(command, named).toArray(String[]::new))
                .lines()
                .map(line -> line.split(" ", 3))
                .filter(fields -> runs.containsKey(fields[0]))
                .collect(Collectors.toMap(
                        fields -> requireNonNull(runs.get(fields[0])),
                        fields -> new BranchTip(fields[0], fields[1], fields[2])));
    }

    /**
     * Returns a lookup from a run to the tip of its branch, or to null. The lookup asks git once, when it is first
     * used.
     */
    public Function<String, @Nullable BranchTip> runTips() {
        Supplier<Map<String, BranchTip>> branches = Lazy.of(this::runBranches);
        return run -> branches.get().get(run);
    }

    /** Whether a branch of the user's own holds this commit. */
    public boolean isMerged(String commit) {
        Set<String> ofRuns = repository.runs().list().stream()
                .map(run -> HEADS + run.branch())
                .collect(Collectors.toSet());
        return git.text("for-each-ref", "--format=%(refname)", "--contains", commit, HEADS)
                .lines()
                .anyMatch(ref -> !ref.startsWith(HEADS + branchOf("")) && !ofRuns.contains(ref));
    }

    /**
     * Moves a branch if it is still at {@code from}. If {@code from} is null, creates the branch if it does not exist.
     */
    public void swap(String name, @Nullable String from, String to) {
        if (from == null || !updateInBatch(HEADS + name, to, from)) {
            git.text("update-ref", "-m", "troupe", HEADS + name, to, from == null ? "" : from);
        }
    }

    public void deleteBranch(String name) {
        git.runToEnd("update-ref", "-d", HEADS + name);
    }

    /** A run's pinned commits, by ref. */
    public Map<String, String> pins(String run) {
        return list(Stream.of(pin(run, "")));
    }

    /** Returns the user's tags and branches with their targets. The branches of runs are left out. */
    public Map<String, String> named(String... filter) {
        Map<String, String> named = list(Stream.concat(Stream.of(filter), Stream.of(HEADS, "refs/tags/")));
        named.keySet().removeIf(ref -> ref.startsWith(HEADS + branchOf("")));
        return named;
    }

    private Map<String, String> list(Stream<String> arguments) {
        Map<String, String> pins = new LinkedHashMap<>();
        git.text(Stream.concat(Stream.of("for-each-ref", "--format=%(refname) %(objectname)"), arguments)
                        .toArray(String[]::new))
                .lines()
                .forEach(line -> pins.put(line.split(" ")[0], line.split(" ")[1]));
        return pins;
    }

    public void deleteAll(Collection<String> refs) {
        git.fed(refs.stream().map(ref -> "delete " + ref + "\n").collect(joining()))
                .runToEnd("update-ref", "--stdin");
    }

    /** Removes the lock files that a killed git left on this run's refs. Call it only while holding the run. */
    public void clearLocks(String run) {
        clearBranchLock(repository.runs().branchOf(run));
        clearLocks(repository.gitDirectory().resolve(pin(run, "")));
    }

    /** Removes the lock file that a killed git left on a branch. Call it only while holding the branch's run. */
    public void clearBranchLock(String name) {
        Folders.delete(repository.gitDirectory().resolve(HEADS + name + ".lock"));
    }

    private static void clearLocks(Path path) {
        if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
            Folders.list(path).forEach(Refs::clearLocks);
        } else if (path.toString().endsWith(".lock")) {
            Folders.delete(path);
        }
    }
}
