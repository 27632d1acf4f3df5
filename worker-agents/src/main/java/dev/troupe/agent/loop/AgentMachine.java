package dev.troupe.agent.loop;

import static java.util.Objects.requireNonNull;

import dev.troupe.config.Durations;
import dev.troupe.config.Text;
import dev.troupe.state.AgentEvent;
import dev.troupe.state.AgentEvent.AgentBlocked;
import dev.troupe.state.AgentEvent.AgentEnded;
import dev.troupe.state.AgentEvent.AgentTold;
import dev.troupe.state.AgentEvent.AgentWarned;
import dev.troupe.state.AgentEvent.CommandFinished;
import dev.troupe.state.AgentEvent.ToolFinished;
import dev.troupe.state.Assignment;
import dev.troupe.state.TaskStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what an agent does next. The decision depends on its state alone, never on how it got there, so a restart
 * or a resume is just a decision with no new facts. {@link AgentState} lists the stages.
 */
public final class AgentMachine {
    static final int MOST_UNUSABLE_REPLIES = 5;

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
    private final Hearsay hearsay;
    private final Toolbox extraTools;

    public AgentMachine(AgentRules rules, Hearsay hearsay) {
        this.rules = rules;
        this.hearsay = hearsay;
        this.extraTools = Toolbox.of(Stream.concat(
                        Stream.ofNullable(rules.planning()).map(AgentRules.PlanTool::spec),
                        rules.externalTools().stream().map(AgentRules.ExternalTool::spec))
                .toList());
    }

    /** @param facts what the last effect came to */
    public Decision decide(AgentState before, List<AgentEvent> facts) {
        List<AgentEvent> events = new ArrayList<>(facts);
        AgentState state = before;
        for (AgentEvent fact : facts) {
            state = state.apply(fact);
        }
        while (events.isEmpty() || !(events.get(events.size() - 1) instanceof AgentBlocked)) {
            Move move = next(state);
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

    private Move next(AgentState state) {
        Room room = new Room(state, rules, hearsay);
        Assignment.Commands commands = state.assignment.commands();
        return switch (state.stage) {
            case RUN ->
                Move.start(new AgentEffect.RunCommand(
                        CommandFinished.Purpose.RUN, requireNonNull(commands.run()), room.commandBytes()));
            case TALK -> talk(state, room);
            case MUTE -> mute(state);
            case REPORTED -> reported(state, room);
            case CHECK -> check(state, room);
            case FAILED -> failed(state, requireNonNull(state.failure));
            case PASSED -> passed(state);
            case SPENT ->
                Move.outOf(state, "steps", Text.count(state.spending.limits().steps(), "step"));
            case STOPPED -> Move.fail(state, state.stopReason);
            case ENDED -> Move.REST;
        };
    }

    private Move talk(AgentState state, Room room) {
        if (state.head == AgentState.Head.ASKED || state.head == AgentState.Head.DELEGATED) {
            return Move.REST;
        }
        if (state.submitted) {
            boolean open = !state.calls.isEmpty() && state.calls.get(0).name().equals(Toolbox.SUBMIT_PLAN);
            return open
                    ? Move.note(ToolFinished.of(state.calls.get(0), "The plan is valid.", false))
                    : Move.end(state, TaskStatus.DONE, null, null);
        }
        if (state.spending.millisLeft() <= 0) {
            return Move.outOf(
                    state, "time", Durations.exact(state.spending.limits().millis()));
        }
        if (state.conduct.unusable() >= MOST_UNUSABLE_REPLIES) {
            return unusable(state);
        }
        if (state.repeats.count() >= Repeats.STOP_AT) {
            return Move.fail(
                    state, "It made the same call with the same result " + Repeats.STOP_AT + " times running.");
        }
        Toolbox tools = Toolbox.of(state.assignment.duty()).plus(extraTools);
        if (!state.calls.isEmpty()) {
            return new CallGates(state, rules, tools, room).next();
        }
        if (state.repeats.count() >= Repeats.WARN_AT && !state.repeats.warned()) {
            return Move.tell(
                    AgentTold.Reason.NUDGE,
                    Template.named("repeating").fill("count", state.repeats.count(), "limit", Repeats.STOP_AT));
        }
        return new ModelStep(state, tools, room, hearsay).next();
    }

    private static Move mute(AgentState state) {
        if (state.conduct.unusable() >= MOST_UNUSABLE_REPLIES) {
            return unusable(state);
        }
        String nudge = switch (state.conduct.stop()) {
            case CUT -> "reply-cut";
            case GARBLED -> "reply-garbled";
            case COMPLETE, REFUSED -> "reply-empty";
        };
        return Move.tell(AgentTold.Reason.NUDGE, Template.named(nudge).fill());
    }

    private static Move unusable(AgentState state) {
        return Move.fail(
                state, "It sent " + MOST_UNUSABLE_REPLIES + " replies running that were empty, malformed or cut off.");
    }

    private Move reported(AgentState state, Room room) {
        if (hearsay.latestMessageFor(state.id) > state.heard) {
            return Move.start(new AgentEffect.Listen());
        }
        if (!state.warned
                && !state.conduct.looked()
                && state.gauge.lacks(Toolbox.of(state.assignment.duty()).bytes())) {
            return Move.note(new AgentWarned(
                    Template.named("tools-dropped").fill("counted", Text.number(state.gauge.inputTokens()))));
        }
        if (state.hearsTrial) {
            return Move.end(state, TaskStatus.DONE, null, null);
        }
        if (state.assignment.duty() == Assignment.Duty.PLAN) {
            return !state.conduct.doubted()
                    ? Move.tell(
                            AgentTold.Reason.NUDGE,
                            Template.named("plan-missing").fill())
                    : Move.fail(state, "It submitted no plan. It said: " + Text.line(state.report, 400));
        }
        return state.conflicts.isEmpty() ? check(state, room) : Move.start(new AgentEffect.FindMarkers());
    }

    /** A message that came while the check ran is still read. */
    private Move passed(AgentState state) {
        return state.oriented && hearsay.latestMessageFor(state.id) > state.heard
                ? Move.start(new AgentEffect.Listen())
                : Doubts.settle(state);
    }

    private static Move check(AgentState state, Room room) {
        String check = state.assignment.commands().check();
        return check == null
                ? Doubts.settle(state)
                : Move.start(new AgentEffect.RunCommand(CommandFinished.Purpose.CHECK, check, room.commandBytes()));
    }

    private static Move failed(AgentState state, CommandFinished command) {
        if (!command.undone().isEmpty()) {
            return Move.fail(
                    state, "Its command changed files outside its scope: " + Text.some(command.undone(), 10) + ".");
        }
        if (AgentState.leavesChangeOut(command)) {
            return state.omissions > 1
                    ? Move.fail(state, "After a conflict, it left its own change out of " + command.output() + ".")
                    : Move.tell(
                            AgentTold.Reason.FAILURE,
                            Template.named("change-left-out").fill("output", command.output()));
        }
        String outcome = command.timedOut() ? "ran out of time (--command-time)" : "exited with " + command.exit();
        String name = command.purpose().name().toLowerCase(Locale.ROOT);
        if (state.assignment.brief() == null || command.purpose() == CommandFinished.Purpose.SETUP) {
            String output = command.output().strip();
            String last = output.isEmpty() ? "." : ": " + FailedOutput.lastLine(output);
            return Move.note(
                    new AgentEnded(TaskStatus.FAILED, null, "Its " + name + " command " + outcome + last, output));
        }
        String output =
                command.output().isBlank() ? "(no output)" : command.output().strip();
        return Move.tell(
                AgentTold.Reason.FAILURE, Template.named(name + "-failed").fill("outcome", outcome, "output", output));
    }
}
