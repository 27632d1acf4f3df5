package dev.troupe.coordinator.simulation;

import dev.troupe.coordinator.landing.BranchRewriter;
import dev.troupe.coordinator.landing.Integrator;
import dev.troupe.coordinator.landing.ReplayConflict;
import dev.troupe.coordinator.landing.Rework;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Refs;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A user who moves a stopped run onto a new base, or redoes or drops one of its tasks. */
final class Reworks {
    private final World world;
    private int serial;

    Reworks(World world) {
        this.world = world;
    }

    private BranchRewriter rewriter() {
        return new BranchRewriter(
                world.git, world.git, new Integrator(world.git, world.run), Refs.branchOf(world.run), text -> text);
    }

    /** Returns the events of a rework that follows {@code resumed}, or none if it is refused. */
    List<EventDraft> attempt(EventDraft resumed) {
        RunState run = world.referee.state().after(List.of(resumed));
        List<TaskState> tasks = run.tasks().listed();
        if (tasks.isEmpty()) {
            return List.of();
        }
        TaskState task = tasks.get(world.time.random.nextInt(tasks.size()));
        String id = world.time.oneOf(task.id(), task.id(), task.spec().id());
        Rework request = switch (world.time.random.nextInt(3)) {
            case 0 -> new Rework.Onto(newBase(run.start().base()));
            case 1 -> new Rework.Redo(id, world.time.chance(0.5) ? "Do it better." : null);
            default -> new Rework.Drop(id);
        };
        try {
            List<EventDraft> events = rewriter().prepare(run, request, world.scenario.keepGreen);
            world.count(request.getClass().getSimpleName());
            return events;
        } catch (ReplayConflict | UserError e) {
            world.count("refused rework");
            return List.of();
        }
    }

    private String newBase(String base) {
        Map<String, List<String>> files = new TreeMap<>(world.git.get(base).files());
        FakeGit.append(files, world.scenario.path(), "good main" + ++serial);
        return world.git.commit(files, "On main", base);
    }

    /** If the user's commits are in the way, the user moves them to another branch, as the refusal advises. */
    List<EventDraft> move(Job.MoveBranch job) {
        try {
            return rewriter().move(job);
        } catch (UserError e) {
            String branch = Refs.branchOf(world.run);
            world.git
                    .commits(world.git.branch(branch).commit(), List.of(job.from()))
                    .forEach(commit -> world.referee.userWithdrew(commit.id()));
            world.git.reset(branch, job.from());
            return move(job);
        }
    }
}
