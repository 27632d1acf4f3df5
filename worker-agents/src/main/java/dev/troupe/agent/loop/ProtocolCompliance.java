package dev.troupe.agent.loop;

import dev.troupe.state.model.Reply;

/**
 * How well a model has kept to the protocol.
 *
 * @param stop how its last reply ended
 * @param unusable its replies running that were empty, malformed or cut off
 * @param doubted whether a report of its own has been sent back
 * @param looked whether any call of its own has worked
 */
record ProtocolCompliance(Reply.Stop stop, int unusable, boolean doubted, boolean looked) {
    static final ProtocolCompliance CLEAN = new ProtocolCompliance(Reply.Stop.COMPLETE, 0, false, false);

    ProtocolCompliance after(Reply reply) {
        boolean useless = reply.stop() == Reply.Stop.CUT
                || reply.stop() == Reply.Stop.GARBLED
                || (reply.calls().isEmpty()
                        ? reply.text().isBlank()
                        : reply.calls().stream().allMatch(call -> call.malformed() != null));
        return new ProtocolCompliance(reply.stop(), useless ? unusable + 1 : 0, doubted, looked);
    }

    ProtocolCompliance questioned() {
        return new ProtocolCompliance(stop, unusable, true, looked);
    }

    ProtocolCompliance havingLooked() {
        return looked ? this : new ProtocolCompliance(stop, unusable, doubted, true);
    }

    /** For an agent that is reopened. */
    ProtocolCompliance forgiven() {
        return new ProtocolCompliance(stop, 0, false, looked);
    }
}
