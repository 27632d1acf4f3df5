package dev.troupe.agent.loop;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.agent.context.Conversation;
import dev.troupe.agent.context.TokenEstimator;
import dev.troupe.agent.loop.AgentState.Head;
import dev.troupe.agent.loop.AgentState.Stage;
import dev.troupe.agent.model.Turn;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentLimited;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.event.AgentEvent.AgentWarned;
import dev.troupe.state.event.AgentEvent.ApprovalAnswered;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.ContextMasked;
import dev.troupe.state.event.AgentEvent.ContextSummarised;
import dev.troupe.state.event.AgentEvent.DelegationAnswered;
import dev.troupe.state.event.AgentEvent.DelegationAsked;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.AgentEvent.PlanSubmitted;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.AgentEvent.ToolStarted;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.model.Usage;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.List;

/** Applies one event to a new copy of an {@link AgentState}, which lists the stages. */
final class AgentTransition {
    private final AgentState state;

    /** @param state a copy that nobody else has seen yet */
    AgentTransition(AgentState state) {
        this.state = state;
    }

    void apply(AgentEvent event) {
        state.memory = state.memory.apply(event);
        state.readings = state.readings.apply(event);
        applyTalk(event);
        applyCall(event);
        applyTask(event);
        state.adjustments = state.adjustments.apply(event);
    }

    private void applyTalk(AgentEvent event) {
        if (event instanceof AgentTold told) {
            hear(told);
        } else if (event instanceof ModelReplied replied) {
            take(replied.reply());
            state.spending =
                    state.spending.plus(1, replied.millis(), replied.reply().usage());
        } else if (event instanceof ModelFailed failed) {
            state.spending = state.spending.plus(0, failed.millis(), failed.spent());
            state.window = failed.window() > 0 ? failed.window() : state.window;
            if (failed.staleReasoning()) {
                state.conversation = state.conversation.withoutThinking();
                state.estimator = state.estimator.rewritten();
            }
            if (failed.fatal() && !state.adjustments.mayBeCausedByCap(failed)) {
                stop("The provider rejected its request: " + failed.message());
            }
        } else if (event instanceof ContextMasked masked) {
            state.conversation = state.conversation.masked(masked.turns(), masked.memory());
            state.estimator = state.estimator.rewritten();
        } else if (event instanceof ContextSummarised summary) {
            state.conversation = state.conversation.summarised(summary.keptFrom(), summary.summary(), summary.memory());
            state.spending = state.spending.plus(0, summary.millis(), summary.usage());
            state.estimator = state.estimator.rewritten();
        } else if (event instanceof AgentWarned) {
            state.warned = true;
        }
    }

    private void applyCall(AgentEvent event) {
        if (event instanceof ToolFinished tool) {
            ToolCall call = answer(tool.call(), tool.text(), tool.error());
            state.snapshot = requireNonNullElse(tool.snapshot(), state.snapshot);
            state.runUnmended &= tool.snapshot() == null;
            state.spending = state.spending.plus(0, tool.millis(), Usage.NONE);
            state.head = Head.NEW;
            String reason = Toolbox.builtIn(tool.tool())
                    .map(called -> called.reasonToGiveUp(call))
                    .orElse(null);
            if (reason != null && !tool.error()) {
                state.report = reason;
                stop(AgentEnded.GAVE_UP + Text.line(state.report, 400));
            }
        } else if (event instanceof ToolStarted) {
            state.head = Head.STARTED;
        } else if (event instanceof ApprovalRequested) {
            state.head = Head.ASKED;
        } else if (event instanceof ApprovalAnswered answer) {
            state.head = answer.granted() ? Head.GRANTED : Head.DENIED;
        } else if (event instanceof DelegationAsked asked) {
            state.head = Head.DELEGATED;
            state.children += asked.children().size();
            state.delegated = asked.children().size();
        } else if (event instanceof DelegationAnswered answer) {
            answer(answer.call(), answer.text(), answer.error());
            state.spending = state.spending.plus(0, answer.millis(), answer.usage());
            state.head = --state.delegated == 0 ? Head.NEW : Head.DELEGATED;
        } else if (event instanceof PlanSubmitted || event instanceof AgentEvent.CommandLearnt) {
            state.submitted = true;
        }
    }

    private void applyTask(AgentEvent event) {
        if (event instanceof CommandFinished command) {
            state.snapshot = requireNonNullElse(command.snapshot(), state.snapshot);
            state.report = command.purpose() == CommandFinished.Purpose.RUN ? command.output() : state.report;
            state.failure = command.passed() && command.undone().isEmpty() ? null : command;
            state.omissions += AgentState.leavesChangeOut(command) ? 1 : 0;
            state.runUnmended |= command.purpose() == CommandFinished.Purpose.RUN && state.failure != null;
            Stage onward = command.purpose() == CommandFinished.Purpose.CHECK ? Stage.PASSED : Stage.CHECK;
            state.stage = state.failure == null ? onward : Stage.FAILED;
        } else if (event instanceof AgentReopened reopened) {
            reopen(reopened);
        } else if (event instanceof AgentLimited limited) {
            state.spending = new AgentUsage(
                    limited.limits(),
                    state.spending.steps(),
                    state.spending.millis(),
                    state.spending.tokens(),
                    state.spending.dollars());
        } else if (event instanceof AgentEnded) {
            state.stage = Stage.ENDED;
        }
    }

    private void hear(AgentTold told) {
        state.conversation = state.conversation.told(told.text());
        state.heard = Math.max(state.heard, told.heard());
        state.oriented |= told.reason() == AgentTold.Reason.CONTEXT;
        state.shownFiles |= told.reason() == AgentTold.Reason.FILES;
        state.listened |= told.reason() == AgentTold.Reason.CONTEXT || told.reason() == AgentTold.Reason.NOTES;
        state.movedFrom = told.reason() == AgentTold.Reason.NOTES ? null : state.movedFrom;
        state.lastCall |= told.reason() == AgentTold.Reason.LAST_CALL;
        if (told.reason() == AgentTold.Reason.NUDGE) {
            state.compliance = state.stage == Stage.REPORTED || state.stage == Stage.PASSED
                    ? state.compliance.questioned()
                    : state.compliance;
            state.loopDetector = state.loopDetector.withWarning(state.loopDetector.count() >= LoopDetector.WARN_AT);
        }
        state.report = state.stage == Stage.FAILED && state.spending.steps() == 0 ? "" : state.report;
        state.stage = Stage.TALK;
    }

    private void take(Reply reply) {
        long requestBytes = state.requestBytes();
        Conversation.Item item = Conversation.Item.of(new Turn.Assistant(reply, false), null);
        state.conversation = state.conversation.plus(item);
        state.estimator = new TokenEstimator(
                reply.usage().inputTokens(), reply.usage().outputTokens(), requestBytes, item.bytes(), true);
        state.calls = reply.calls();
        state.batched = state.calls.size() > 1;
        state.failedInReply = false;
        state.head = Head.NEW;
        state.listened = false;
        state.compliance = state.compliance.after(reply);
        state.report = reply.text().isBlank() || reply.stop() == Reply.Stop.GARBLED
                ? state.report
                : reply.text().strip();
        if (reply.stop() == Reply.Stop.REFUSED) {
            stop("The model declined. This is a refusal by " + reply.model()
                    + " or its content filter, and no fault of the task. Try another model, or other wording. It said: "
                    + Text.line(reply.text(), 400));
        } else if (state.lastCall) {
            state.stage = Stage.SPENT;
        } else if (state.calls.isEmpty()) {
            state.stage = state.compliance.unusable() > 0 ? Stage.MUTE : Stage.REPORTED;
        }
    }

    private ToolCall answer(String callId, String text, boolean error) {
        ToolCall call = state.calls.stream()
                .filter(open -> open.id().equals(callId))
                .findFirst()
                .orElseThrow();
        List<ToolCall> rest = new ArrayList<>(state.calls);
        rest.remove(call);
        state.calls = rest;
        state.failedInReply |= error;
        state.conversation = state.conversation.plus(Conversation.Item.of(new Turn.Result(callId, text, error), call));
        state.compliance = error ? state.compliance : state.compliance.havingLooked();
        state.loopDetector = state.loopDetector.after(call, text, state.calls.isEmpty());
        return call;
    }

    private void stop(String reason) {
        state.stage = Stage.STOPPED;
        state.stopReason = reason;
    }

    private void reopen(AgentReopened reopened) {
        // An agent that was ended from outside can have left calls open.
        state.calls.forEach(call -> answer(call.id(), "Not run: your work had ended.", true));
        state.head = Head.NEW;
        state.beforeConflict = reopened.conflicts().isEmpty() ? state.beforeConflict : state.snapshot;
        // Work that is sent back comes with that list. A chat's next turn and a replan do not.
        state.movedFrom =
                reopened.limits() == null || state.snapshot.equals(reopened.snapshot()) ? null : state.snapshot;
        state.base = reopened.base();
        state.snapshot = reopened.snapshot();
        state.omissions = 0;
        state.conflicts = state.conflicts.plusAll(reopened.conflicts());
        state.conversation = state.conversation.told(reopened.message());
        state.spending = reopened.limits() == null ? state.spending : AgentUsage.within(reopened.limits());
        state.stage = Stage.TALK;
        state.loopDetector = LoopDetector.NONE;
        state.compliance = state.compliance.forgiven();
        state.lastCall = false;
        state.hearsTrial = state.submitted && reopened.limits() == null;
        state.submitted = false;
        if (reopened.assignment() == null) {
            state.report = "";
        } else {
            // Only its check is new, so its work and its report are judged again before the model is called.
            state.assignment = reopened.assignment();
            state.stage = Stage.REPORTED;
        }
    }
}
