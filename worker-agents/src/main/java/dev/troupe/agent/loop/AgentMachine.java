package dev.troupe.agent.loop;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.context.PromptTemplate;
import dev.troupe.agent.tool.SubmitPlanTool;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.event.AgentEvent.AgentWarned;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.support.text.Durations;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides what an agent does next. The decision depends on its arguments alone, never on how the state was reached,
 * so a restart or a resume is just a decision with no new facts. {@link AgentState} lists the stages.
 */
public final class AgentMachine {
    static final int MAX_UNUSABLE_REPLIES = 5;

    /**
     * Journal the events, then carry the effect out. With no effect the agent has ended, or waits for someone else.
     *
     * @param state the state after the events
     */
    public record Decision(
            List<AgentEvent> events,
            AgentState state,
            @Nullable AgentEffect effect) {}

    private final AgentRules rules;
    private final Toolbox extraTools;

    public AgentMachine(AgentRules rules) {
        this.rules = rules;
        this.extraTools = rules.extraTools();
    }

    /** @param facts what the last effect came to */
    public Decision decide(AgentState before, List<AgentEvent> facts, FeedSnapshot feed) {
        List<AgentEvent> events = new ArrayList<>(facts);
        AgentState state = before;
        for (AgentEvent fact : facts) {
            state = state.apply(fact);
        }
        while (events.isEmpty() || !(events.get(events.size() - 1) instanceof AgentBlocked)) {
            AgentAction move = next(state, feed);
            if (move.event() != null) {
                events.add(move.event());
                state = state.apply(move.event());
            }
            if (move.event() == null || move.effect() != null) {
                return new Decision(events, state, move.effect());
            }
        }
        return new Decision(events, state, null);
    }

    private AgentAction next(AgentState state, FeedSnapshot feed) {
        ContextBudget room = new ContextBudget(state, rules, feed);
        Assignment.Commands commands = state.assignment.commands();
        return switch (state.stage) {
            case RUN ->
                AgentAction.start(new AgentEffect.RunCommand(
                        CommandFinished.Purpose.RUN, requireNonNull(commands.run()), room.commandBytes()));
            case TALK -> talk(state, room, feed);
            case MUTE -> mute(state);
            case REPORTED -> reported(state, room, feed);
            case CHECK -> check(state, room);
            case FAILED -> failed(state, requireNonNull(state.failure));
            case PASSED -> passed(state, feed);
            case SPENT ->
                AgentAction.outOf(
                        state, "steps", Text.count(state.spending.limits().steps(), "step"));
            case STOPPED -> AgentAction.fail(state, state.stopReason);
            case ENDED -> AgentAction.REST;
        };
    }

    private AgentAction talk(AgentState state, ContextBudget room, FeedSnapshot feed) {
        if (state.head == AgentState.Head.ASKED || state.head == AgentState.Head.DELEGATED) {
            return AgentAction.REST;
        }
        if (state.submitted) {
            boolean open = !state.calls.isEmpty() && state.calls.get(0).name().equals(SubmitPlanTool.NAME);
            return open
                    ? AgentAction.note(ToolFinished.of(state.calls.get(0), "The plan is valid.", false))
                    : AgentAction.end(state, TaskStatus.DONE, null, null);
        }
        if (state.spending.millisLeft() <= 0) {
            return AgentAction.outOf(
                    state, "time", Durations.exact(state.spending.limits().millis()));
        }
        if (state.compliance.unusable() >= MAX_UNUSABLE_REPLIES) {
            return unusable(state);
        }
        if (state.loopDetector.count() >= LoopDetector.STOP_AT) {
            return AgentAction.fail(
                    state, "It made the same call with the same result " + LoopDetector.STOP_AT + " times running.");
        }
        Toolbox tools = Toolbox.of(state.assignment).plus(extraTools);
        if (!state.calls.isEmpty()) {
            return new ToolCallGate(state, rules, tools, room).next();
        }
        if (state.loopDetector.count() >= LoopDetector.WARN_AT && !state.loopDetector.warned()) {
            return AgentAction.tell(
                    AgentTold.Reason.NUDGE,
                    PromptTemplate.named("repeating")
                            .fill("count", state.loopDetector.count(), "limit", LoopDetector.STOP_AT));
        }
        return new ModelStep(state, tools, room, feed).next();
    }

    private static AgentAction mute(AgentState state) {
        if (state.compliance.unusable() >= MAX_UNUSABLE_REPLIES) {
            return unusable(state);
        }
        String nudge = switch (state.compliance.stop()) {
            case CUT -> "reply-cut";
            case GARBLED -> "reply-garbled";
            case COMPLETE, REFUSED -> "reply-empty";
        };
        return AgentAction.tell(
                AgentTold.Reason.NUDGE, PromptTemplate.named(nudge).fill());
    }

    private static AgentAction unusable(AgentState state) {
        return AgentAction.fail(
                state, "It sent " + MAX_UNUSABLE_REPLIES + " replies running that were empty, malformed or cut off.");
    }

    private static AgentAction reported(AgentState state, ContextBudget room, FeedSnapshot feed) {
        if (feed.latestMessage() > state.heard) {
            return AgentAction.start(new AgentEffect.Listen());
        }
        if (!state.warned
                && !state.compliance.looked()
                && state.estimator.lacks(Toolbox.of(state.assignment).bytes())) {
            return AgentAction.note(new AgentWarned(
                    PromptTemplate.named("tools-dropped").fill("counted", Text.number(state.estimator.inputTokens()))));
        }
        if (state.hearsTrial) {
            return AgentAction.end(state, TaskStatus.DONE, null, null);
        }
        if (state.assignment.duty() == Assignment.Duty.PLAN) {
            return !state.compliance.doubted()
                    ? AgentAction.tell(
                            AgentTold.Reason.NUDGE,
                            PromptTemplate.named("plan-missing").fill())
                    : AgentAction.fail(state, "It submitted no plan. It said: " + Text.line(state.report, 400));
        }
        return state.conflicts.isEmpty() ? check(state, room) : AgentAction.start(new AgentEffect.FindMarkers());
    }

    /** A message that came while the check ran is still read. */
    private static AgentAction passed(AgentState state, FeedSnapshot feed) {
        return state.oriented && feed.latestMessage() > state.heard
                ? AgentAction.start(new AgentEffect.Listen())
                : ReportCheck.settle(state);
    }

    private static AgentAction check(AgentState state, ContextBudget room) {
        String check = state.assignment.commands().check();
        return check == null
                ? ReportCheck.settle(state)
                : AgentAction.start(
                        new AgentEffect.RunCommand(CommandFinished.Purpose.CHECK, check, room.commandBytes()));
    }

    private static AgentAction failed(AgentState state, CommandFinished command) {
        // A learnt command was never meant to do every shard, so the agent takes over from it.
        if (!command.undone().isEmpty() && !state.assignment.commands().learnt()) {
            return AgentAction.fail(
                    state, "Its command changed files outside its scope: " + Text.some(command.undone(), 10) + ".");
        }
        if (AgentState.leavesChangeOut(command)) {
            return state.omissions > 1
                    ? AgentAction.fail(
                            state, "After a conflict, it left its own change out of " + command.output() + ".")
                    : AgentAction.tell(
                            AgentTold.Reason.FAILURE,
                            PromptTemplate.named("change-left-out").fill("output", command.output()));
        }
        String outcome = command.timedOut() ? "ran out of time (--command-time)" : "exited with " + command.exit();
        if (!command.undone().isEmpty()) {
            outcome += ", and its changes to " + Text.some(command.undone(), 10) + " were undone as out of scope";
        }
        String name = command.purpose().name().toLowerCase(Locale.ROOT);
        if (state.assignment.brief() == null || command.purpose() == CommandFinished.Purpose.SETUP) {
            String output = command.output().strip();
            String last = output.isEmpty() ? "." : ": " + FailedOutput.lastLine(output);
            return AgentAction.note(
                    new AgentEnded(TaskStatus.FAILED, null, "Its " + name + " command " + outcome + last, output));
        }
        Optional<String> missing = MissingProgram.of(command);
        if (missing.isPresent()) {
            return AgentAction.fail(
                    state, AgentEnded.MISSING_PROGRAM + missing.get() + ". Mend the check, or install the program.");
        }
        String output =
                command.output().isBlank() ? "(no output)" : command.output().strip();
        return AgentAction.tell(
                AgentTold.Reason.FAILURE,
                PromptTemplate.named(name + "-failed").fill("outcome", outcome, "output", output));
    }
}
