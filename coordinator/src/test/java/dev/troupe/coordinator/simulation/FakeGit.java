package dev.troupe.coordinator.simulation;

import dev.troupe.coordinator.landing.LandingGit;
import dev.troupe.state.event.RunEvent.LandingReturned;
import dev.troupe.state.model.FileChange;
import dev.troupe.workspace.git.CommitHistory;
import dev.troupe.workspace.git.Commits;
import dev.troupe.workspace.git.Refs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Git in memory. A file is a list of lines, and each change adds a line of its own, so a lost or doubled change shows.
 * Two different changes to one file conflict.
 */
final class FakeGit implements LandingGit, CommitHistory {
    static final String MARKER = "<<<<<<<";
    static final List<String> FILES = List.of("a/1", "a/2", "a/3", "b/1", "b/2", "b/3", "c/1", "test/1");

    record Commit(String id, String parent, String message, Map<String, List<String>> files) {}

    final String base;
    /** Runs between reading the branch and swapping it. */
    Runnable beforeSwap = () -> {};

    Consumer<String> afterSwap = commit -> {};

    private final Map<String, Commit> objects = new HashMap<>();
    private final Map<String, String> branches = new HashMap<>();

    FakeGit() {
        Map<String, List<String>> files = new TreeMap<>();
        FILES.forEach(path -> files.put(path, List.of()));
        base = commit(files, "Base", null);
    }

    String commit(Map<String, List<String>> files, String message, String parent) {
        String id = "c" + objects.size();
        objects.put(id, new Commit(id, parent, message, files));
        return id;
    }

    Commit get(String name) {
        if (name.endsWith("^")) {
            return get(get(name.substring(0, name.length() - 1)).parent());
        }
        return objects.get(name.endsWith("}") ? name.substring(0, name.indexOf('^')) : name);
    }

    List<String> lines(String commit) {
        List<String> lines = new ArrayList<>();
        get(commit).files().values().forEach(lines::addAll);
        return lines;
    }

    /** Red for a BAD line with no CURE, and for YIN with YANG, which pass alone. */
    boolean isGreen(String commit) {
        List<String> lines = lines(commit);
        return count(lines, "BAD") <= count(lines, "CURE") && (count(lines, "YIN") == 0 || count(lines, "YANG") == 0);
    }

    boolean skipsTest(String commit) {
        return count(lines(commit), "SKIP") > 0;
    }

    private static long count(List<String> lines, String word) {
        return lines.stream().filter(line -> line.startsWith(word)).count();
    }

    static void append(Map<String, List<String>> files, String path, String line) {
        List<String> lines = new ArrayList<>(files.get(path));
        lines.add(line);
        files.put(path, lines);
    }

    /** Returns the user's new commit, or null if there is no such branch. */
    String commitAsUser(String branch, String path, String line) {
        String tip = branches.get(branch);
        if (tip == null) {
            return null;
        }
        Map<String, List<String>> files = new TreeMap<>(get(tip).files());
        append(files, path, line);
        branches.put(branch, commit(files, "By the user: " + line, tip));
        return branches.get(branch);
    }

    @Override
    public Commits.Merge merge(String base, String ours, String theirs) {
        Map<String, List<String>> files = new TreeMap<>(get(ours).files());
        List<String> conflicts = new ArrayList<>();
        for (String path : paths(base, theirs)) {
            List<String> old = get(base).files().get(path);
            List<String> wanted = get(theirs).files().get(path);
            if (files.get(path).equals(old) || files.get(path).equals(wanted)) {
                files.put(path, wanted);
            } else {
                conflicts.add(path);
                append(files, path, MARKER);
                wanted.stream().filter(line -> !old.contains(line)).forEach(line -> append(files, path, line));
            }
        }
        return new Commits.Merge(commit(files, "Tree", null), conflicts.isEmpty(), conflicts, "");
    }

    @Override
    public List<String> overwritten(LandingReturned returned, String base, String snapshot) {
        return List.of();
    }

    @Override
    public String lastTaskToChange(String commit, String path) {
        return "";
    }

    @Override
    public List<String> repeated(String base, String ours, String theirs, Commits.Merge merge) {
        return paths(base, theirs).stream()
                .filter(path -> !paths(ours, theirs).contains(path))
                .toList();
    }

    @Override
    public Commits.Merge forAuthor(String ours, String theirs, Commits.Merge merge) {
        return merge;
    }

    /** A file that gets its first line counts as added, so that a new base has files for a task to list. */
    @Override
    public List<FileChange> changes(String from, String to) {
        return paths(from, to).stream()
                .map(path -> new FileChange(
                        get(from).files().get(path).isEmpty() ? FileChange.Type.ADDED : FileChange.Type.MODIFIED,
                        path,
                        null))
                .toList();
    }

    @Override
    public List<String> paths(String from, String to) {
        Map<String, List<String>> before = get(from).files();
        Map<String, List<String>> after = get(to).files();
        return FILES.stream()
                .filter(path -> !before.get(path).equals(after.get(path)))
                .toList();
    }

    @Override
    public String create(String tree, String message, String... parents) {
        return commit(get(tree).files(), message, parents[0]);
    }

    @Override
    public boolean isAncestor(String ancestor, String descendant) {
        String at = descendant;
        while (at != null && !at.equals(ancestor)) {
            at = get(at).parent();
        }
        return at != null;
    }

    @Override
    public List<CommitHistory.Commit> commits(String tip, List<String> excluded) {
        List<CommitHistory.Commit> commits = new ArrayList<>();
        for (Commit at = get(tip); !isInAny(at.id(), excluded); at = get(at.parent())) {
            commits.add(0, new CommitHistory.Commit(at.id(), List.of(at.parent()), null, at.message()));
        }
        return commits;
    }

    private boolean isInAny(String commit, List<String> tips) {
        return tips.stream().anyMatch(tip -> isAncestor(commit, tip));
    }

    @Override
    public String copy(CommitHistory.Commit original, String tree, List<String> parents) {
        return create(tree, original.message(), parents.get(0));
    }

    @Override
    public String patch(String commit) {
        return "A patch.";
    }

    void reset(String branch, String commit) {
        branches.put(branch, commit);
    }

    @Override
    public void pin(String ref, String commit) {}

    @Override
    public Refs.Branch branch(String name) {
        return branches.containsKey(name) ? new Refs.Branch(branches.get(name), null) : null;
    }

    @Override
    public boolean swap(String name, String from, String to) {
        beforeSwap.run();
        if (!Objects.equals(branches.get(name), from)) {
            return false;
        }
        branches.put(name, to);
        afterSwap.accept(to);
        return true;
    }
}
