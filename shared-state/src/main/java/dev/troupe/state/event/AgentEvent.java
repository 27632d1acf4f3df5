package dev.troupe.state.event;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.config.settings.Limits;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.LimitReached;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.model.Usage;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The events of one agent. An agent's state is built by applying its own events in order. The state is valid after
 * every single event, because a fork may cut the journal anywhere. In these events, {@code millis} is the time that
 * counts against the agent's limit.
 */
public sealed interface AgentEvent extends Event {
    /**
     * The agent starts a new attempt at a task, with an empty conversation.
     *
     * @param snapshot the files of its last attempt, if it goes on from them. With null it starts from its base.
     */
    @EventKind("agent.assigned")
    record AgentAssigned(Assignment assignment, @Nullable String snapshot) implements AgentEvent {
        public AgentAssigned(Assignment assignment) {
            this(assignment, null);
        }
    }

    /**
     * An agent that had ended continues the same conversation, with other files in its worktree.
     *
     * @param conflicts paths that are added to its scope, and from which it must remove the conflict markers
     * @param limits new limits, or null to continue within what is left of the old ones
     * @param assignment its assignment with a new check, which is run before the model is called; otherwise null
     */
    @EventKind("agent.reopened")
    record AgentReopened(
            String base,
            String snapshot,
            String message,
            List<String> conflicts,
            @Nullable Limits limits,
            @Nullable Assignment assignment)
            implements AgentEvent {
        public AgentReopened(
                String base, String snapshot, String message, List<String> conflicts, @Nullable Limits limits) {
            this(base, snapshot, message, conflicts, limits, null);
        }
    }

    /**
     * Text that the agent reads in its next turn.
     *
     * @param heard for notes and context, the seq up to which the journal was searched for this agent; otherwise 0
     * @param coverage if the text quotes a run's change, how much of it. Older journals do not say.
     */
    @EventKind("agent.told")
    record AgentTold(
            Reason reason,
            String text,
            long heard,
            @Nullable Coverage coverage) implements AgentEvent {
        public AgentTold(Reason reason, String text, long heard) {
            this(reason, text, heard, null);
        }

        public enum Coverage {
            /** The diff of every file. */
            DIFF,
            /** An example of every kind of changed line. */
            PATTERNS,
            /** Some kinds of changed line did not fit. */
            PART
        }

        public enum Reason {
            /** Memories, and the instructions for the agent's role and folders. */
            CONTEXT,
            NOTES,
            /** The files or the changes that are quoted after the brief. */
            FILES,
            /** A message from the user. */
            USER,
            /** A command or a check failed. */
            FAILURE,
            /** The agent's last reply could not be used, so it is asked for another. */
            NUDGE,
            /** The agent has run out of steps, and gets one more to write its report. */
            LAST_CALL
        }
    }

    /**
     * @param snapshot the commit that holds the agent's files now, if they changed
     * @param undone the changes that the command made outside the task's scope, which were undone
     * @param unrecorded the files that it edited and that git no longer tracks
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
            List<String> undone,
            List<String> unrecorded)
            implements AgentEvent {
        public CommandFinished {
            unrecorded = requireNonNullElse(unrecorded, List.of());
        }

        public CommandFinished(
                Purpose purpose,
                String command,
                int exit,
                boolean timedOut,
                String output,
                long millis,
                @Nullable String snapshot,
                List<String> changed,
                List<String> undone) {
            this(purpose, command, exit, timedOut, output, millis, snapshot, changed, undone, List.of());
        }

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

    /**
     * @param maxInputTokens what the call counts against the run's budget if it is cut off and reports no usage
     * @param maxInputUsd the most that those tokens cost, or 0 if the price is unknown
     */
    @EventKind("model.requested")
    record ModelRequested(int step, long estimatedTokens, boolean summary, long maxInputTokens, double maxInputUsd)
            implements AgentEvent {}

    @EventKind("model.replied")
    record ModelReplied(Reply reply, long millis) implements AgentEvent {}

    /**
     * @param window after a context overflow, the size that the model's window is now assumed to have; otherwise 0
     * @param stated whether the provider named that size, in which case it holds for other agents too
     * @param billed whether the reply had begun, so that the provider bills its input
     * @param staleReasoning whether the provider refused the reasoning of earlier replies, which is left out from now on
     * @param usage what the provider reported for the call, or null if it reported nothing
     */
    @EventKind("model.failed")
    record ModelFailed(
            String model,
            String message,
            long millis,
            long window,
            boolean stated,
            boolean fatal,
            boolean billed,
            boolean staleReasoning,
            @Nullable Usage usage)
            implements AgentEvent {
        public Usage spent() {
            return usage == null ? Usage.NONE : usage;
        }
    }

    /** A fault of the model server that the user should know of. The agent is not told. */
    @EventKind("agent.warned")
    record AgentWarned(String text) implements AgentEvent {}

    /** The tool results at these positions in the history are each replaced by one line, to save context. */
    @EventKind("context.masked")
    record ContextMasked(List<Integer> turns, String memory) implements AgentEvent {}

    /** The turns before {@code keptFrom} are replaced by a summary. */
    @EventKind("context.summarised")
    record ContextSummarised(int keptFrom, String summary, String memory, String model, Usage usage, long millis)
            implements AgentEvent {}

    /** This is journalled before a tool call that must never run twice. */
    @EventKind("tool.started")
    record ToolStarted(String call, String tool, JsonNode arguments) implements AgentEvent {}

    /**
     * @param snapshot the commit that holds the agent's files now, if they changed
     * @param seen the file that the call read or wrote
     * @param unrecorded the files that it wrote and that git ignores or no longer tracks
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
            @Nullable Seen seen,
            List<String> unrecorded)
            implements AgentEvent {
        public ToolFinished {
            unrecorded = requireNonNullElse(unrecorded, List.of());
        }

        public ToolFinished(
                String call,
                String tool,
                String text,
                boolean error,
                long millis,
                @Nullable String snapshot,
                List<String> changed,
                @Nullable Seen seen) {
            this(call, tool, text, error, millis, snapshot, changed, seen, List.of());
        }

        /**
         * The SHA-256 of a file before and after a call. A hash is null if the file did not exist.
         *
         * @param part the lines that a read showed, if it did not show the whole file unaltered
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

    /** @param items the parts of a plan that are to be approved, which {@code command} lists as text. Null for one command. */
    @EventKind("approval.requested")
    record ApprovalRequested(
            String id, String command, String why, @Nullable List<Item> items) implements AgentEvent {
        public ApprovalRequested(String id, String command, String why) {
            this(id, command, why, null);
        }

        /** @param label what the text is, such as {@code setup} or {@code check of api} */
        public record Item(String label, String text, boolean command) {
            public Item(String label, String text) {
                this(label, text, false);
            }

            public String line() {
                return label + ": " + text;
            }
        }

        /** Returns what is to be approved, with a label before each part of a plan. */
        public String labelled() {
            return items == null || items.isEmpty()
                    ? command
                    : String.join("\n", items.stream().map(Item::line).toList());
        }
    }

    @EventKind("approval.answered")
    record ApprovalAnswered(String id, boolean granted) implements AgentEvent {}

    /** The agent waits while its children work on {@code snapshot}. */
    @EventKind("delegation.asked")
    record DelegationAsked(String snapshot, List<Child> children) implements AgentEvent {
        public record Child(String id, String call, String prompt, Limits limits) {}
    }

    /** The result of {@code call}: one child's report, or the reason why there is none, and what the child spent. */
    @EventKind("delegation.answered")
    record DelegationAnswered(String call, String text, boolean error, Usage usage, long millis)
            implements AgentEvent {}

    /**
     * The agent cannot continue until the run is resumed.
     *
     * @param everyone whether the cause blocks all other agents too
     * @param limit the limit of the run that is the cause, or null
     */
    @EventKind("agent.blocked")
    record AgentBlocked(
            String reason, boolean everyone, @Nullable LimitReached limit) implements AgentEvent {
        /** The reason ends with this text if the agent has to call a model and none is set. */
        public static final String NEEDS_MODEL = " needs a model, and none is set. Name one with --model PROVIDER/ID.";

        public AgentBlocked(String reason, boolean everyone) {
            this(reason, everyone, null);
        }
    }

    /**
     * A way in which the reviewer thinks that the run's change departs from its goal.
     *
     * @param line null if the finding is about the file as a whole
     */
    @EventKind("finding.added")
    record FindingAdded(String path, @Nullable Integer line, String text) implements AgentEvent {
        public String place() {
            return line == null ? path : path + ":" + line;
        }
    }

    /** A replay on the solved shards has proved this command. */
    @EventKind("command.learnt")
    record CommandLearnt(String command) implements AgentEvent {}

    /**
     * The planner's valid plan.
     *
     * @param discards whether it said {@code keep_changes: false} outright
     */
    @EventKind("plan.submitted")
    record PlanSubmitted(Plan plan, boolean discards) implements AgentEvent {
        public PlanSubmitted(Plan plan) {
            this(plan, false);
        }
    }

    /**
     * @param limit {@code steps}, {@code time}, {@code tokens} or {@code cost}, if that limit ended the agent
     * @param report the agent's final report. For a task that needed no model, it is the command's output.
     */
    @EventKind("agent.ended")
    record AgentEnded(
            TaskStatus status,
            @Nullable String limit,
            @Nullable String reason,
            String report) implements AgentEvent {
        /**
         * The reason starts with this text if the agent called {@code give_up}. The report then holds its whole
         * explanation.
         */
        public static final String GAVE_UP = "It gave up: ";

        /** The reason starts with this text if the task's check names a program that is not installed. */
        public static final String MISSING_PROGRAM = "Its check needs a program that was not found: ";

        /** Whether it failed for want of a program or of a working setup, which no model can mend. */
        public boolean lacksTools() {
            return reason != null && (reason.startsWith(MISSING_PROGRAM) || reason.startsWith("Its setup command "));
        }

        public boolean gaveUp() {
            return reason != null && reason.startsWith(GAVE_UP);
        }
    }
}
