package dev.troupe.agent.loop;

import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.model.Reply;

/**
 * What an agent's history says that its next requests should ask for.
 *
 * @param capDoublings how often its output cap has been doubled, because thinking used all of it
 * @param capRefused whether the provider has refused a request with a doubled cap, so that the first cap stays
 * @param stepMillis how long its last reply and the commands since then have taken
 * @param longCache whether one of its steps has outlasted the five-minute cache
 */
record RequestAdjustments(int capDoublings, boolean capRefused, long stepMillis, boolean longCache) {
    static final RequestAdjustments NONE = new RequestAdjustments(0, false, 0, false);

    /** The five minutes run from the start of the last request, and the next one needs time to arrive. */
    static final long SHORT_CACHE_MILLIS = 280_000;

    private static final int MAX_DOUBLINGS = 8;

    RequestAdjustments apply(AgentEvent event) {
        if (event instanceof ModelReplied replied) {
            Reply reply = replied.reply();
            boolean starved = reply.stop() == Reply.Stop.CUT
                    && reply.text().isBlank()
                    && reply.calls().isEmpty();
            int doublings = starved && !capRefused ? Math.min(MAX_DOUBLINGS, capDoublings + 1) : capDoublings;
            return new RequestAdjustments(doublings, capRefused, 0, longCache).after(replied.millis());
        }
        if (event instanceof ModelFailed failed && mayBeCausedByCap(failed)) {
            return new RequestAdjustments(0, true, stepMillis, longCache);
        }
        if (event instanceof ToolFinished tool) {
            return after(tool.millis());
        }
        if (event instanceof CommandFinished command && command.purpose() == CommandFinished.Purpose.CHECK) {
            return after(command.millis());
        }
        return this;
    }

    /** Whether a rejected request is worth sending again with the first cap. */
    boolean mayBeCausedByCap(ModelFailed failed) {
        return failed.fatal() && capDoublings > 0;
    }

    private RequestAdjustments after(long millis) {
        long total = stepMillis + millis;
        return new RequestAdjustments(capDoublings, capRefused, total, longCache || total > SHORT_CACHE_MILLIS);
    }
}
