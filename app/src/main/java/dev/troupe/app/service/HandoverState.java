package dev.troupe.app.service;

import dev.troupe.state.event.Event;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.BranchPushed;
import dev.troupe.state.event.RunEvent.PieceVerified;
import dev.troupe.state.event.RunEvent.PullRequestSaved;
import dev.troupe.state.event.RunEvent.PushStarted;
import dev.troupe.state.event.RunEvent.RunSplit;
import dev.troupe.state.event.RunEvent.RunSplit.Piece;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.workspace.git.Refs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What {@code split} and {@code publish} have done to a run, by its journal. A fork inherits none of it. One thread may
 * apply events while others read.
 */
public final class HandoverState {
    private final String run;
    private final List<Piece> everyPiece = new ArrayList<>();
    private final List<VerifyFinished> verdicts = new ArrayList<>();
    private final List<PushStarted> pushes = new ArrayList<>();
    private final Set<String> pullRequests = new HashSet<>();
    private final Map<String, PushStarted> lastPushes = new HashMap<>();
    private final Map<String, String> lastPullRequests = new HashMap<>();
    private @Nullable RunSplit split;
    private long seq;
    private boolean own;

    public HandoverState(String run) {
        this.run = run;
    }

    static HandoverState read(RunFolder run) {
        HandoverState state = new HandoverState(run.id());
        try (JournalReader reader = run.reader()) {
            reader.read(0, entry -> state.apply(entry.event()));
        }
        return state;
    }

    /** Takes in the journal's next event. */
    public synchronized void apply(Event event) {
        seq++;
        if (event instanceof RunEvent.RunStarted started) {
            own = started.run().equals(run);
        } else if (event instanceof RunEvent.RunResumed resumed) {
            own = resumed.run().equals(run);
        } else if (own && event instanceof RunSplit next) {
            split = next;
            everyPiece.addAll(next.pieces());
        } else if (own && event instanceof PieceVerified verified) {
            verdicts.add(verified.verdict());
        } else if (own && event instanceof PushStarted push) {
            pushes.add(push);
        } else if (own && event instanceof BranchPushed pushed && !pushes.isEmpty()) {
            lastPushes.put(pushed.branch(), pushes.get(pushes.size() - 1));
        } else if (own && event instanceof PullRequestSaved saved) {
            pullRequests.add(saved.url());
            lastPullRequests.put(saved.branch(), saved.url());
        }
    }

    synchronized long seq() {
        return seq;
    }

    /** Returns the last push of a branch that is known to have ended well, or null. */
    synchronized @Nullable PushStarted lastPush(String branch) {
        return lastPushes.get(branch);
    }

    /** Returns the address of the pull request that was last saved for a branch, or null. */
    synchronized @Nullable String pullRequest(String branch) {
        return lastPullRequests.get(branch);
    }

    /** Returns the last split, or null. */
    synchronized @Nullable RunSplit split() {
        return split;
    }

    /** Whether this run has opened or updated the pull request at this address. */
    synchronized boolean saved(String url) {
        return pullRequests.contains(url);
    }

    /** Whether a split has put this commit on this branch. */
    synchronized boolean made(String branch, String commit) {
        return everyPiece.stream()
                .anyMatch(
                        piece -> piece.branch().equals(branch) && piece.commit().equals(commit));
    }

    /** Returns the last verdict of these commands on a piece's files, or null. */
    synchronized @Nullable VerifyFinished verdict(Piece piece, List<String> commands) {
        return verdicts.stream()
                .filter(verdict -> piece.tree().equals(verdict.tree()) && commands.equals(verdict.commands()))
                .reduce((older, newer) -> newer)
                .orElse(null);
    }

    /** Returns every push that began, whether or not it is known to have ended. */
    synchronized List<PushStarted> pushes() {
        return pushes;
    }

    /** Deletes the branches of pieces, except those to keep and those that the user has moved or checked out. */
    synchronized void deletePieceBranches(Refs refs, Set<String> keep) {
        everyPiece.stream()
                .map(Piece::branch)
                .distinct()
                .filter(name -> !keep.contains(name))
                .forEach(name -> {
                    Refs.Branch branch = refs.branch(name);
                    if (branch != null && branch.checkedOutIn() == null && made(name, branch.commit())) {
                        refs.deleteBranch(name);
                    }
                });
    }
}
