package dev.troupe.state.run;

import dev.troupe.state.event.RunEvent.VerifyFinished;

/** Where a run's branch is now, which the user may have changed since the journal last saw it. */
public record BranchTip(String name, String commit, String tree) {
    /**
     * Whether a verdict applies to this tip. A verdict is about a tree, so it still applies after a commit is reworded,
     * but not after any change to the files.
     */
    public boolean wasJudgedBy(VerifyFinished verdict) {
        return commit.equals(verdict.commit()) || tree.equals(verdict.tree());
    }
}
