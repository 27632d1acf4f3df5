package dev.troupe.coordinator.machine;

import static java.util.stream.Collectors.toSet;

import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Records;
import dev.troupe.workspace.script.ScriptFiles;
import dev.troupe.workspace.worktree.Scope;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Gives a failed task's saved work to its new check, when that check is all that a new plan has changed in the task. */
final class MendedCheck {
    private MendedCheck() {}

    /**
     * Returns the event that has the task's agent go on at its check, or nothing if the task must start afresh.
     *
     * @param fresh the assignment that a new start would have
     */
    static Optional<AgentEvent> reopening(RunState state, TaskState task, Assignment fresh) {
        AgentView agent = state.agents().find(task.id());
        AgentEvent.AgentEnded end = agent == null ? null : agent.ended();
        String check = task.spec().check();
        if (agent == null
                || end == null
                || check == null
                || (end.status() != TaskStatus.FAILED && end.status() != TaskStatus.LIMIT)
                || agent.steps() == 0
                || !agent.hasWork()
                || !differsOnlyInCheck(state, task.spec(), agent.assignment())
                || !isWithin(agent, fresh.bounds())) {
            return Optional.empty();
        }
        Assignment old = agent.assignment();
        Assignment mended = Records.with(
                Records.with(old, "commands", Records.with(old.commands(), "check", check)), "bounds", fresh.bounds());
        return Optional.of(new AgentEvent.AgentReopened(
                agent.base(),
                agent.snapshot(),
                "Your task's check has been replaced. It is now: " + check.strip(),
                List.of(),
                fresh.limits(),
                mended));
    }

    private static boolean differsOnlyInCheck(RunState state, Plan.Task spec, Assignment tried) {
        String oldCheck = tried.commands().check();
        if (oldCheck == null
                || oldCheck.equals(spec.check())
                || !tried.topic().equals(spec.prompt())
                || !(tried.commands().learnt()
                        || Objects.equals(tried.commands().run(), spec.run()))) {
            return false;
        }
        Plan.Task before = Records.with(spec, "check", oldCheck);
        return state.planning().all().stream().anyMatch(plan -> plan.tasks().contains(before));
    }

    /** The saved work must not have changed a script of the new check, or a file that is now protected. */
    private static boolean isWithin(AgentView agent, Assignment.Bounds bounds) {
        Set<String> scripts = agent.changed().stream()
                .filter(ScriptFiles.matcher(bounds.scripts()))
                .collect(toSet());
        Scope scope = new Scope(bounds, Set.of(), scripts);
        return agent.assignment().bounds().files().equals(bounds.files())
                && agent.changed().stream().allMatch(scope::allows);
    }
}
