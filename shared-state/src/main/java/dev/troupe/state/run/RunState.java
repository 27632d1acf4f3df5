package dev.troupe.state.run;

import dev.troupe.config.settings.Settings;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.AnswerCited;
import dev.troupe.state.event.RunEvent.ChatSaid;
import dev.troupe.state.event.RunEvent.RunEnded;
import dev.troupe.state.event.RunEvent.RunFollows;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.support.text.UserError;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePSet;
import org.pcollections.OrderedPSet;
import org.pcollections.PSet;

/** A whole run. It is immutable: {@link #apply} changes only the copy that it returns, through {@link RunTransition}. */
public final class RunState {
    RunStarted start;
    private final long startedAt;
    String id;
    Map<String, Settings.Value> options;
    boolean planOnly;
    long seq;
    long time;
    long activeMillis;
    PlanningState planning;
    TaskTable tasks = TaskTable.NONE;
    AgentTable agents = AgentTable.NONE;
    NodeTable nodes = NodeTable.NONE;
    BranchState integration;
    int repairs;
    int repairsSinceRetry;

    @Nullable
    String repairGaveUp;

    ReplacedWork replacedWork = ReplacedWork.NONE;
    LearningState learning = LearningState.NONE;
    DraftedCommands drafted = DraftedCommands.NONE;
    ChangedTasks changedTasks = ChangedTasks.NONE;
    SampleState sample = SampleState.NONE;
    ShardFailures failures = ShardFailures.NONE;
    Escalations escalations = Escalations.NONE;
    ReworkState rework = ReworkState.NONE;

    @Nullable
    RunFollows follows;

    @Nullable
    ChatSaid said;

    boolean chatClosed;

    @Nullable
    Review review;

    boolean cancelled;
    /** Every agent finds the same fault in a model server, so only the first one's warning is kept. */
    boolean serverWarned;

    UnrecordedFiles unrecorded = UnrecordedFiles.NONE;

    Authorship authorship = Authorship.NONE;
    PlannersChanges plannersChanges = PlannersChanges.NONE;
    PSet<String> heard = HashTreePSet.empty();
    UnreadMessages unread = UnreadMessages.NONE;

    @Nullable
    List<AnswerCited.Citation> citations;

    OrderedPSet<String> warnings = OrderedPSet.empty();

    @Nullable
    RunEnded ended;

    private RunState(RunStarted start, long startedAt) {
        this.start = start;
        this.startedAt = startedAt;
        this.id = start.run();
        this.options = start.options();
        this.planOnly = start.planOnly();
        this.seq = 1;
        this.time = startedAt;
        this.planning = PlanningState.NONE.propose(start.plan(), RunEvent.Author.USER);
        this.integration = BranchState.at(start.base());
    }

    private RunState(RunState before) {
        start = before.start;
        startedAt = before.startedAt;
        id = before.id;
        options = before.options;
        planOnly = before.planOnly;
        seq = before.seq;
        time = before.time;
        activeMillis = before.activeMillis;
        planning = before.planning;
        tasks = before.tasks;
        agents = before.agents;
        nodes = before.nodes;
        integration = before.integration;
        repairs = before.repairs;
        repairsSinceRetry = before.repairsSinceRetry;
        repairGaveUp = before.repairGaveUp;
        replacedWork = before.replacedWork;
        learning = before.learning;
        drafted = before.drafted;
        changedTasks = before.changedTasks;
        sample = before.sample;
        failures = before.failures;
        escalations = before.escalations;
        rework = before.rework;
        follows = before.follows;
        said = before.said;
        chatClosed = before.chatClosed;
        review = before.review;
        cancelled = before.cancelled;
        serverWarned = before.serverWarned;
        unrecorded = before.unrecorded;
        authorship = before.authorship;
        plannersChanges = before.plannersChanges;
        heard = before.heard;
        unread = before.unread;
        citations = before.citations;
        warnings = before.warnings;
        ended = before.ended;
    }

    /** Applies one entry to the state. For a run's first entry, the state before is null. */
    public static RunState fold(@Nullable RunState before, JournalEntry entry) {
        return before == null ? new RunState((RunStarted) entry.event(), entry.time()) : before.apply(entry);
    }

    /** Builds the state from all entries that a source passes to its sink. */
    public static RunState replay(Consumer<Consumer<JournalEntry>> source) {
        AtomicReference<@Nullable RunState> state = new AtomicReference<>();
        source.accept(entry -> state.set(fold(state.get(), entry)));
        RunState last = state.get();
        if (last == null) {
            throw new UserError(
                    "this run's journal holds no event: it was cut off as it began, or its files were removed. Start a new run.");
        }
        return last;
    }

    public static RunState read(RunFolder run) {
        try (JournalReader reader = run.reader()) {
            return replay(sink -> reader.read(0, sink));
        }
    }

    public RunState apply(JournalEntry entry) {
        RunState next = new RunState(this);
        new RunTransition(this, next).apply(entry);
        return next;
    }

    /** Returns the state that the run would have if these events were journalled. */
    public RunState after(List<EventDraft> drafts) {
        RunState next = this;
        for (EventDraft draft : drafts) {
            next = next.apply(new JournalEntry(next.seq + 1, time, draft.agent(), draft.event()));
        }
        return next;
    }

    /** @param live whether a process holds the run's journal */
    public RunStatus status(boolean live) {
        if (ended != null) {
            return ended.status();
        }
        return live ? RunStatus.RUNNING : RunStatus.INTERRUPTED;
    }

    /**
     * Returns the last verify of the run's result. A verify of the base does not count while the run may still change
     * something.
     */
    public @Nullable VerifyFinished verdict() {
        boolean over = status(false) == RunStatus.SUCCEEDED || status(false) == RunStatus.FAILED;
        return integration.hasBranch() && (over || !integration.tip().equals(start.base()))
                ? integration.verdicts().get(integration.tip())
                : null;
    }

    /** Every request for approval that waits, by the agent that it is for. */
    public Map<String, ApprovalRequested> approvals() {
        return planning.approval() == null
                ? agents.approvals()
                : agents.approvals().plus(AgentIds.PLANNER, planning.approval());
    }

    /**
     * Returns the warnings without duplicates: the run's own in the order in which they arose, then those of its
     * verdict.
     */
    public List<String> warnings() {
        VerifyFinished verdict = verdict();
        return List.copyOf(warnings.plusAll(changedTasks.warnings(id, tasks))
                .plusAll(verdict == null ? List.of() : verdict.warnings()));
    }

    public ChangedTasks changedTasks() {
        return changedTasks;
    }

    /** A task's report, or "" if its present attempt has none. */
    public String report(TaskState task) {
        AgentView agent = agents.find(task.id());
        return agent == null || task.status() == TaskStatus.PENDING ? "" : agent.report();
    }

    /** The first event, with the goal and the base that are now in force. */
    public RunStarted start() {
        return start;
    }

    public long startedAt() {
        return startedAt;
    }

    public String id() {
        return id;
    }

    public Map<String, Settings.Value> options() {
        return options;
    }

    public boolean planOnly() {
        return planOnly;
    }

    /** Returns the seq of the last entry. */
    public long seq() {
        return seq;
    }

    /** Returns the time of the last entry. */
    public long time() {
        return time;
    }

    /** How long processes have driven the run, up to its last entry. */
    public long activeMillis() {
        return activeMillis;
    }

    public PlanningState planning() {
        return planning;
    }

    public DraftedCommands drafted() {
        return drafted;
    }

    public LearningState learning() {
        return learning;
    }

    public SampleState sample() {
        return sample;
    }

    public ShardFailures failures() {
        return failures;
    }

    public Escalations escalations() {
        return escalations;
    }

    public TaskTable tasks() {
        return tasks;
    }

    public AgentTable agents() {
        return agents;
    }

    public Authorship authorship() {
        return authorship;
    }

    public PlannersChanges plannersChanges() {
        return plannersChanges;
    }

    /** Whether a retry is about to start the planner again, with the files of an attempt that ended with no plan. */
    public boolean plannerKeepsItsFiles() {
        AgentView planner = agents.find(AgentIds.PLANNER);
        return !planOnly
                && planning.newest() == null
                && !planning.exhausted()
                && planner != null
                && planner.ended() != null
                && planner.ended().status() != TaskStatus.DONE
                && planner.hasWork()
                && planner.base().equals(integration.tip());
    }

    public NodeTable nodes() {
        return nodes;
    }

    public BranchState integration() {
        return integration;
    }

    public int repairs() {
        return repairs;
    }

    public int repairsSinceRetry() {
        return repairsSinceRetry;
    }

    /**
     * Returns why the last repair gave up, or null if it did not. No further repair starts until the user resumes the
     * finished run.
     */
    public @Nullable String repairGaveUp() {
        return repairGaveUp;
    }

    public ReworkState rework() {
        return rework;
    }

    /** Returns the earlier run that this one follows up on, or null. */
    public @Nullable RunFollows follows() {
        return follows;
    }

    public ReplacedWork replacedWork() {
        return replacedWork;
    }

    /** The user's turn in a chat, until its agent takes it. */
    public @Nullable ChatSaid said() {
        return said;
    }

    /** Whether the user has asked for the whole run to be cancelled. */
    public boolean isCancelled() {
        return cancelled;
    }

    /** Whether the inbox's message of this id is in the journal. */
    public boolean hasHeard(String message) {
        return heard.contains(message);
    }

    public UnreadMessages unread() {
        return unread;
    }

    /** Returns the latest review, which may be of an earlier commit than the tip. */
    public @Nullable Review review() {
        return review;
    }

    public boolean chatClosed() {
        return chatClosed;
    }

    public @Nullable List<AnswerCited.Citation> citations() {
        return citations;
    }

    public @Nullable RunEnded ended() {
        return ended;
    }
}
