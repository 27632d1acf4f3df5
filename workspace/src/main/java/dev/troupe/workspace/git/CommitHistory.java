package dev.troupe.workspace.git;

import java.util.List;

/** Reads a branch's commits and copies them onto other parents. A simulation can stand in for it. */
public interface CommitHistory {
    /** @param date when the author made the commit, in git's raw format */
    record Author(String name, String email, String date) {}

    record Commit(String id, List<String> parents, Author author, String message) {}

    /** Returns the commits along the first parents of {@code tip} that none of {@code excluded} holds, oldest first. */
    List<Commit> commits(String tip, List<String> excluded);

    /** Makes a commit with the author and the message of {@code original}. */
    String copy(Commit original, String tree, List<String> parents);

    /** Returns what a commit changed, as a patch. */
    String patch(String commit);
}
