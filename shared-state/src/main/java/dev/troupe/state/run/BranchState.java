package dev.troupe.state.run;

import static java.util.Objects.requireNonNull;

import dev.troupe.state.event.Event;
import dev.troupe.state.event.RunEvent.BranchSet;
import dev.troupe.state.event.RunEvent.LandingReturned;
import dev.troupe.state.event.RunEvent.LandingStaged;
import dev.troupe.state.event.RunEvent.TaskClosed;
import dev.troupe.state.event.RunEvent.TaskLanded;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/**
 * The run's branch, and what is on its way there.
 *
 * @param tip the last commit that landed, or the base
 * @param hasBranch whether the branch was ever made
 * @param synced whether this process has compared {@code tip} with the branch
 * @param staged the tasks whose commits are stacked on the tip, lowest first
 * @param moves every rename and deletion that has landed
 * @param verdicts the last verify of each commit
 */
public record BranchState(
        String tip,
        boolean hasBranch,
        boolean synced,
        PVector<String> staged,
        FileMoves moves,
        PMap<String, VerifyFinished> verdicts) {
    static BranchState at(String base) {
        return new BranchState(base, false, false, TreePVector.empty(), FileMoves.NONE, HashTreePMap.empty());
    }

    /** @param changed whether the plan or an option has changed, in which case a failed verify is tried again */
    BranchState resumed(boolean changed) {
        List<String> red = verdicts.values().stream()
                .filter(verdict -> changed && !verdict.green())
                .map(VerifyFinished::commit)
                .toList();
        return new BranchState(tip, hasBranch, false, staged, moves, verdicts.minusAll(red));
    }

    /** @param sameBase false if the base has changed, in which case no verdict holds, since each compares with it */
    BranchState rewritten(String newTip, FileMoves newMoves, boolean sameBase) {
        return new BranchState(
                newTip, true, false, TreePVector.empty(), newMoves, sameBase ? verdicts : HashTreePMap.empty());
    }

    /** Whether this event discards the stack of staged commits. */
    boolean unstages(@Nullable String task, Event event) {
        return event instanceof BranchSet
                || ((event instanceof LandingReturned || event instanceof TaskClosed)
                        && task != null
                        && staged.contains(task));
    }

    BranchState apply(@Nullable String task, Event event) {
        PVector<String> stack = unstages(task, event) ? TreePVector.empty() : staged;
        if (event instanceof BranchSet set) {
            return new BranchState(set.commit(), true, true, stack, moves, verdicts);
        } else if (event instanceof LandingStaged) {
            return new BranchState(tip, hasBranch, synced, stack.plus(requireNonNull(task)), moves, verdicts);
        } else if (event instanceof TaskLanded landed) {
            return new BranchState(
                    landed.commit(),
                    true,
                    synced,
                    stack.minus(requireNonNull(task)),
                    moves.plus(landed.changes()),
                    verdicts);
        } else if (event instanceof VerifyFinished verdict) {
            return new BranchState(tip, hasBranch, synced, stack, moves, verdicts.plus(verdict.commit(), verdict));
        }
        return new BranchState(tip, hasBranch, synced, stack, moves, verdicts);
    }
}
