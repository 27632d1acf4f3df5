package dev.troupe.state.run;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.state.event.RunEvent.VerifyFinished;

/** Where a run's branch is now, which the user may have changed since the journal last saw it. */
public record BranchTip(String name, String commit, String tree) {
    /**
     * Whether a verdict applies to this tip. A verdict is about a tree, so it still applies after a commit is reworded,
     * but not after any change to the files.
     */
    public boolean wasJudgedBy(VerifyFinished verdict) {
        return matches(subjectOf(verdict));
    }

    /** Returns the id of the tree that a verdict is about, or of its commit if an older journal names no tree. */
    public static String subjectOf(VerifyFinished verdict) {
        return requireNonNullElse(verdict.tree(), verdict.commit());
    }

    /** Whether this tip is what {@link #subjectOf} named. */
    public boolean matches(String subject) {
        return tree.equals(subject) || commit.equals(subject);
    }
}
