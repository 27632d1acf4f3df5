package dev.troupe.coordinator.machine;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.context.PromptTemplate;
import dev.troupe.config.settings.ApprovalMode;
import dev.troupe.config.settings.Limits;
import dev.troupe.config.settings.Option;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.Lesson;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.LearningState;
import dev.troupe.state.run.PlanningState;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Records;
import dev.troupe.support.text.Text;
import java.util.List;
import java.util.stream.Stream;

/** Has agents solve a few shards of a task with {@code learn}, and one more agent turn their diffs into a command. */
final class LearningStep {
    private static final int MAX_NAMED_FILES = 12;

    private static final int EXAMPLES = 3;
    /** While no example has changed a file, more are tried, up to this many. */
    private static final int MAX_EXAMPLES = 9;

    private final DecisionContext now;
    private final TaskState shard;
    private final String task;

    /** @param shard any shard of the task that has yet to start */
    LearningStep(DecisionContext now, TaskState shard) {
        this.now = now;
        this.shard = shard;
        this.task = shard.spec().id();
    }

    /** Moves the learning on. Returns whether the shards that are not examples must still wait. */
    boolean advance() {
        LearningState.Progress progress = now.state().learning().of(shard.spec());
        AgentView learner = now.state().agents().find(AgentIds.learnerOf(task));
        if (learner != null && learner.ended() == null) {
            return true;
        } else if (progress.asked()) {
            return progress.command() == null && giveUp("none was accepted");
        } else if (now.rules().settings().approve() == ApprovalMode.NEVER
                && (!now.rules().sandboxed() || network())) {
            return giveUp("it would need approval, and this run approves nothing");
        }
        List<String> picked = progress.examples();
        List<TaskState> examples = picked.stream().map(now.state().tasks()::get).toList();
        if (examples.isEmpty()
                && pendingShards(now.state(), task).limit(EXAMPLES + 1L).count() <= EXAMPLES) {
            // Every shard would be an example, so nothing would be left for a command to do.
            return false;
        }
        if (examples.size() < EXAMPLES) {
            ShardGate.pick(now, task, EXAMPLES - examples.size(), picked, true);
            return true;
        } else if (!examples.stream().allMatch(example -> example.status().hasEnded())) {
            return true;
        }
        List<TaskState> solved = examples.stream().filter(this::isSolved).toList();
        if (!solved.isEmpty()) {
            now.emit(AgentIds.learnerOf(task), new AgentEvent.AgentAssigned(assignment(solved)));
        } else if (examples.size() < MAX_EXAMPLES) {
            ShardGate.pick(now, task, Math.min(EXAMPLES, MAX_EXAMPLES - examples.size()), picked, true);
        } else {
            return giveUp("none of its first " + MAX_EXAMPLES + " shards landed a change");
        }
        return true;
    }

    /** Ends each agent that learns for shards which were cancelled, or which a new plan has replaced. */
    static void endNeedless(DecisionContext now) {
        for (String task : now.state().learning().byTask().keySet()) {
            RunState state = now.state();
            AgentView learner = state.agents().find(AgentIds.learnerOf(task));
            if (learner != null
                    && learner.ended() == null
                    && pendingShards(state, task)
                            .noneMatch(
                                    shard -> state.learning().of(shard.spec()).asked())) {
                now.emit(
                        AgentIds.learnerOf(task),
                        new AgentEvent.AgentEnded(TaskStatus.CANCELLED, null, "No shard waits for its command.", ""));
            }
        }
    }

    private static Stream<TaskState> pendingShards(RunState state, String task) {
        return state.tasks().in(TaskState.Phase.PENDING).stream()
                .filter(shard -> shard.shard() != null && shard.spec().id().equals(task));
    }

    private boolean giveUp(String why) {
        now.warn("Agents do all the shards of " + task + " with no learnt command, because " + why + ".");
        return false;
    }

    private boolean isSolved(TaskState example) {
        AgentView agent = now.state().agents().find(example.id());
        return example.isDone() && agent != null && agent.hasWork();
    }

    /**
     * Whether the plan gives the command the network, which then needs approval. A model writes the command, so the
     * plan must say {@code network: true}. With {@code --network} every command has it anyway.
     */
    private boolean network() {
        List<PlanningState.Authored> plans = now.state().planning().accepted();
        return shard.network()
                && !now.rules().settings().flag(Option.NETWORK)
                && Boolean.TRUE.equals(plans.get(plans.size() - 1).plan().network());
    }

    private Assignment assignment(List<TaskState> solved) {
        Plan.Task spec = shard.spec();
        String prompt = requireNonNull(spec.prompt());
        Limits limits = now.rules().settings().agentLimits();
        boolean offline =
                now.rules().sandboxed() && !network() && !now.rules().settings().flag(Option.NETWORK);
        List<String> unsolved = pendingShards(now.state(), task)
                .flatMap(pending -> requireNonNull(pending.shard()).files().stream())
                .toList();
        String brief = PromptTemplate.named("brief-learn")
                .fill(
                        "prompt",
                        prompt,
                        "check",
                        BriefWriter.listed(List.of(requireNonNull(spec.check()))),
                        "files",
                        Text.some(unsolved, MAX_NAMED_FILES),
                        "left",
                        Text.count(pendingShards(now.state(), task).count(), "shard"),
                        "network",
                        offline ? " It has no network." : "",
                        "limits",
                        BriefWriter.limits(limits));
        Lesson lesson = new Lesson(
                solved.stream().map(this::example).toList(),
                now.rules().contextCharacters(Assignment.Duty.LEARN, spec.model()) / 3);
        return new Assignment(
                Assignment.Duty.LEARN,
                now.state().integration().tip(),
                new AssignmentBuilder(now).system("learn"),
                brief,
                prompt,
                Assignment.Bounds.NOTHING,
                new Assignment.Commands(null, null, null, network()),
                limits,
                spec.model(),
                spec.role(),
                null,
                lesson);
    }

    private Lesson.Example example(TaskState solved) {
        AgentView agent = now.state().agents().get(solved.id());
        Assignment given = agent.assignment();
        return new Lesson.Example(
                solved.id(),
                agent.base(),
                agent.snapshot(),
                given.bounds(),
                given.commands().variables());
    }

    /** Returns a shard's assignment, which starts with the learnt command if its task has one. */
    static Assignment assignmentOf(DecisionContext now, TaskState shard) {
        LearningState.Progress progress = now.state().learning().of(shard.spec());
        if (progress.command() == null) {
            return new AssignmentBuilder(now).task(shard);
        }
        Assignment plain = new AssignmentBuilder(now)
                .task(Records.with(shard, "spec", Records.with(shard.spec(), "run", progress.command())));
        Assignment.Commands commands =
                Records.with(Records.with(plain.commands(), "learnt", true), "runOffline", !progress.network());
        return Records.with(
                Records.with(plain, "commands", commands), "bounds", Records.with(plain.bounds(), "runByModel", true));
    }
}
