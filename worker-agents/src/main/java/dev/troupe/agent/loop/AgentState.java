package dev.troupe.agent.loop;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.agent.context.Conversation;
import dev.troupe.agent.context.FileReadLog;
import dev.troupe.agent.context.RelevanceFilter;
import dev.troupe.agent.context.TokenEstimator;
import dev.troupe.agent.context.WorkingMemory;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.ToolCall;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.pcollections.OrderedPSet;

/**
 * One attempt of one agent, as the fold of its events. It is immutable: {@link #apply} changes only the copy that it
 * returns.
 *
 * <pre>
 * RUN      -> CHECK, FAILED           the task's command ran
 * TALK     -> TALK                    a reply with calls, and their results
 * TALK     -> REPORTED                a reply with no call
 * TALK     -> MUTE -> TALK            a reply of no use, and the nudge
 * TALK     -> SPENT, STOPPED          its last call answered; it gave up or was refused
 * REPORTED -> CHECK, FAILED           conflict markers were looked for
 * CHECK    -> PASSED, FAILED
 * REPORTED, PASSED -> TALK            its report was doubted, or the user's message came meanwhile
 * FAILED   -> TALK                    the failure went to the model
 * any      -> ENDED -> TALK           it ended, and was reopened
 * </pre>
 */
public final class AgentState {
    /** The exit code of a search for markers that found none, but missed the agent's own side of a conflict. */
    public static final int CHANGE_LEFT_OUT = 2;

    enum Stage {
        RUN,
        TALK,
        MUTE,
        REPORTED,
        CHECK,
        FAILED,
        PASSED,
        SPENT,
        STOPPED,
        ENDED
    }

    /** Where the call at the head of the queue stands. */
    enum Head {
        NEW,
        ASKED,
        GRANTED,
        DENIED,
        STARTED,
        DELEGATED
    }

    final String id;
    Assignment assignment;
    final int attempt;
    /** Of its duty's tools and the system prompt. */
    private final int prefixBytes;

    String base;
    String snapshot;
    /** Its own work before its last conflict. */
    String beforeConflict;

    OrderedPSet<String> conflicts = OrderedPSet.empty();
    /** How often it has reported without its own side of the last conflict. */
    int omissions;

    Stage stage;
    Conversation conversation;
    WorkingMemory memory = WorkingMemory.EMPTY;
    FileReadLog readings = FileReadLog.NONE;
    AgentUsage spending;
    TokenEstimator estimator = TokenEstimator.UNREAD;
    RequestAdjustments adjustments = RequestAdjustments.NONE;
    LoopDetector loopDetector = LoopDetector.NONE;
    /** The calls of the last reply that have no result yet. */
    List<ToolCall> calls = List.of();

    Head head = Head.NEW;
    ProtocolCompliance compliance = ProtocolCompliance.CLEAN;
    int children;
    /** Children that have not answered yet. */
    int delegated;

    boolean oriented;
    boolean listened;

    /** Whether files were quoted after its brief. */
    boolean shownFiles;

    /** Whether its last reply made several calls. */
    boolean batched;

    /** Whether a call of its last reply has failed. */
    boolean failedInReply;
    /** Its files before they were last replaced, until it has been told what differs. */
    @Nullable
    String movedFrom;

    long heard;
    long window;
    boolean warned;
    boolean lastCall;
    boolean submitted;
    /** Whether it is a planner that hears of its plan's trial, so that a reply keeps the plan. */
    boolean hearsTrial;
    /** Whether its task's command failed, and it has changed no file since. */
    boolean runUnmended;

    String report = "";
    String stopReason = "";

    @Nullable
    CommandFinished failure;

    private AgentState(String id, Assignment assignment, int attempt, int prefixBytes) {
        this.prefixBytes = prefixBytes;
        this.id = id;
        this.assignment = assignment;
        this.attempt = attempt;
        base = assignment.base();
        snapshot = base;
        beforeConflict = base;
        stage = assignment.commands().run() == null ? Stage.TALK : Stage.RUN;
        conversation = Conversation.startingWith(assignment.brief());
        spending = AgentUsage.within(assignment.limits());
    }

    private AgentState copy() {
        AgentState next = new AgentState(id, assignment, attempt, prefixBytes);
        next.base = base;
        next.snapshot = snapshot;
        next.beforeConflict = beforeConflict;
        next.conflicts = conflicts;
        next.omissions = omissions;
        next.stage = stage;
        next.conversation = conversation;
        next.memory = memory;
        next.readings = readings;
        next.spending = spending;
        next.estimator = estimator;
        next.adjustments = adjustments;
        next.loopDetector = loopDetector;
        next.calls = calls;
        next.head = head;
        next.compliance = compliance;
        next.children = children;
        next.delegated = delegated;
        next.listened = listened;
        next.shownFiles = shownFiles;
        next.batched = batched;
        next.failedInReply = failedInReply;
        next.movedFrom = movedFrom;
        next.oriented = oriented;
        next.heard = heard;
        next.window = window;
        next.warned = warned;
        next.lastCall = lastCall;
        next.submitted = submitted;
        next.hearsTrial = hearsTrial;
        next.runUnmended = runUnmended;
        next.report = report;
        next.stopReason = stopReason;
        next.failure = failure;
        return next;
    }

    /** Folds the entries of one agent, of which the first is its assignment. */
    public static AgentState replay(String id, List<JournalEntry> entries) {
        AgentState state = null;
        for (JournalEntry entry : entries) {
            if (entry.event() instanceof AgentAssigned assigned) {
                Assignment assignment = assigned.assignment();
                int prefixBytes = Toolbox.of(assignment).bytes() + Conversation.bytesOf(assignment.system());
                state = new AgentState(id, assignment, state == null ? 1 : state.attempt + 1, prefixBytes);
                state.snapshot = requireNonNullElse(assigned.snapshot(), state.base);
            } else if (state != null && entry.event() instanceof AgentEvent event) {
                state = state.apply(event);
            }
        }
        return requireNonNull(state, id + " has no assignment");
    }

    public AgentState apply(AgentEvent event) {
        AgentState next = copy();
        new AgentTransition(next).apply(event);
        return next;
    }

    static boolean leavesChangeOut(CommandFinished command) {
        return command.purpose() == CommandFinished.Purpose.MARKERS && command.exit() == CHANGE_LEFT_OUT;
    }

    /** Of the next request. Tools beyond its duty's are left out: the provider's first count takes them in. */
    long requestBytes() {
        return prefixBytes + conversation.bytes();
    }

    public String id() {
        return id;
    }

    public Assignment assignment() {
        return assignment;
    }

    public int attempt() {
        return attempt;
    }

    public String base() {
        return base;
    }

    public String snapshot() {
        return snapshot;
    }

    public @Nullable String movedFrom() {
        return movedFrom;
    }

    public String beforeConflict() {
        return beforeConflict;
    }

    public Set<String> conflicts() {
        return conflicts;
    }

    public WorkingMemory memory() {
        return memory;
    }

    public RelevanceFilter relevance() {
        return new RelevanceFilter(
                assignment.topic(),
                assignment.role(),
                assignment.bounds(),
                memory.changed(),
                memory.seen().keySet());
    }

    public FileReadLog readings() {
        return readings;
    }

    /** Returns the output of its last command if that failed, or "". */
    public String failureOutput() {
        return failure == null ? "" : failure.output();
    }

    public boolean isBatched() {
        return batched;
    }

    public boolean isReadOnly() {
        return !assignment.mayEdit();
    }

    /** The last note that it has considered. */
    public long heard() {
        return heard;
    }

    /** Whether it waits for its delegates. */
    public boolean isDelegating() {
        return stage != Stage.ENDED && head == Head.DELEGATED;
    }

    public boolean awaitsApproval() {
        return stage != Stage.ENDED && head == Head.ASKED;
    }
}
