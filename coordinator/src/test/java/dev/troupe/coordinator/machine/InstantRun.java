package dev.troupe.coordinator.machine;

import dev.troupe.config.models.ModelInfo;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.verify.CommandRun;
import dev.troupe.coordinator.verify.VerdictBuilder;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.LandingReturned;
import dev.troupe.state.event.RunEvent.LandingStaged;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.event.RunEvent.TaskLanded;
import dev.troupe.state.event.RunEvent.TaskSharded;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.RunState;
import dev.troupe.support.io.Records;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The run's machine with no git and no agents: one wanted job is done at once before each decision, agents first. */
final class InstantRun {
    Predicate<String> breaksVerify = task -> false;
    /** Tasks that all change one file, so that each conflicts unless it started from the tip. */
    Predicate<String> collides = task -> false;

    Function<String, List<Event>> agent = task -> List.of(
            new CommandFinished(
                    CommandFinished.Purpose.RUN,
                    "",
                    0,
                    false,
                    "",
                    0,
                    task,
                    List.of(collides.test(task) ? "shared" : task),
                    List.of()),
            new AgentEnded(TaskStatus.DONE, null, null, task.endsWith(".1") ? "Done." : ""));
    int shards;
    int builds;
    int merges;
    RunState state;

    private final Set<String> red = new HashSet<>();
    private final RunMachine machine;

    InstantRun(Plan plan, int parallel) {
        Settings settings = Settings.defaults().with(Option.PARALLEL, String.valueOf(parallel));
        ModelInfo info = new ModelInfo(0, 1000, null);
        machine = new RunMachine(new RunRules(settings, true, false, Map.of(), null, m -> info, m -> {}, List.of()));
        record(
                null,
                new RunStarted("run", RunStarted.Mode.RUN, "Goal", "base", "", Map.of(), plan, false, false, null));
    }

    static Plan.Task command(String id, Plan.Each each, String... needs) {
        Plan.Task task = Records.create(
                Plan.Task.class, Map.of("id", id, "needs", List.of(needs), "run", "run", "limits", Plan.Asks.NONE));
        return Records.with(task, "each", each);
    }

    static Plan keptGreen(List<Plan.Task> tasks) {
        return Records.create(
                Plan.class, Map.of("goal", "Goal", "verify", List.of("verify"), "keepGreen", true, "tasks", tasks));
    }

    static List<Plan.Task> commands(int count) {
        return IntStream.range(0, count).mapToObj(i -> command("t" + i, null)).toList();
    }

    void record(String who, Event event) {
        state = RunState.fold(state, new JournalEntry(state == null ? 1 : state.seq() + 1, 0, who, event));
    }

    RunMachine.Decision decide(RunInput... inputs) {
        RunMachine.Decision decision = machine.decide(state, List.of(inputs));
        for (EventDraft draft : decision.events()) {
            record(draft.agent(), draft.event());
        }
        return decision;
    }

    InstantRun finish() {
        while (state.ended() == null) {
            step();
        }
        return this;
    }

    void step() {
        List<Job> jobs = decide().jobs();
        if (!jobs.isEmpty()) {
            carryOut(jobs.get(0));
        }
    }

    private void carryOut(Job job) {
        if (job instanceof Job.RunAgent run) {
            agent.apply(run.agent()).forEach(event -> record(run.agent(), event));
        } else if (job instanceof Job.ListShards list) {
            List<TaskSharded.Shard> parts = IntStream.rangeClosed(1, shards)
                    .mapToObj(i -> list.task() + "." + i)
                    .filter(file -> !list.taken().contains(file))
                    .map(file -> new TaskSharded.Shard(List.of(file), null))
                    .toList();
            record(list.task(), new TaskSharded(parts, list.moves()));
        } else if (job instanceof Job.Stage stage) {
            stage(stage);
        } else if (job instanceof Job.Publish publish) {
            publish.staged()
                    .subList(0, publish.count())
                    .forEach(staged -> record(staged.task(), new TaskLanded(staged.commit(), staged.changes())));
            if (publish.count() == 0) {
                record(null, new RunEvent.BranchSet(publish.tip()));
            }
        } else if (job instanceof Job.Bounce bounce) {
            record(bounce.task(), new LandingReturned(bounce.tip(), bounce.commit(), List.of(), List.of(), "Red."));
        } else if (job instanceof Job.Verify verify) {
            builds++;
            CommandRun run = new CommandRun("verify", red.contains(verify.commit()) ? 1 : 0, false, "", 0, null, false);
            record(null, new VerdictBuilder(verify).verdict("tree", List.of(run), List.of()));
        }
    }

    /** Each task renames a file of its own name. */
    private void stage(Job.Stage job) {
        String top = job.tip();
        boolean mending = !job.mending().isEmpty();
        for (Job.Candidate work : job.candidates()) {
            String commit = "c" + ++merges;
            if (!collides.test(work.task()) || work.base().equals(top)) {
                if (red.contains(top) || breaksVerify.test(work.task())) {
                    red.add(commit);
                }
                top = commit;
                FileChange change = new FileChange(FileChange.Type.RENAMED, "moved/" + work.task(), work.task());
                record(work.task(), new LandingStaged(commit, List.of(change)));
            } else if (top.equals(job.tip())) {
                List<String> paths = List.of("shared");
                record(
                        work.task(),
                        mending
                                ? new RunEvent.LandingDeferred(paths)
                                : new LandingReturned(top, commit, paths, List.of(), ""));
                mending = true;
            }
        }
    }
}
