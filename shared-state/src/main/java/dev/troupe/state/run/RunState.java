package dev.troupe.state.run;

import static java.util.Objects.requireNonNull;

import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.AnswerCited;
import dev.troupe.state.event.RunEvent.BranchRewritten;
import dev.troupe.state.event.RunEvent.BranchRewritten.Cause;
import dev.troupe.state.event.RunEvent.CancelAsked;
import dev.troupe.state.event.RunEvent.ChatClosed;
import dev.troupe.state.event.RunEvent.ChatSaid;
import dev.troupe.state.event.RunEvent.PlanAccepted;
import dev.troupe.state.event.RunEvent.RunEnded;
import dev.troupe.state.event.RunEvent.RunFollows;
import dev.troupe.state.event.RunEvent.RunResumed;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.event.RunEvent.TaskAdded;
import dev.troupe.state.event.RunEvent.UserTold;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.support.io.Records;
import dev.troupe.support.text.UserError;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePSet;
import org.pcollections.OrderedPSet;
import org.pcollections.PSet;

/** A whole run. It is immutable: {@link #apply} changes only the copy that it returns. */
public final class RunState {
    private RunStarted start;
    private final long startedAt;
    private String id;
    private Map<String, Settings.Value> options;
    private boolean planOnly;
    private long seq;
    private long time;
    private long activeMillis;
    private PlanningState planning;
    private TaskTable tasks = TaskTable.NONE;
    private AgentTable agents = AgentTable.NONE;
    private NodeTable nodes = NodeTable.NONE;
    private BranchState integration;
    private int repairs;
    private int repairsSinceRetry;
    private @Nullable String repairGaveUp;
    private ReplacedWork replacedWork = ReplacedWork.NONE;
    private LearningState learning = LearningState.NONE;
    private SampleState sample = SampleState.NONE;
    private ShardFailures failures = ShardFailures.NONE;
    private Escalations escalations = Escalations.NONE;
    private ReworkState rework = ReworkState.NONE;
    private @Nullable RunFollows follows;
    private @Nullable ChatSaid said;
    private boolean chatClosed;
    private @Nullable Review review;
    private boolean cancelled;
    /** Every agent finds the same fault in a model server, so only the first one's warning is kept. */
    private boolean serverWarned;

    private UnrecordedFiles unrecorded = UnrecordedFiles.NONE;

    private Authorship authorship = Authorship.NONE;
    private PSet<String> heard = HashTreePSet.empty();
    private UnreadMessages unread = UnreadMessages.NONE;
    private @Nullable List<AnswerCited.Citation> citations;
    private OrderedPSet<String> warnings = OrderedPSet.empty();
    private @Nullable RunEnded ended;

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
        next.seq = entry.seq();
        next.time = entry.time();
        next.rework = rework.apply(entry, tasks);
        next.unread = unread.apply(entry);
        next.nodes = nodes.apply(entry.agent(), entry.event(), agents);
        if (entry.event() instanceof RunResumed resumed) {
            next.resume(resumed);
            return next;
        }
        String agent = entry.agent();
        next.sample = sample.apply(agent, entry.event());
        // A message to a stopped run is journalled by its sender, maybe much later, so that time does not count.
        next.activeMillis += ended == null ? Math.max(0, entry.time() - time) : 0;
        if (entry.event() instanceof UserTold told) {
            next.heard = heard.plus(told.id());
        } else if (entry.event() instanceof CancelAsked cancel) {
            next.heard = heard.plus(cancel.id());
            next.cancelled |= agent == null;
        } else if (entry.event() instanceof RunEvent.RunWarned warned) {
            next.warnings = warnings.plus(warned.text());
        } else if (entry.event() instanceof AgentEvent.AgentWarned warned && !serverWarned) {
            next.warnings = warnings.plus(agent + ": " + warned.text());
            next.serverWarned = true;
        }
        if (agent == null) {
            next.applyToRun(entry.event());
        } else {
            next.applyToAgent(agent, entry.event());
            next.unrecorded = unrecorded.apply(agent, entry.event());
            next.authorship = authorship.apply(agent, entry.event(), agents.find(agent));
            if (entry.event() instanceof AgentEvent.AgentEnded end && end.status() == TaskStatus.DONE) {
                next.warnings =
                        next.warnings.plusAll(unrecorded.warningFor(agent).toList());
            }
        }
        if (entry.event() instanceof RunEvent) {
            next.tasks = integration.unstages(agent, entry.event()) ? next.tasks.unstaged() : next.tasks;
            next.integration = next.integration.apply(agent, entry.event());
        }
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

    private void resume(RunResumed resumed) {
        boolean afresh = resumed.retry() || resumed.plan() != null;
        // A number may be read back from the journal as another numeric type, so options are compared as text.
        boolean sameOptions = options.equals(resumed.options())
                || options.toString().equals(resumed.options().toString());
        integration = integration.resumed(afresh || !sameOptions);
        id = resumed.run();
        start = resumed.goal() == null ? start : start.withGoal(resumed.goal());
        options = resumed.options();
        planOnly = resumed.planOnly();
        chatClosed = false;
        cancelled = false;
        repairGaveUp = afresh || status(false).isFinal() ? null : repairGaveUp;
        ended = null;
        agents = agents.unblocked();
        sample = sample.resumed();
        failures = failures.resumed();
        if (afresh) {
            repairsSinceRetry = 0;
            escalations = escalations.retried(tasks);
            planning = planning.retried().propose(resumed.plan(), RunEvent.Author.USER);
        }
        if (resumed.retry() && resumed.plan() == null) {
            changeTasks(tasks.retried());
        }
    }

    private void applyToRun(Event event) {
        if (event instanceof PlanAccepted) {
            accept(requireNonNull(planning.proposed()));
        } else if (event instanceof ChatSaid turn) {
            said = turn;
            tasks = tasks.put(tasks.get(AgentIds.CHAT).reopened());
        } else if (event instanceof RunEvent.SampleEnded) {
            // The option is used up, so that the next resume goes on. After a kill it is still in force.
            options = new LinkedHashMap<>(options);
            options.remove(Option.SAMPLE.key());
        } else if (event instanceof BranchRewritten rewrite) {
            rewrite(rewrite);
        } else if (event instanceof RunFollows earlier) {
            follows = earlier;
        } else if (event instanceof ChatClosed) {
            chatClosed = true;
        } else if (event instanceof AnswerCited cited) {
            citations = cited.citations();
        } else if (event instanceof RunEnded end) {
            ended = end;
        }
        planning = planning.apply(event, false);
    }

    private void rewrite(BranchRewritten rewrite) {
        integration = integration.rewritten(
                rewrite.to(),
                RewrittenTasks.moves(integration.moves(), tasks, rewrite),
                rewrite.base().equals(start.base()));
        start = Records.with(start, "base", rewrite.base());
        tasks = RewrittenTasks.of(tasks, rewrite);
        planning = rewrite.cause() == Cause.ONTO ? planning.retried() : planning;
        repairsSinceRetry = 0;
        repairGaveUp = null;
    }

    private void accept(PlanningState.Authored plan) {
        replacedWork =
                plan.by() == RunEvent.Author.PLANNER ? replacedWork.replanned(tasks, plan.plan()) : ReplacedWork.NONE;
        if (plan.plan().keepChanges()) {
            tasks = tasks.withPlannersWork(
                    start.goal(), requireNonNull(planning.trial()).forbidden());
        }
        changeTasks(PlanReplacement.of(tasks, plan.plan(), plan.network()));
    }

    /** The agent of a task that is dropped, or is to start again, must not go on. */
    private void changeTasks(TaskTable next) {
        Collection<TaskState> working = tasks.in(TaskState.Phase.WORKING);
        tasks = next;
        for (TaskState task : working) {
            if (tasks.get(task.id()).phase() != TaskState.Phase.WORKING) {
                agents = agents.replaced(task.id());
            }
        }
    }

    private void applyToAgent(String agent, Event event) {
        if (event instanceof AgentEvent own) {
            agents = agents.apply(agent, own);
        }
        if (event instanceof TaskAdded added) {
            tasks = tasks.add(added.task(), false);
            repairs += AgentIds.isRepair(agent) ? 1 : 0;
            repairsSinceRetry += AgentIds.isRepair(agent) ? 1 : 0;
        }
        TaskState task = tasks.find(agent);
        if (event instanceof RunEvent.TaskLanded && task != null) {
            replacedWork = replacedWork.landed(task.spec().id());
        } else if (event instanceof RunEvent.TaskAbandoned) {
            replacedWork = replacedWork.abandoned(agent);
        } else if (event instanceof RunEvent.TaskRechecked) {
            replacedWork = replacedWork.rechecked(agent);
        } else if (event instanceof AgentEvent.AgentEnded end
                && end.gaveUp()
                && AgentIds.isRepair(agent)
                && AgentIds.depth(agent) == 0) {
            repairGaveUp = end.report();
        }
        learning = learning.apply(agent, event, tasks);
        applyToTask(agent, event);
        review = Review.apply(review, agent, event);
        boolean starts = event instanceof AgentAssigned || event instanceof AgentReopened;
        if (agent.equals(AgentIds.PLANNER)) {
            planning = planning.apply(event, true);
        } else if (starts && agent.equals(AgentIds.CHAT)) {
            said = null;
        } else if (starts && agent.equals(AgentIds.ANSWER)) {
            citations = null;
        }
    }

    private void applyToTask(String id, Event event) {
        TaskTable next = tasks.apply(id, event, agents);
        TaskState before = tasks.find(id);
        if (before != null && before.ending() == null && next.get(id).ending() != null) {
            boolean hadStarted = before.phase() != TaskState.Phase.PENDING;
            // The planner's task has no agent of its own to start again.
            if (hadStarted
                    && !id.equals(AgentIds.PLANNER)
                    && escalations.isDue(next.get(id), agents.find(id), options)) {
                escalations = escalations.plus(before);
                next = tasks.put(before.reopened());
            } else if (before.shard() != null) {
                failures = failures.ended(next.get(id), agents.find(id));
            }
        }
        tasks = next;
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
        return List.copyOf(verdict == null ? warnings : warnings.plusAll(verdict.warnings()));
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
