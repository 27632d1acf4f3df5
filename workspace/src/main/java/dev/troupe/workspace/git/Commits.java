package dev.troupe.workspace.git;

import dev.troupe.state.model.FileChange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Makes, compares and merges commits. Nothing here touches a working tree, an index or a ref. */
public final class Commits {
    static final int RENAME_CANDIDATES = 20_000;

    /**
     * @param tree the result, with conflict markers if there are conflicts
     * @param messages what git says about the conflicts
     * @param combined the files whose lines both sides changed
     * @param deleted the conflicts in which one side deleted the file
     */
    public record Merge(
            String tree,
            boolean clean,
            List<String> conflicts,
            String messages,
            Set<String> combined,
            Set<String> deleted) {
        public Merge(String tree, boolean clean, List<String> conflicts, String messages) {
            this(tree, clean, conflicts, messages, Set.of(), Set.of());
        }
    }

    private final Repository repository;
    private final Git git;
    private final TreeEdits edits;

    Commits(Repository repository) {
        this.repository = repository;
        this.git = repository.git();
        this.edits = new TreeEdits(repository);
    }

    public String create(String tree, String message, String... parents) {
        String text = message.replace("\0", "");
        List<String> distinct = Stream.of(parents).distinct().toList();
        try {
            return repository.objects().commit(tree, text, distinct);
        } catch (IOException leftToGit) {
            List<String> arguments = new ArrayList<>(List.of("commit-tree", "--no-gpg-sign", tree));
            distinct.forEach(parent -> arguments.addAll(List.of("-p", parent)));
            return repository.gitAsAuthor().fed(text).text(arguments.toArray(String[]::new));
        }
    }

    public static String treeOf(String commit) {
        return commit + "^{tree}";
    }

    public boolean exist(Collection<String> commits) {
        return !git.fed(String.join("\n", commits) + "\n")
                .text("cat-file", "--batch-check")
                .contains("missing");
    }

    public boolean isAncestor(String ancestor, String descendant) {
        return git.attempt("merge-base", "--is-ancestor", ancestor, descendant).exit() == 0;
    }

    /** The newest commit that both hold, or {@code one} if they are unrelated. */
    public String commonAncestor(String one, String other) {
        Git.Result<String> found = git.attempt("merge-base", one, other);
        return found.exit() == 0 ? found.output().strip() : one;
    }

    /** What differs between two commits or trees, with renames found. */
    public List<FileChange> changes(String from, String to) {
        Optional<List<IndexChange>> edited = edits.between(from, to);
        if (edited.isPresent()) {
            return edited.get().stream()
                    .map(edit -> new FileChange(FileChange.Type.MODIFIED, edit.path(), null))
                    .toList();
        }
        return changesIn(
                git.fields("diff-tree", "-r", "-z", "--name-status", "-M", "-l" + RENAME_CANDIDATES, from, to));
    }

    /** Reads the fields that {@code git diff-tree -z --name-status} prints. */
    public static List<FileChange> changesIn(List<String> output) {
        Iterator<String> fields = output.iterator();
        List<FileChange> changes = new ArrayList<>();
        while (fields.hasNext()) {
            char status = fields.next().charAt(0);
            String path = fields.next();
            changes.add(
                    switch (status) {
                        case 'A' -> new FileChange(FileChange.Type.ADDED, path, null);
                        case 'D' -> new FileChange(FileChange.Type.DELETED, path, null);
                        case 'R' -> new FileChange(FileChange.Type.RENAMED, fields.next(), path);
                        default -> new FileChange(FileChange.Type.MODIFIED, path, null);
                    });
        }
        return changes;
    }

    /** The value of a trailer in the last commit that changed a file, or "" if it has none. */
    public String lastTrailer(String commit, String path, String key) {
        String format = "--format=%(trailers:key=" + key + ",valueonly)";
        return git.text("rev-list", "-1", "--no-commit-header", format, commit, "--", ":(literal)" + path)
                .strip();
    }

    /** The paths that differ. A rename gives both. */
    public List<String> paths(String from, String to) {
        return git.fields("diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to);
    }

    /**
     * Merges what {@code theirs} changed since {@code base} into {@code ours}, following renames.
     *
     * @param theirs a descendant of {@code base}
     */
    public Merge merge(String base, String ours, String theirs) {
        if (base.equals(ours)) {
            return new Merge(treeOf(theirs), true, List.of(), "");
        }
        // Edits to files that our side has left alone need no merge of lines and no search for renames.
        return edits.between(base, theirs)
                .flatMap(edited -> edits.apply(ours, edited))
                .map(tree -> new Merge(tree, true, List.of(), ""))
                .orElseGet(() -> merge(base, ours, theirs, "conflict"));
    }

    /** Merges into a tree of the user's, whose new files stay where they are even if their folder was renamed. */
    Merge mergeInPlace(String base, String tree, String theirs) {
        return merge(base, tree, create(treeOf(theirs), "Merge side", base), "false");
    }

    private Merge merge(String base, String ours, String theirs, String directoryRenames) {
        // Git before 2.40 cannot be told the merge base. Recommitting our tree as a child of base makes base the only
        // choice.
        String standIn = create(treeOf(ours), "Merge side", base);
        Git.Result<String> result = ConfiguredPrograms.withoutMergeDrivers(git, repository.config(), standIn, theirs)
                .configured(
                        "merge.renames=true",
                        "merge.renameLimit=" + RENAME_CANDIDATES,
                        "merge.directoryRenames=" + directoryRenames,
                        "merge.conflictStyle=merge")
                .attempt("merge-tree", "--write-tree", "--name-only", "--messages", "-z", standIn, theirs);
        if (result.exit() > 1 || result.output().isEmpty()) {
            throw Git.failure("merge-tree", result);
        }
        List<String> fields = Git.split(result.output());
        int end = fields.contains("") ? fields.indexOf("") : fields.size();
        Set<String> conflicts = new LinkedHashSet<>(fields.subList(1, end));
        Set<String> combined = new LinkedHashSet<>();
        Set<String> deleted = new LinkedHashSet<>();
        StringBuilder messages = new StringBuilder();
        // Each message consists of a count, that many paths, a type and a text. They are parsed because some conflicts
        // leave no file unmerged.
        for (int at = end + 1; at < fields.size(); ) {
            int type = at + 1 + Integer.parseInt(fields.get(at));
            if (fields.get(type).startsWith("CONFLICT")) {
                conflicts.addAll(fields.subList(at + 1, type));
                messages.append(fields.get(type + 1));
            }
            if (fields.get(type).equals("Auto-merging")) {
                combined.addAll(fields.subList(at + 1, type));
            } else if (fields.get(type).endsWith("/delete)")) {
                deleted.addAll(fields.subList(at + 1, type));
            }
            at = type + 2;
        }
        String readable = messages.toString().replace(standIn, "the branch").replace(theirs, "your work");
        return new Merge(
                fields.get(0), result.exit() == 0, List.copyOf(conflicts), readable.strip(), combined, deleted);
    }
}
