package dev.troupe.state.run;

import static java.util.Objects.requireNonNull;

import dev.troupe.config.settings.Option;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.Event;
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
import dev.troupe.state.event.RunEvent.TaskAdded;
import dev.troupe.state.event.RunEvent.UserTold;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.support.io.Records;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;

/** Applies one journal entry to a new copy of a {@link RunState}. No other class writes that state's fields. */
final class RunTransition {
    private final RunState before;
    private final RunState state;

    /** @param state a copy of {@code before} that nobody else has seen yet */
    RunTransition(RunState before, RunState state) {
        this.before = before;
        this.state = state;
    }

    void apply(JournalEntry entry) {
        state.seq = entry.seq();
        state.time = entry.time();
        state.rework = before.rework.apply(entry, before.tasks);
        state.unread = before.unread.apply(entry);
        state.nodes = before.nodes.apply(entry.agent(), entry.event(), before.agents);
        if (entry.event() instanceof RunResumed resumed) {
            resume(resumed);
            return;
        }
        String agent = entry.agent();
        state.sample = before.sample.apply(agent, entry.event());
        state.plannersChanges = before.plannersChanges.apply(entry.event(), before.planning.trial());
        // A message to a stopped run is journalled by its sender, maybe much later, so that time does not count.
        state.activeMillis += before.ended == null ? Math.max(0, entry.time() - before.time) : 0;
        if (entry.event() instanceof UserTold told) {
            state.heard = before.heard.plus(told.id());
        } else if (entry.event() instanceof CancelAsked cancel) {
            state.heard = before.heard.plus(cancel.id());
            state.cancelled |= agent == null;
        } else if (entry.event() instanceof RunEvent.RunWarned warned) {
            state.warnings = before.warnings.plus(warned.text());
        } else if (entry.event() instanceof AgentEvent.AgentWarned warned && !before.serverWarned) {
            state.warnings = before.warnings.plus(agent + ": " + warned.text());
            state.serverWarned = true;
        }
        if (agent == null) {
            applyToRun(entry.event());
        } else {
            applyToAgent(agent, entry.event());
            state.unrecorded = before.unrecorded.apply(agent, entry.event());
            state.authorship = before.authorship.apply(agent, entry.event(), before.agents.find(agent));
            if (entry.event() instanceof AgentEvent.AgentEnded end && end.status() == TaskStatus.DONE) {
                state.warnings = state.warnings.plusAll(
                        before.unrecorded.warningFor(agent).toList());
            }
        }
        if (entry.event() instanceof RunEvent) {
            state.tasks =
                    before.integration.unstages(agent, entry.event()) ? TaskResets.unstaged(state.tasks) : state.tasks;
            state.integration = state.integration.apply(agent, entry.event());
        }
    }

    private void resume(RunResumed resumed) {
        boolean afresh = resumed.retry() || resumed.plan() != null;
        // A number may be read back from the journal as another numeric type, so options are compared as text.
        boolean sameOptions = state.options.equals(resumed.options())
                || state.options.toString().equals(resumed.options().toString());
        state.integration = state.integration.resumed(afresh || !sameOptions);
        state.id = resumed.run();
        state.start = resumed.goal() == null ? state.start : state.start.withGoal(resumed.goal());
        state.options = resumed.options();
        state.planOnly = resumed.planOnly();
        state.chatClosed = false;
        state.cancelled = false;
        state.repairGaveUp = afresh || state.status(false).isFinal() ? null : state.repairGaveUp;
        if (state.review != null && (afresh || state.status(false).isFinal())) {
            state.review = state.review.retry();
        }
        state.ended = null;
        state.agents = state.agents.unblocked();
        state.sample = state.sample.resumed();
        state.failures = state.failures.resumed();
        if (afresh) {
            state.repairsSinceRetry = 0;
            state.escalations = state.escalations.retried(state.tasks);
            state.planning = state.planning.retried().propose(resumed.plan(), RunEvent.Author.USER);
        }
        if (resumed.retry() && resumed.plan() == null) {
            changeTasks(TaskResets.retried(state.tasks));
        }
    }

    private void applyToRun(Event event) {
        if (event instanceof PlanAccepted) {
            accept(requireNonNull(state.planning.proposed()));
        } else if (event instanceof ChatSaid turn) {
            state.said = turn;
            state.tasks = state.tasks.put(state.tasks.get(AgentIds.CHAT).reopened());
        } else if (event instanceof RunEvent.SampleEnded) {
            // The option is used up, so that the next resume goes on. After a kill it is still in force.
            state.options = new LinkedHashMap<>(state.options);
            state.options.remove(Option.SAMPLE.key());
        } else if (event instanceof BranchRewritten rewrite) {
            rewrite(rewrite);
        } else if (event instanceof RunFollows earlier) {
            state.follows = earlier;
        } else if (event instanceof ChatClosed) {
            state.chatClosed = true;
        } else if (event instanceof AnswerCited cited) {
            state.citations = cited.citations();
        } else if (event instanceof RunEnded end) {
            state.ended = end;
        }
        state.planning = state.planning.apply(event, false);
    }

    private void rewrite(BranchRewritten rewrite) {
        state.integration = state.integration.rewritten(
                rewrite.to(),
                RewrittenTasks.moves(state.integration.moves(), state.tasks, rewrite),
                rewrite.base().equals(state.start.base()));
        state.start = Records.with(state.start, "base", rewrite.base());
        state.tasks = RewrittenTasks.of(state.tasks, rewrite, state.changedTasks);
        state.changedTasks = state.changedTasks.rewritten(before.tasks, state.tasks);
        state.planning = rewrite.cause() == Cause.ONTO ? state.planning.retried() : state.planning;
        state.repairsSinceRetry = 0;
        state.repairGaveUp = null;
    }

    private void accept(PlanningState.Authored plan) {
        state.replacedWork = plan.by() == RunEvent.Author.PLANNER
                ? state.replacedWork.replanned(state.tasks, plan.plan())
                : ReplacedWork.NONE;
        if (plan.plan().keepChanges()) {
            state.tasks = state.tasks.withPlannersWork(
                    state.start.goal(), requireNonNull(state.planning.trial()).forbidden());
        }
        changeTasks(PlanReplacement.of(state.tasks, plan.plan(), plan.network()));
        List<PlanningState.Authored> earlier = state.planning.accepted();
        if (!earlier.isEmpty()) {
            state.changedTasks = state.changedTasks.replanned(state.tasks, earlier.get(earlier.size() - 1), plan);
        }
    }

    /** The agent of a task that is dropped, or is to start again, must not go on. */
    private void changeTasks(TaskTable next) {
        Collection<TaskState> working = state.tasks.in(TaskState.Phase.WORKING);
        state.tasks = next;
        for (TaskState task : working) {
            if (state.tasks.get(task.id()).phase() != TaskState.Phase.WORKING) {
                state.agents = state.agents.replaced(task.id());
            }
        }
    }

    private void applyToAgent(String agent, Event event) {
        if (event instanceof AgentEvent own) {
            state.agents = state.agents.apply(agent, own);
        }
        if (event instanceof TaskAdded added) {
            state.tasks = state.tasks.add(added.task(), false);
            state.repairs += AgentIds.isRepair(agent) ? 1 : 0;
            state.repairsSinceRetry += AgentIds.isRepair(agent) ? 1 : 0;
        }
        TaskState task = state.tasks.find(agent);
        if (event instanceof RunEvent.TaskLanded && task != null) {
            state.replacedWork = state.replacedWork.landed(task.spec().id());
        } else if (event instanceof RunEvent.TaskAbandoned) {
            state.replacedWork = state.replacedWork.abandoned(agent);
        } else if (event instanceof RunEvent.TaskRechecked) {
            state.replacedWork = state.replacedWork.rechecked(agent);
        } else if (event instanceof AgentEvent.AgentEnded end
                && end.gaveUp()
                && AgentIds.isRepair(agent)
                && AgentIds.depth(agent) == 0) {
            state.repairGaveUp = end.report();
        }
        state.learning = state.learning.apply(agent, event, state.tasks);
        applyToTask(agent, event);
        state.review = Review.apply(state.review, agent, event);
        boolean starts = event instanceof AgentAssigned || event instanceof AgentReopened;
        if (agent.equals(AgentIds.PLANNER)) {
            state.drafted = state.drafted.apply(event, state.planning);
            state.planning = state.planning.apply(event, true);
        } else if (starts && agent.equals(AgentIds.CHAT)) {
            state.said = null;
        } else if (starts && agent.equals(AgentIds.ANSWER)) {
            state.citations = null;
        }
    }

    private void applyToTask(String id, Event event) {
        TaskTable next = state.tasks.apply(id, event, state.agents);
        TaskState task = state.tasks.find(id);
        if (task != null && task.ending() == null && next.get(id).ending() != null) {
            boolean hadStarted = task.phase() != TaskState.Phase.PENDING;
            // The planner's task has no agent of its own to start again.
            if (hadStarted
                    && !id.equals(AgentIds.PLANNER)
                    && state.escalations.isDue(next.get(id), state.agents.find(id), state.options)) {
                state.escalations = state.escalations.plus(task);
                next = state.tasks.put(task.reopened());
            } else if (task.shard() != null) {
                state.failures = state.failures.ended(next.get(id), state.agents.find(id));
            }
        }
        state.tasks = next;
    }
}
