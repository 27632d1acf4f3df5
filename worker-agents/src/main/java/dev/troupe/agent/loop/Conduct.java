package dev.troupe.agent.loop;

import dev.troupe.state.Reply;

/**
 * How well a model has kept to the protocol.
 *
 * @param stop how its last reply ended
 * @param unusable its replies running that were empty, malformed or cut off
 * @param doubted whether a report of its own has been sent back
 * @param looked whether any call of its own has worked
 */
record Conduct(Reply.Stop stop, int unusable, boolean doubted, boolean looked) {
    static final Conduct CLEAN = new Conduct(Reply.Stop.COMPLETE, 0, false, false);

    Conduct after(Reply reply) {
        boolean useless = reply.stop() == Reply.Stop.CUT
                || reply.stop() == Reply.Stop.GARBLED
                || (reply.calls().isEmpty()
                        ? reply.text().isBlank()
                        : reply.calls().stream().allMatch(call -> call.malformed() != null));
        return new Conduct(reply.stop(), useless ? unusable + 1 : 0, doubted, looked);
    }

    Conduct questioned() {
        return new Conduct(stop, unusable, true, looked);
    }

    Conduct havingLooked() {
        return looked ? this : new Conduct(stop, unusable, doubted, true);
    }

    /** For an agent that is reopened. */
    Conduct forgiven() {
        return new Conduct(stop, 0, false, looked);
    }
}
