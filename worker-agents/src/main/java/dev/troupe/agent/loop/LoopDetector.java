package dev.troupe.agent.loop;

import dev.troupe.state.model.ToolCall;

/**
 * Spots an agent that goes round in circles: one call with one result, or one whole turn, again and again.
 *
 * @param turn the signature of the results of the turn so far
 */
record LoopDetector(long call, int calls, long turn, long lastTurn, int turns, boolean warned) {
    static final LoopDetector NONE = new LoopDetector(0, 0, 0, 0, 0, false);
    static final int WARN_AT = 3;
    static final int STOP_AT = 6;

    LoopDetector after(ToolCall made, String result, boolean endsTurn) {
        // The refusals of the calls that are still open must not look like progress.
        if (count() >= STOP_AT) {
            return this;
        }
        long signature = ((long) (made.name() + made.arguments()).hashCode() << 32) ^ (result.hashCode() & 0xFFFFFFFFL);
        int nextCalls = signature == call ? calls + 1 : 1;
        long nextTurn = turn * 1_000_003 + signature;
        LoopDetector next = endsTurn
                ? new LoopDetector(signature, nextCalls, 0, nextTurn, nextTurn == lastTurn ? turns + 1 : 1, warned)
                : new LoopDetector(signature, nextCalls, nextTurn, lastTurn, turns, warned);
        return endsTurn && next.count() < WARN_AT ? next.withWarning(false) : next;
    }

    int count() {
        return Math.max(calls, turns);
    }

    LoopDetector withWarning(boolean given) {
        return new LoopDetector(call, calls, turn, lastTurn, turns, given);
    }
}
