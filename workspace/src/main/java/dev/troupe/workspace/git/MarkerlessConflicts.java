package dev.troupe.workspace.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.troupe.support.text.Text;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Detects the ways in which a merge can lose a change without leaving a conflict marker. */
public final class MarkerlessConflicts {
    private final Repository repository;
    private final Commits commits;

    public MarkerlessConflicts(Repository repository) {
        this.repository = repository;
        this.commits = repository.commits();
    }

    /**
     * Returns the files in which both sides made the same change, in whole or in part. A clean merge applies such a
     * change only once.
     */
    public List<String> repeated(String base, String ours, String theirs, Commits.Merge merge) {
        Set<String> differing = new HashSet<>(commits.paths(ours, theirs));
        Map<String, String> made = lineCounts(base, theirs);
        Map<String, String> taken = lineCounts(ours, merge.tree());
        return commits.paths(base, theirs).stream()
                .filter(path -> !differing.contains(path)
                        || (merge.combined().contains(path)
                                && made.containsKey(path)
                                && !made.get(path).equals(taken.get(path))))
                .toList();
    }

    /** How many lines were added and removed in each modified file. */
    private Map<String, String> lineCounts(String from, String to) {
        Map<String, String> counts = new HashMap<>();
        for (String line : repository
                .git()
                .fields("diff-tree", "-r", "-z", "--numstat", "--no-renames", "--diff-filter=M", from, to)) {
            String[] parts = line.split("\t", 3);
            counts.put(parts[2], parts[0] + " " + parts[1]);
        }
        return counts;
    }

    /**
     * Prepares a conflicted merge for the agent that must resolve it. A file that can hold no markers gets the version
     * of {@code ours}.
     */
    public Commits.Merge forAuthor(String ours, String theirs, Commits.Merge merge) {
        Set<String> kept = find(ours, merge.deleted()).keySet();
        List<String> removed =
                merge.deleted().stream().filter(path -> !kept.contains(path)).toList();
        String tree = removed.isEmpty() ? merge.tree() : without(merge.tree(), removed);
        Set<String> missing = new HashSet<>(commits.paths(ours, theirs));
        commits.paths(ours, tree).forEach(missing::remove);
        List<String> unmarked =
                merge.conflicts().stream().filter(missing::contains).toList();
        String note = unmarked.isEmpty()
                ? ""
                : "No markers can show the conflict in " + Text.some(unmarked, 20)
                        + ". There you now have the side that landed first, and your own change is missing until you"
                        + " make it again. To see your version: git show " + theirs + ":PATH\n";
        // Git's remark about which version it left in the tree is no longer true.
        String messages = merge.messages().replaceAll(" +Version .* left in tree\\.", "");
        return new Commits.Merge(tree, false, merge.conflicts(), note + messages, merge.combined(), merge.deleted());
    }

    private String without(String tree, List<String> paths) {
        return new UserCheckout(repository).withScratchIndex(scratch -> {
            Git git = scratch.dense();
            git.text("read-tree", tree);
            git.fed(paths.stream().map(path -> path + "\0").collect(joining()))
                    .text("update-index", "--force-remove", "-z", "--stdin");
            return git.text("write-tree");
        });
    }

    /**
     * The conflicts that came back with the other side only, and still lack their author's change.
     *
     * @param own the author's work before it came back on {@code base}
     */
    public List<String> leftOut(Collection<String> conflicts, String base, String own, String snapshot) {
        String returned = repository
                .git()
                .text("rev-list", "--first-parent", "--parents", base + ".." + snapshot)
                .lines()
                .filter(line -> line.endsWith(" " + base + " " + own))
                .map(line -> line.substring(0, line.indexOf(' ')))
                .findFirst()
                .orElse(null);
        if (returned == null) {
            return List.of();
        }
        List<String> changed = commits.paths(base, snapshot);
        Set<String> asOnBase = new HashSet<>(conflicts);
        Stream.concat(changed.stream(), commits.paths(base, returned).stream()).forEach(asOnBase::remove);
        Map<String, Revision.Item> theirs = find(base, asOnBase);
        Map<String, Revision.Item> mine = find(own, asOnBase);
        Map<String, Revision.Item> common = find(commits.commonAncestor(base, own), asOnBase);
        return conflicts.stream()
                .filter(asOnBase::contains)
                .filter(path -> {
                    Revision.Item item = mine.get(path);
                    if (Objects.equals(item, theirs.get(path)) || (item != null && item.equals(common.get(path)))) {
                        return false;
                    }
                    return item == null
                            || theirs.containsKey(path)
                            || !isCarriedOver(
                                    item, Stream.ofNullable(common.get(path)).toList(), base, snapshot, changed);
                })
                .toList();
    }

    /**
     * Whether an edit to a deleted file has been carried elsewhere: the edited file, or a line that the edit added, is
     * new in another place.
     */
    private boolean isCarriedOver(
            Revision.Item edited, List<Revision.Item> original, String base, String snapshot, List<String> changed) {
        Collection<Revision.Item> now = find(snapshot, changed).values();
        if (now.stream().anyMatch(item -> item.id().equals(edited.id()))) {
            return true;
        }
        Set<String> added = lines(base, List.of(edited));
        added.removeAll(lines(base, original));
        added.removeAll(lines(base, find(base, changed).values()));
        return lines(base, now).stream().anyMatch(added::contains);
    }

    private Set<String> lines(String commit, Collection<Revision.Item> items) {
        Set<String> lines = new HashSet<>();
        new GitRevision(repository, commit)
                .forEach(
                        items.stream().filter(Revision.Item::isFile).toList(),
                        (item, content) -> lines.addAll(new String(content, ISO_8859_1)
                                .lines()
                                .map(String::strip)
                                .filter(line -> line.chars().anyMatch(Character::isLetterOrDigit))
                                .collect(toSet())));
        return lines;
    }

    private Map<String, Revision.Item> find(String commit, Collection<String> paths) {
        return new GitRevision(repository, commit).find(paths);
    }
}
