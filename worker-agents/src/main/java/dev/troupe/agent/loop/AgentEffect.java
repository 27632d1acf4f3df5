package dev.troupe.agent.loop;

import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.model.ModelRequest;
import dev.troupe.agent.model.Overflows;
import dev.troupe.agent.model.Turn;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.ContextSummarised;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.model.Usage;
import dev.troupe.support.text.Text;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Work that the machine wants done. Its outcome comes back as events. */
public sealed interface AgentEffect {
    /** Gather what is remembered, the rules of its folders, and the notes so far. */
    record Orient() implements AgentEffect {}

    /** Gather the notes and messages that it has not heard, and what has changed under it. */
    record Listen() implements AgentEffect {}

    record RunCommand(CommandFinished.Purpose purpose, String command, int keepBytes) implements AgentEffect {}

    record FindMarkers() implements AgentEffect {}

    record UseTool(ToolCall call, int keepBytes, long millisLeft) implements AgentEffect {}

    /**
     * @param estimate the request's likely tokens
     * @param maxInput what a budget should reserve for them
     * @param window the model's window as now believed, or 0
     * @param summary what to make of the reply if it is a summary, else null
     */
    record CallModel(
            ModelRequest request,
            long estimate,
            long maxInput,
            long window,
            long millisLeft,
            @Nullable Summary summary) implements AgentEffect {
        public record Summary(int keptFrom, String memory, int maxCharacters) {}

        /**
         * The events that one attempt amounts to.
         *
         * @param begun whether the reply had begun to stream
         */
        public List<AgentEvent> facts(ModelOutcome outcome, long millis, boolean begun) {
            if (outcome instanceof ModelOutcome.Answered answered) {
                Reply reply = answered.reply();
                if (summary == null) {
                    return List.of(new ModelReplied(reply, millis));
                }
                String text = reply.text().isBlank() || reply.stop() == Reply.Stop.REFUSED
                        ? ContextReduction.NO_SUMMARY
                        : Text.clipMiddle(reply.text().strip(), summary.maxCharacters());
                return List.of(new ContextSummarised(
                        summary.keptFrom(), text, summary.memory(), reply.model(), reply.usage(), millis));
            }
            ModelOutcome.Failed failed = (ModelOutcome.Failed) outcome;
            // A request with no reasoning left in it has been resent already, and would fail the same way again.
            boolean resend = failed.fault() == ModelOutcome.Fault.STALE_REASONING && holdsReasoning();
            boolean fatal = failed.fault() == ModelOutcome.Fault.REJECTED
                    || (failed.fault() == ModelOutcome.Fault.STALE_REASONING && !resend);
            ModelFailed plain = new ModelFailed(
                    request.model(), failed.message(), 0, 0, false, fatal, begun, resend, failed.usage());
            return switch (failed.fault()) {
                case PASSING, REJECTED, STALE_REASONING -> List.of(plain);
                case ACCOUNT -> List.of(plain, new AgentBlocked(failed.message(), true));
                case GARBLED ->
                    facts(
                            new ModelOutcome.Answered(new Reply(
                                    request.model(),
                                    "",
                                    List.of(),
                                    Reply.Stop.GARBLED,
                                    Objects.requireNonNullElse(failed.usage(), Usage.NONE),
                                    null)),
                            millis,
                            begun);
                case OVERFLOW -> List.of(overflow(failed, begun));
            };
        }

        public List<AgentEvent> outOfTime() {
            return List.of(new ModelFailed(
                    request.model(),
                    "no reply within the agent's time",
                    millisLeft,
                    0,
                    false,
                    false,
                    true,
                    false,
                    null));
        }

        private boolean holdsReasoning() {
            return request.turns().stream().anyMatch(turn -> turn instanceof Turn.Assistant said && !said.rewritten());
        }

        /** Each overflow lowers the window, so a request either comes to fit or is given up. */
        private ModelFailed overflow(ModelOutcome.Failed failed, boolean begun) {
            String message = failed.message();
            long stated = Overflows.window(message);
            boolean news = stated > 0 && (window == 0 || stated < window);
            long guessed = window == 0 ? estimate : Math.min(estimate, window * 4 / 5);
            return new ModelFailed(
                    request.model(),
                    message,
                    0,
                    Math.max(1, news ? stated : guessed),
                    news,
                    false,
                    begun,
                    false,
                    failed.usage());
        }
    }
}
