package dev.troupe.workspace.worktree;

import dev.troupe.support.io.Folders;
import dev.troupe.workspace.git.Git;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/** A known state of a worktree's tracked files, to which they can be put back while all other files stay. */
public final class TrackedFiles {
    private final IndexedFolder tree;
    private final String head;
    private final Path index;
    private final Git git;

    /** Starts from the commit that the tree holds. */
    TrackedFiles(IndexedFolder tree, String head) {
        this.tree = tree;
        this.head = head;
        this.index = tree.index().resolveSibling("known-index");
        this.git = tree.git().withIndex(index);
        Folders.delete(index.resolveSibling("known-index.lock"));
        Folders.copy(tree.index(), index);
    }

    public List<String> paths() {
        return git.fields("ls-files", "-z");
    }

    /** Makes the files as they are now the known state. Returns those that differed from it. */
    public List<String> keepChanges() {
        List<String> changed = changed();
        if (!changed.isEmpty()) {
            git.text("add", "--update");
        }
        return changed;
    }

    /** Puts the known state back, also in the index that commands see. Returns the files that differed from it. */
    public List<String> undoChanges() throws IOException {
        List<String> changed = changed();
        if (!changed.isEmpty()) {
            git.fed(String.join("\0", changed)).text("checkout-index", "--force", "-u", "-z", "--stdin");
        }
        if (tree.shadowGitDir().exists()) {
            tree.shadowGitDir().point(head, index);
        }
        return changed;
    }

    private List<String> changed() {
        List<String> changed = new ArrayList<>(new TreeSet<>(git.fields("ls-files", "-z", "--modified")));
        changed.removeAll(tree.gitlinks());
        return changed;
    }
}
