package dev.troupe.agent.loop;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.agent.context.Conversation;
import dev.troupe.agent.context.FileReadLog;
import dev.troupe.agent.context.RelevanceFilter;
import dev.troupe.agent.context.TokenEstimator;
import dev.troupe.agent.context.WorkingMemory;
import dev.troupe.agent.model.Turn;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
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
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.model.Usage;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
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
    private FileReadLog readings = FileReadLog.NONE;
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
    private boolean batched;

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
            } else if (state != null && entry.event() instanceof AgentEvent event) {
                state = state.apply(event);
            }
        }
        return requireNonNull(state, id + " has no assignment");
    }

    public AgentState apply(AgentEvent event) {
        AgentState next = copy();
        next.memory = memory.apply(event);
        next.readings = readings.apply(event);
        next.applyTalk(event);
        next.applyCall(event);
        next.applyTask(event);
        next.adjustments = adjustments.apply(event);
        return next;
    }

    private void applyTalk(AgentEvent event) {
        if (event instanceof AgentTold told) {
            hear(told);
        } else if (event instanceof ModelReplied replied) {
            take(replied.reply());
            spending = spending.plus(1, replied.millis(), replied.reply().usage());
        } else if (event instanceof ModelFailed failed) {
            spending = spending.plus(0, failed.millis(), failed.spent());
            window = failed.window() > 0 ? failed.window() : window;
            if (failed.staleReasoning()) {
                conversation = conversation.withoutThinking();
                estimator = estimator.rewritten();
            }
            if (failed.fatal() && !adjustments.mayBeCausedByCap(failed)) {
                stop("The provider rejected its request: " + failed.message());
            }
        } else if (event instanceof ContextMasked masked) {
            conversation = conversation.masked(masked.turns(), masked.memory());
            estimator = estimator.rewritten();
        } else if (event instanceof ContextSummarised summary) {
            conversation = conversation.summarised(summary.keptFrom(), summary.summary(), summary.memory());
            spending = spending.plus(0, summary.millis(), summary.usage());
            estimator = estimator.rewritten();
        } else if (event instanceof AgentWarned) {
            warned = true;
        }
    }

    private void applyCall(AgentEvent event) {
        if (event instanceof ToolFinished tool) {
            ToolCall call = answer(tool.call(), tool.text(), tool.error());
            snapshot = requireNonNullElse(tool.snapshot(), snapshot);
            runUnmended &= tool.snapshot() == null;
            spending = spending.plus(0, tool.millis(), Usage.NONE);
            head = Head.NEW;
            String reason = Toolbox.builtIn(tool.tool())
                    .map(called -> called.reasonToGiveUp(call))
                    .orElse(null);
            if (reason != null && !tool.error()) {
                report = reason;
                stop(AgentEnded.GAVE_UP + Text.line(report, 400));
            }
        } else if (event instanceof ToolStarted) {
            head = Head.STARTED;
        } else if (event instanceof ApprovalRequested) {
            head = Head.ASKED;
        } else if (event instanceof ApprovalAnswered answer) {
            head = answer.granted() ? Head.GRANTED : Head.DENIED;
        } else if (event instanceof DelegationAsked asked) {
            head = Head.DELEGATED;
            children += asked.children().size();
            delegated = asked.children().size();
        } else if (event instanceof DelegationAnswered answer) {
            answer(answer.call(), answer.text(), answer.error());
            spending = spending.plus(0, answer.millis(), answer.usage());
            head = --delegated == 0 ? Head.NEW : Head.DELEGATED;
        } else if (event instanceof PlanSubmitted || event instanceof AgentEvent.CommandLearnt) {
            submitted = true;
        }
    }

    private void applyTask(AgentEvent event) {
        if (event instanceof CommandFinished command) {
            snapshot = requireNonNullElse(command.snapshot(), snapshot);
            report = command.purpose() == CommandFinished.Purpose.RUN ? command.output() : report;
            failure = command.passed() && command.undone().isEmpty() ? null : command;
            omissions += leavesChangeOut(command) ? 1 : 0;
            runUnmended |= command.purpose() == CommandFinished.Purpose.RUN && failure != null;
            Stage onward = command.purpose() == CommandFinished.Purpose.CHECK ? Stage.PASSED : Stage.CHECK;
            stage = failure == null ? onward : Stage.FAILED;
        } else if (event instanceof AgentReopened reopened) {
            reopen(reopened);
        } else if (event instanceof AgentLimited limited) {
            spending = new AgentUsage(
                    limited.limits(), spending.steps(), spending.millis(), spending.tokens(), spending.dollars());
        } else if (event instanceof AgentEnded) {
            stage = Stage.ENDED;
        }
    }

    static boolean leavesChangeOut(CommandFinished command) {
        return command.purpose() == CommandFinished.Purpose.MARKERS && command.exit() == CHANGE_LEFT_OUT;
    }

    private void hear(AgentTold told) {
        conversation = conversation.told(told.text());
        heard = Math.max(heard, told.heard());
        oriented |= told.reason() == AgentTold.Reason.CONTEXT;
        shownFiles |= told.reason() == AgentTold.Reason.FILES;
        listened |= told.reason() == AgentTold.Reason.CONTEXT || told.reason() == AgentTold.Reason.NOTES;
        movedFrom = told.reason() == AgentTold.Reason.NOTES ? null : movedFrom;
        lastCall |= told.reason() == AgentTold.Reason.LAST_CALL;
        if (told.reason() == AgentTold.Reason.NUDGE) {
            compliance = stage == Stage.REPORTED || stage == Stage.PASSED ? compliance.questioned() : compliance;
            loopDetector = loopDetector.withWarning(loopDetector.count() >= LoopDetector.WARN_AT);
        }
        report = stage == Stage.FAILED && spending.steps() == 0 ? "" : report;
        stage = Stage.TALK;
    }

    private void take(Reply reply) {
        long requestBytes = requestBytes();
        Conversation.Item item = Conversation.Item.of(new Turn.Assistant(reply, false), null);
        conversation = conversation.plus(item);
        estimator = new TokenEstimator(
                reply.usage().inputTokens(), reply.usage().outputTokens(), requestBytes, item.bytes(), true);
        calls = reply.calls();
        batched = calls.size() > 1;
        failedInReply = false;
        head = Head.NEW;
        listened = false;
        compliance = compliance.after(reply);
        report = reply.text().isBlank() || reply.stop() == Reply.Stop.GARBLED
                ? report
                : reply.text().strip();
        if (reply.stop() == Reply.Stop.REFUSED) {
            stop("The model declined. This is a refusal by " + reply.model()
                    + " or its content filter, and no fault of the task. Try another model, or other wording. It said: "
                    + Text.line(reply.text(), 400));
        } else if (lastCall) {
            stage = Stage.SPENT;
        } else if (calls.isEmpty()) {
            stage = compliance.unusable() > 0 ? Stage.MUTE : Stage.REPORTED;
        }
    }

    private ToolCall answer(String callId, String text, boolean error) {
        ToolCall call = calls.stream()
                .filter(open -> open.id().equals(callId))
                .findFirst()
                .orElseThrow();
        List<ToolCall> rest = new ArrayList<>(calls);
        rest.remove(call);
        calls = rest;
        failedInReply |= error;
        conversation = conversation.plus(Conversation.Item.of(new Turn.Result(callId, text, error), call));
        compliance = error ? compliance : compliance.havingLooked();
        loopDetector = loopDetector.after(call, text, calls.isEmpty());
        return call;
    }

    private void stop(String reason) {
        stage = Stage.STOPPED;
        stopReason = reason;
    }

    private void reopen(AgentReopened reopened) {
        // An agent that was ended from outside can have left calls open.
        calls.forEach(call -> answer(call.id(), "Not run: your work had ended.", true));
        head = Head.NEW;
        beforeConflict = reopened.conflicts().isEmpty() ? beforeConflict : snapshot;
        // Work that is sent back comes with that list. A chat's next turn and a replan do not.
        movedFrom = reopened.limits() == null || snapshot.equals(reopened.snapshot()) ? null : snapshot;
        base = reopened.base();
        snapshot = reopened.snapshot();
        omissions = 0;
        conflicts = conflicts.plusAll(reopened.conflicts());
        conversation = conversation.told(reopened.message());
        spending = reopened.limits() == null ? spending : AgentUsage.within(reopened.limits());
        stage = Stage.TALK;
        loopDetector = LoopDetector.NONE;
        compliance = compliance.forgiven();
        lastCall = false;
        hearsTrial = submitted && reopened.limits() == null;
        submitted = false;
        if (reopened.assignment() == null) {
            report = "";
        } else {
            // Only its check is new, so its work and its report are judged again before the model is called.
            assignment = reopened.assignment();
            stage = Stage.REPORTED;
        }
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
