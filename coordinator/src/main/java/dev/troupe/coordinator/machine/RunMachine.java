package dev.troupe.coordinator.machine;

import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.config.models.ModelCatalogue;
import dev.troupe.config.settings.Settings;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.RunEvent.ChatClosed;
import dev.troupe.state.event.RunEvent.ChatSaid;
import dev.troupe.state.event.RunEvent.RunEnded;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.journal.Inbox;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a run does next, from its state alone. A resume is a decision like any other.
 *
 * <pre>
 * plan -> approve -> make the branch -> run tasks and land them -> replan -> answer -> verify -> repair -> end
 * </pre>
 */
public final class RunMachine {
    /**
     * Journal the events and decide again. The jobs count only when there are no events, so every effect follows the
     * record of its cause.
     */
    public record Decision(List<EventDraft> events, List<Job> jobs) {}

    private static final Pattern WAITING = Pattern.compile("[\\d,]+ requests? waits? for approval\\.$");

    private final RunRules rules;

    public RunMachine(RunRules rules) {
        this.rules = rules;
    }

    public Decision decide(RunState state, List<RunInput> inputs) {
        DecisionContext now = new DecisionContext(state, rules);
        inputs.forEach(input -> take(now, input));
        // The agent may finish just before its cancellation reaches the journal, so nothing more is decided until the
        // cancellation is committed.
        if (now.events().stream().anyMatch(draft -> draft.event() instanceof AgentEnded)) {
            return new Decision(now.events(), List.of());
        }
        int before;
        do {
            before = now.events().size();
            now.jobs().clear();
            if (now.state().ended() == null && haltOf(now.state()).isEmpty()) {
                advance(now);
            }
        } while (now.events().size() > before);
        return new Decision(now.events(), now.events().isEmpty() ? now.jobs() : List.of());
    }

    /** Turns messages into events for a run that no process is driving. */
    public static List<EventDraft> steerAtRest(RunState state, List<Inbox.Message> messages) {
        DecisionContext now = new DecisionContext(
                state,
                new RunRules(
                        Settings.defaults(),
                        false,
                        false,
                        Map.of(),
                        null,
                        model -> ModelCatalogue.builtIn().info(model),
                        model -> {},
                        List.of()));
        messages.forEach(message -> SteeringStep.take(now, message));
        // A cancel that came as the run ended must not change how it ended.
        if (now.state().isCancelled()
                && !state.isCancelled()
                && !state.status(false).isFinal()) {
            now.emit(null, haltOf(now.state()).orElseThrow());
        }
        return now.events();
    }

    /** Returns the run's end if it must stop at once, without waiting for its agents. */
    public static Optional<RunEnded> haltOf(RunState state) {
        if (state.isCancelled()) {
            return Optional.of(new RunEnded(RunStatus.CANCELLED, "The user cancelled it.", false));
        }
        return state.agents().halt().map(block -> new RunEnded(RunStatus.PAUSED, block.reason(), false, block.limit()));
    }

    private static void take(DecisionContext now, RunInput input) {
        if (input instanceof RunInput.Facts facts) {
            facts.drafts().forEach(draft -> now.emit(draft.agent(), draft.event()));
        } else if (input instanceof RunInput.Answer answer) {
            ApprovalStep.answer(now, answer.approval(), answer.granted());
        } else if (input instanceof RunInput.Steer steer) {
            SteeringStep.take(now, steer.message());
        } else if (input instanceof RunInput.Lost lost) {
            if (now.state().agents().get(lost.agent()).ended() == null) {
                String reason =
                        "It crashed " + (AgentActor.MAX_RESTARTS + 1) + " times: " + Text.line(lost.cause(), 600);
                now.emit(lost.agent(), new AgentEnded(TaskStatus.FAILED, null, reason, ""));
            }
        } else if (input instanceof RunInput.Say say) {
            now.emit(null, new ChatSaid(say.text(), say.fresh()));
        } else {
            now.emit(null, new ChatClosed());
        }
    }

    private static void advance(DecisionContext now) {
        int before = now.events().size();
        ApprovalStep.advance(now);
        new ReviewStep(now).stopIfUseless();
        if (new PlanningStep(now).isSettled() && new LandingQueue(now).isOpen()) {
            new Scheduler(now).advance();
            new LandingQueue(now).advance();
            if (now.events().size() == before && isIdle(now.state())) {
                new CompletionStep(now).advance();
            }
        }
        if (now.events().size() == before
                && now.jobs().isEmpty()
                && !awaitsUser(now.state())
                && !ShardGate.pause(now)) {
            now.emit(null, pauseOf(now.state()));
        }
    }

    private static boolean isIdle(RunState state) {
        boolean moving = Stream.of(
                        TaskState.Phase.WORKING,
                        TaskState.Phase.QUEUED,
                        TaskState.Phase.STAGED,
                        TaskState.Phase.RETURNED)
                .anyMatch(phase -> !state.tasks().in(phase).isEmpty());
        return state.start().mode() == RunStarted.Mode.CHAT
                ? !moving && state.chatClosed()
                : !moving && state.tasks().in(TaskState.Phase.PENDING).isEmpty();
    }

    /** Whether a chat is ready for its next turn. */
    public static boolean awaitsUser(RunState state) {
        TaskState chat = state.tasks().find(AgentIds.CHAT);
        return chat != null
                && state.ended() == null
                && !state.chatClosed()
                && state.said() == null
                && state.integration().synced()
                && chat.status() != TaskStatus.RUNNING;
    }

    /** Returns the reason for a run's end. Requests can be answered while it is paused, so their count is made afresh. */
    public static @Nullable String reasonNow(RunState state, RunEnded end) {
        return end.status() != RunStatus.PAUSED || end.reason() == null
                ? end.reason()
                : WAITING.matcher(end.reason())
                        .replaceFirst(describeWaiting(state.approvals().size()));
    }

    private static String describeWaiting(int requests) {
        return requests == 0
                ? "Every request for approval has been answered."
                : Text.count(requests, "request") + (requests == 1 ? " waits" : " wait") + " for approval.";
    }

    /** Returns the end of a run that can do nothing, because its agents are blocked or wait for approval. */
    private static RunEnded pauseOf(RunState state) {
        Optional<AgentBlocked> block =
                state.agents().blocked().values().stream().findFirst();
        List<String> reasons = new ArrayList<>();
        block.ifPresent(first -> reasons.add(first.reason()));
        int waiting = state.approvals().size();
        if (waiting > 0) {
            reasons.add(describeWaiting(waiting));
        }
        if (reasons.isEmpty()) {
            throw new IllegalStateException("the run can do nothing, and nothing holds it up");
        }
        return new RunEnded(
                RunStatus.PAUSED,
                String.join(" ", reasons),
                false,
                block.map(AgentBlocked::limit).orElse(null));
    }
}
