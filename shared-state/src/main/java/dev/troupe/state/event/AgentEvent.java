package dev.troupe.state.event;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.config.settings.Limits;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.model.Usage;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What happens to one agent. An agent's state is the fold of its own events, and is whole after each single one,
 * because a fork may cut the journal anywhere. {@code millis} is the time that counts against its limit.
 */
public sealed interface AgentEvent extends Event {
    /** An attempt at a task starts from nothing. */
    @EventKind("agent.assigned")
    record AgentAssigned(Assignment assignment) implements AgentEvent {}

    /**
     * An agent that had ended goes on in the same conversation, with other files.
     *
     * @param conflicts paths that join its scope, and must lose their conflict markers
     * @param limits fresh limits, or null to go on within what is left
     */
    @EventKind("agent.reopened")
    record AgentReopened(
            String base,
            String snapshot,
            String message,
            List<String> conflicts,
            @Nullable Limits limits) implements AgentEvent {}

    /**
     * Text that the agent reads in its next turn.
     *
     * @param heard for notes and context, the last note that has now been considered; else 0
     */
    @EventKind("agent.told")
    record AgentTold(Reason reason, String text, long heard) implements AgentEvent {
        public enum Reason {
            /** What is remembered, and the instructions for its role and folders. */
            CONTEXT,
            NOTES,
            /** A message from the user. */
            USER,
            /** A command or a check failed. */
            FAILURE,
            /** Its reply was of no use. */
            NUDGE,
            /** It is out of steps, and has one more for its report. */
            LAST_CALL
        }
    }

    /**
     * @param snapshot the commit that holds its files now, if they changed
     * @param undone what the command changed out of scope
     */
    @EventKind("command.finished")
    record CommandFinished(
            Purpose purpose,
            String command,
            int exit,
            boolean timedOut,
            String output,
            long millis,
            @Nullable String snapshot,
            List<String> changed,
            List<String> undone)
            implements AgentEvent {
        public enum Purpose {
            SETUP,
            RUN,
            CHECK,
            /** Troupe's own search for conflict markers. */
            MARKERS
        }

        public boolean passed() {
            return exit == 0 && !timedOut;
        }
    }

    /** A resume has given an agent that is under way other limits. What it has used still counts. */
    @EventKind("agent.limited")
    record AgentLimited(Limits limits) implements AgentEvent {}

    @EventKind("model.requested")
    record ModelRequested(int step, long estimatedTokens, boolean summary) implements AgentEvent {}

    @EventKind("model.replied")
    record ModelReplied(Reply reply, long millis) implements AgentEvent {}

    /**
     * @param window after an overflow, the size that the model's window is now taken to have; else 0
     * @param stated whether the provider named that size, so that it holds for other agents too
     */
    @EventKind("model.failed")
    record ModelFailed(String model, String message, long millis, long window, boolean stated, boolean fatal)
            implements AgentEvent {}

    /** A fault of the model server that the user should know of. The agent is not told. */
    @EventKind("agent.warned")
    record AgentWarned(String text) implements AgentEvent {}

    /** The results at these places in the history are replaced by a line each. */
    @EventKind("context.masked")
    record ContextMasked(List<Integer> turns, String memory) implements AgentEvent {}

    /** The turns before {@code keptFrom} are replaced by a summary. */
    @EventKind("context.summarised")
    record ContextSummarised(int keptFrom, String summary, String memory, String model, Usage usage, long millis)
            implements AgentEvent {}

    /** Written before a call that must never run twice. */
    @EventKind("tool.started")
    record ToolStarted(String call, String tool, JsonNode arguments) implements AgentEvent {}

    /**
     * @param snapshot the commit that holds its files now, if they changed
     * @param seen the file that it read or wrote
     */
    @EventKind("tool.finished")
    record ToolFinished(
            String call,
            String tool,
            String text,
            boolean error,
            long millis,
            @Nullable String snapshot,
            List<String> changed,
            @Nullable Seen seen)
            implements AgentEvent {
        /**
         * The SHA-256 of a file before and after a call, or null where there was no file.
         *
         * @param part what a read showed, if not all of the file as it is
         */
        public record Seen(
                String path,
                @Nullable String before,
                @Nullable String after,
                @Nullable Part part) {}

        /**
         * Lines {@code first} to {@code last} of {@code total}.
         *
         * @param cut whether one of them was too long to show
         * @param redacted whether one of them held a secret
         */
        public record Part(long first, long last, long total, boolean cut, boolean redacted) {
            public boolean isWhole() {
                return first == 1 && last == total && !cut && !redacted;
            }

            public Part withRedaction() {
                return new Part(first, last, total, cut, true);
            }
        }

        public static ToolFinished of(ToolCall call, String text, boolean error) {
            return new ToolFinished(call.id(), call.name(), text, error, 0, null, List.of(), null);
        }
    }

    /** @param files the git blob id of each file that it is about, by path */
    @EventKind("note.added")
    record NoteAdded(String text, Map<String, String> files, boolean remember) implements AgentEvent {}

    @EventKind("approval.requested")
    record ApprovalRequested(String id, String command, String why) implements AgentEvent {}

    @EventKind("approval.answered")
    record ApprovalAnswered(String id, boolean granted) implements AgentEvent {}

    /** The agent waits while its children work on {@code snapshot}. */
    @EventKind("delegation.asked")
    record DelegationAsked(String snapshot, List<Child> children) implements AgentEvent {
        public record Child(String id, String call, String prompt, Limits limits) {}
    }

    /** One child's report, or why there is none, and what it spent. It is the result of {@code call}. */
    @EventKind("delegation.answered")
    record DelegationAnswered(String call, String text, boolean error, Usage usage, long millis)
            implements AgentEvent {}

    /**
     * The agent cannot go on until the run is resumed.
     *
     * @param everyone whether no other agent can either
     */
    @EventKind("agent.blocked")
    record AgentBlocked(String reason, boolean everyone) implements AgentEvent {}

    /** The planner's valid plan. */
    @EventKind("plan.submitted")
    record PlanSubmitted(Plan plan) implements AgentEvent {}

    /**
     * @param limit {@code steps}, {@code time}, {@code tokens} or {@code cost}, if that ended it
     * @param report its last words. A task that needed no model has its command's output here.
     */
    @EventKind("agent.ended")
    record AgentEnded(
            TaskStatus status,
            @Nullable String limit,
            @Nullable String reason,
            String report) implements AgentEvent {
        /** How the reason starts if the agent called {@code give_up}. The report is then its whole explanation. */
        public static final String GAVE_UP = "It gave up: ";

        public boolean gaveUp() {
            return reason != null && reason.startsWith(GAVE_UP);
        }
    }
}
