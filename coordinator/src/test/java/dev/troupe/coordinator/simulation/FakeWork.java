package dev.troupe.coordinator.simulation;

import dev.troupe.agent.loop.AgentEffect;
import dev.troupe.agent.loop.AgentState;
import dev.troupe.coordinator.landing.Integrator;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.machine.RunInput;
import dev.troupe.coordinator.plan.ScopeOverlaps;
import dev.troupe.coordinator.verify.CommandRun;
import dev.troupe.coordinator.verify.TestResults;
import dev.troupe.coordinator.verify.TestResults.Outcome;
import dev.troupe.coordinator.verify.VerdictBuilder;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.TaskSharded;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.model.ToolCall;
import dev.troupe.support.glob.Globs;
import dev.troupe.workspace.worktree.Scope;
import dev.troupe.workspace.worktree.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Tools, commands and jobs on {@link FakeGit}. The shell knows {@code add WORD PATH...}, {@code mend} for conflict
 * markers, {@code fix} for lines that turn verify red, {@code true}, {@code false} and {@code flaky}.
 */
final class FakeWork {
    private static final String LONG_FILE = "x".repeat(5000);

    private final World world;
    private final FakeGit git;

    FakeWork(World world) {
        this.world = world;
        this.git = world.git;
    }

    RunInput carryOut(Job job) {
        if (job instanceof Job.Ask ask) {
            return new RunInput.Answer(ask.request().id(), world.time.chance(0.85));
        }
        Integrator integrator = new Integrator(git, world.run);
        if (job instanceof Job.Stage stage) {
            return new RunInput.Facts(integrator.stage(stage));
        } else if (job instanceof Job.Publish publish) {
            return new RunInput.Facts(integrator.publish(publish));
        } else if (job instanceof Job.MoveBranch move) {
            return new RunInput.Facts(world.reworks.move(move));
        } else if (job instanceof Job.Bounce bounce) {
            return new RunInput.Facts(integrator.bounce(bounce));
        } else if (job instanceof Job.TryPlan trial) {
            return new RunInput.Facts(tryPlan(trial));
        } else if (job instanceof Job.Recheck recheck) {
            return new RunInput.Facts(recheck.checks().stream()
                    .map(old -> new EventDraft(old.task(), new RunEvent.TaskRechecked("check", true)))
                    .toList());
        } else if (job instanceof Job.ListShards shards) {
            return new RunInput.Facts(List.of(new EventDraft(shards.task(), list(shards))));
        }
        RunEvent outcome = job instanceof Job.Verify verify ? verify(verify) : new RunEvent.AnswerCited(List.of());
        return new RunInput.Facts(List.of(new EventDraft(null, outcome)));
    }

    private RunEvent verify(Job.Verify job) {
        boolean green = git.isGreen(job.commit());
        TestResults tests = new TestResults();
        tests.add("code", green ? Outcome.PASSED : Outcome.FAILED, "");
        tests.add("extra", git.skipsTest(job.commit()) ? Outcome.SKIPPED : Outcome.PASSED, "");
        tests.add("old", world.scenario.knownFailure ? Outcome.FAILED : Outcome.PASSED, "");
        int exit = world.scenario.hidesExit || (green && !world.scenario.knownFailure) ? 0 : 1;
        CommandRun run = new CommandRun(job.runPolicy().verify().get(0), exit, false, "", 1, tests, true);
        return new VerdictBuilder(job).verdict("tree", List.of(run), List.of());
    }

    private List<EventDraft> tryPlan(Job.TryPlan job) {
        List<EventDraft> facts = new ArrayList<>();
        if (job.commands() != null) {
            facts.add(new EventDraft(null, verify(job.commands())));
        }
        Job.Changes kept = job.kept();
        List<String> forbidden = new ArrayList<>(kept == null ? List.of() : git.paths(kept.base(), kept.snapshot()));
        forbidden.removeIf(
                path -> !path.startsWith("test/") && !(world.scenario.verifies && path.equals(Scenario.SCRIPT)));
        List<String> problems = new ArrayList<>(ScopeOverlaps.find(job.plan(), FakeGit.FILES));
        problems.addAll(forbidden);
        Job.Changes discarded = job.discarded();
        facts.add(new EventDraft(
                null,
                new RunEvent.PlanTried(
                        problems,
                        List.of(),
                        job.commandsWait(),
                        kept == null ? null : kept.snapshot(),
                        forbidden,
                        discarded == null
                                ? null
                                : new RunEvent.PlanTried.Discarded(
                                        discarded.snapshot(),
                                        List.copyOf(git.paths(discarded.base(), discarded.snapshot()))))));
        return facts;
    }

    /** A {@code from} names the first two files to which the task's command has not added its line yet. */
    private RunEvent list(Job.ListShards job) {
        Globs glob = Globs.of(job.each().glob());
        List<String> files = FakeGit.FILES.stream()
                .filter(path -> glob.matches(path) && !job.taken().contains(path))
                .filter(path -> job.only() == null || job.only().contains(path))
                .filter(path -> job.each().from() == null
                        || git.lines(job.commit()).stream()
                                .noneMatch(line -> line.endsWith(" " + job.task() + " " + path)))
                .limit(job.each().from() == null ? Long.MAX_VALUE : 2)
                .toList();
        if (!files.isEmpty() && job.noFurtherRound() != null) {
            return new RunEvent.TaskClosed(TaskStatus.FAILED, job.noFurtherRound());
        }
        List<TaskSharded.Shard> shards = new ArrayList<>();
        for (int from = 0; from < files.size(); from += job.each().per()) {
            shards.add(new TaskSharded.Shard(
                    files.subList(from, Math.min(files.size(), from + job.each().per())), null));
        }
        return shards.isEmpty()
                ? new RunEvent.TaskClosed(job.mayBeEmpty() ? TaskStatus.DONE : TaskStatus.FAILED, "No file.")
                : new TaskSharded(shards, job.moves(), job.each().order() == null ? List.of() : waits(shards.size()));
    }

    /** Puts the shards and one barrier in a random sequence, in which each waits for some of those before it. */
    private List<List<Integer>> waits(int shards) {
        List<Integer> sequence =
                new ArrayList<>(IntStream.rangeClosed(0, shards).boxed().toList());
        Collections.shuffle(sequence, world.time.random);
        // A barrier always waits for something.
        if (sequence.get(0) == shards) {
            Collections.swap(sequence, 0, 1);
        }
        return IntStream.rangeClosed(0, shards)
                .mapToObj(entry -> sequence.subList(0, sequence.indexOf(entry)).stream()
                        .filter(earlier -> entry == shards || world.time.chance(0.6))
                        .toList())
                .toList();
    }

    List<AgentEvent> perform(AgentState state, AgentEffect effect, long latestNews) {
        if (effect instanceof AgentEffect.UseTool use) {
            return use(state, use);
        } else if (effect instanceof AgentEffect.RunCommand run) {
            boolean fails = run.command().equals("false") || (run.command().equals("flaky") && world.time.chance(0.5));
            // A command's lines name the task and not the shard, so a file that two shards were given shows.
            Snapshot saved = shell(
                    state,
                    run.command(),
                    state.id().split("\\.", 2)[0],
                    state.assignment().bounds().runByModel());
            return List.of(finished(run.purpose(), fails, saved));
        } else if (effect instanceof AgentEffect.FindMarkers) {
            boolean marked = git.lines(state.snapshot()).contains(FakeGit.MARKER);
            return List.of(finished(CommandFinished.Purpose.MARKERS, marked, Snapshot.UNCHANGED));
        }
        List<AgentEvent> news = new ArrayList<>();
        for (JournalEntry entry : world.entriesOf(state.id())) {
            if (entry.event() instanceof RunEvent.UserTold told && entry.seq() > state.heard()) {
                news.add(new AgentTold(AgentTold.Reason.USER, told.text(), 0));
            }
        }
        boolean first = effect instanceof AgentEffect.Orient;
        news.add(new AgentTold(first ? AgentTold.Reason.CONTEXT : AgentTold.Reason.NOTES, "", latestNews));
        return news;
    }

    private static CommandFinished finished(CommandFinished.Purpose purpose, boolean fails, Snapshot saved) {
        return new CommandFinished(
                purpose, "", fails ? 1 : 0, false, "", 1, saved.commit(), saved.changed(), saved.undone());
    }

    private List<AgentEvent> use(AgentState state, AgentEffect.UseTool use) {
        ToolCall call = use.call();
        if (call.name().equals("note")) {
            return List.of(new NoteAdded("A fact.", Map.of(), false), ToolFinished.of(call, "Noted.", false));
        } else if (call.name().equals("finding")) {
            return List.of(new AgentEvent.FindingAdded("a/1", null, call.id()), ToolFinished.of(call, "Done.", false));
        } else if (call.name().equals("submit_command")) {
            String run = call.arguments().path("run").asText();
            return run.equals("false")
                    ? List.of(ToolFinished.of(call, "Not accepted.", true))
                    : List.of(new AgentEvent.CommandLearnt(run), ToolFinished.of(call, "Accepted.", false));
        } else if (call.name().equals("read")) {
            String text = LONG_FILE.substring(0, Math.min(LONG_FILE.length(), use.keepBytes()));
            return List.of(ToolFinished.of(call, text, false));
        }
        String command = call.arguments().path("command").asText();
        if (call.name().equals("bash")) {
            world.referee.bashRuns(call.id());
        } else {
            command = "add " + call.arguments().path("content").asText() + " "
                    + call.arguments().path("path").asText();
        }
        Snapshot saved = shell(state, command, call.id(), true);
        long millis = Math.min(use.millisLeft(), world.time.latency());
        return List.of(new ToolFinished(
                call.id(), call.name(), "Done.", false, millis, saved.commit(), saved.changed(), null));
    }

    /** Runs a command, and keeps what the real {@link Scope} allows. */
    private Snapshot shell(AgentState state, String command, String author, boolean byModel) {
        List<String> words = List.of(command.split(" "));
        Map<String, List<String>> before = git.get(state.snapshot()).files();
        Map<String, List<String>> files = new TreeMap<>(before);
        if (words.get(0).equals("add")) {
            List<String> paths =
                    words.contains("$@") ? state.assignment().bounds().files() : words.subList(2, words.size());
            String by = words.contains("$@") ? author : author + " " + state.id();
            paths.stream()
                    .distinct()
                    .forEach(path -> FakeGit.append(files, path, words.get(1) + " " + by + " " + path));
        } else if (command.equals("mend") || command.equals("fix")) {
            files.replaceAll((path, lines) -> lines.stream()
                    .filter(line -> command.equals("mend") ? !line.equals(FakeGit.MARKER) : line.startsWith("good"))
                    .toList());
        }
        if (state.isReadOnly() || files.equals(before)) {
            return Snapshot.UNCHANGED;
        }
        Assignment.Bounds bounds = state.assignment().bounds();
        Scope scope = new Scope(bounds, state.conflicts(), byModel ? Set.copyOf(bounds.scripts()) : Set.of());
        List<String> changed = new ArrayList<>();
        List<String> undone = new ArrayList<>();
        before.forEach((path, lines) -> {
            if (!lines.equals(files.get(path))) {
                (scope.allows(path) ? changed : undone).add(path);
            }
        });
        undone.forEach(path -> files.put(path, before.get(path)));
        return new Snapshot(
                changed.isEmpty() ? null : git.commit(files, "Snapshot", state.snapshot()),
                changed,
                undone,
                "",
                List.of());
    }
}
