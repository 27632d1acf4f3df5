package dev.troupe.coordinator.launch;

import static java.util.stream.Collectors.joining;

import dev.troupe.agent.context.RepositorySummary;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.ReviewMode;
import dev.troupe.coordinator.landing.BranchRewriter;
import dev.troupe.coordinator.landing.Integrator;
import dev.troupe.coordinator.landing.Rework;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.coordinator.runtime.BackgroundActorSystem;
import dev.troupe.coordinator.runtime.WorkerNodes;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.RunFollows;
import dev.troupe.state.event.RunEvent.RunResumed;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.event.RunEvent.UserTold;
import dev.troupe.state.journal.Journal;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.Review;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Folders;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Refs;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.shell.SandboxOpenings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts, resumes and forks runs. It does everything that comes before a {@link RunDriver} takes over. */
public final class Launcher {
    private static final int MAX_GOAL_CHARACTERS = 100_000;
    private static final int FORK_BATCH = 1000;

    private final RunEnvironment runEnvironment;
    private final Repository repository;
    private final WorkerNodes.Connector cluster;
    private final Consumer<String> notice;
    private @Nullable RunFollows follows;
    private @Nullable String branchName;
    private boolean stopsAtPlan;

    /** @param notice hears what the user should know */
    public Launcher(RunEnvironment runEnvironment, WorkerNodes.Connector cluster, Consumer<String> notice) {
        this.cluster = cluster;
        this.runEnvironment = runEnvironment;
        this.repository = runEnvironment.repository();
        this.notice = notice;
    }

    /** Names the branch of the run that this launcher starts or forks next. Null leaves it the default name. */
    public Launcher onBranch(@Nullable String name) {
        Optional.ofNullable(name).ifPresent(given -> BranchName.check(repository, given));
        branchName = name;
        return this;
    }

    private RunFolder createFolder() {
        RunFolder folder = repository.runs().create();
        Optional.ofNullable(branchName).ifPresent(name -> repository.runs().nameBranch(folder, name));
        return folder;
    }

    /** Makes the run that this launcher starts next a follow-up of an earlier one. */
    public Launcher following(RunFollows earlier) {
        follows = earlier;
        return this;
    }

    /** Makes the run that this launcher resumes next stop again once it has a plan. */
    public void stoppingAtPlan() {
        stopsAtPlan = true;
    }

    public RunDriver runForMcpClient(Plan plan) {
        return start(RunStarted.Mode.RUN, plan.goal(), plan, false, true);
    }

    /** @param plan null to have the planner make one */
    public RunDriver run(String goal, @Nullable Plan plan, boolean planOnly) {
        return start(RunStarted.Mode.RUN, goal, plan, planOnly, false);
    }

    /** One question is split by the planner, and several get an investigator each. */
    public RunDriver investigate(List<String> asked) {
        List<String> questions =
                asked.stream().map(runEnvironment.secrets()::redact).toList();
        if (questions.size() == 1) {
            return start(RunStarted.Mode.INVESTIGATE, questions.get(0), null, false, false);
        }
        String goal = IntStream.range(0, questions.size())
                .mapToObj(i -> (i + 1) + ". " + questions.get(i))
                .collect(joining("\n"));
        List<Plan.Task> tasks = IntStream.range(0, questions.size())
                .mapToObj(i -> Plan.Task.prompted("q" + (i + 1), true, questions.get(i)))
                .toList();
        return start(RunStarted.Mode.INVESTIGATE, goal, Plan.of(goal, tasks), false, false);
    }

    public RunDriver chat() {
        return start(
                RunStarted.Mode.CHAT,
                "Chat",
                Plan.of("Chat", List.of(Plan.Task.prompted(AgentIds.CHAT, false, "Talk with the user."))),
                false,
                false);
    }

    private static void checkLength(String goal) {
        if (goal.length() > MAX_GOAL_CHARACTERS) {
            throw new UserError("the goal has more than " + Text.count(MAX_GOAL_CHARACTERS, "character")
                    + ". Put the details in a file of the repository, and name it in the goal.");
        }
    }

    private RunDriver start(
            RunStarted.Mode mode, String goal, @Nullable Plan plan, boolean planOnly, boolean byMcpClient) {
        checkLength(goal);
        BackgroundActorSystem actors = BackgroundActorSystem.startInBackground();
        CompletableFuture<Void> trial = runEnvironment.trySandboxAhead();
        WorkerNodes nodes = null;
        Journal opened = null;
        try {
            String head = repository.head();
            Preflight preflight = new Preflight(runEnvironment, mode);
            preflight.checkStart(plan);
            runEnvironment.checkNoSecretInOptions();
            StartingPoint point = StartingPoint.of(
                    repository,
                    head,
                    mode == RunStarted.Mode.INVESTIGATE
                            || runEnvironment.settings().flag(Option.INCLUDE_DIRTY),
                    Stream.concat(
                                    runEnvironment.settings().texts(Option.COPY).stream(),
                                    Stream.ofNullable(plan == null ? null : plan.copy())
                                            .flatMap(List::stream))
                            .toList(),
                    notice);
            if (mode != RunStarted.Mode.INVESTIGATE) {
                point.checkNoSecret(repository, head, runEnvironment.secrets());
            }
            String base = point.base();
            preflight.checkPlan(plan, base);
            preflight.checkWorktree(base, notice);
            String workspace = runEnvironment
                    .secrets()
                    .redact(RepositorySummary.of(repository, base, point.status(), point.included()));
            nodes = planOnly ? null : joinCluster(mode, base, Set.of());
            RunFolder folder = createFolder();
            // The journal is locked first, so that gc does not mistake the folder for that of a failed start.
            Journal journal = Journal.tryOpen(folder.journal()).orElseThrow();
            opened = journal;
            repository.refs().set(Refs.pin(folder.id(), "base"), base);
            EventDraft started = new EventDraft(
                    null,
                    new RunStarted(
                            folder.id(),
                            mode,
                            runEnvironment.secrets().redact(goal),
                            base,
                            workspace,
                            runEnvironment.settings().stored(),
                            plan,
                            planOnly,
                            byMcpClient,
                            checkedOutBranch()));
            journal.appendNow(follows == null ? List.of(started) : List.of(started, new EventDraft(null, follows)));
            folder.announce();
            RunDriver driver = new RunDriver(runEnvironment, folder, journal, new RecoveredRun(), actors, nodes);
            driver.closeAlso(trial::join);
            return driver;
        } catch (RuntimeException e) {
            Optional.ofNullable(nodes).ifPresent(WorkerNodes::close);
            Optional.ofNullable(opened).ifPresent(Journal::close);
            actors.close();
            // If the process exited during the sandbox trial, the trial's folder would be left behind.
            trial.join();
            throw e;
        }
    }

    private @Nullable String checkedOutBranch() {
        String name = repository.git().text("branch", "--show-current");
        return name.isEmpty() ? null : name;
    }

    /** Returns null for a run on one machine, which loads none of the cluster's classes. */
    private @Nullable WorkerNodes joinCluster(RunStarted.Mode mode, String base, Set<String> known) {
        String folder = runEnvironment.settings().cluster();
        if (folder == null || mode == RunStarted.Mode.CHAT) {
            return null;
        }
        new Preflight(runEnvironment, mode).checkPortable(base);
        if (!SandboxOpenings.of(runEnvironment.settings()).isEmpty()) {
            notice.accept("--readable and --writable name paths of this machine, so they hold only for what runs here,"
                    + " such as verify. Give each 'troupe node' its own.");
        }
        return cluster.join(Path.of(folder), runEnvironment.settings(), known, notice);
    }

    /**
     * Whether a resume would do nothing but say again how the run ended.
     *
     * @param reviewGiven whether this resume has a {@code --review} of its own, and not only the run's stored one
     */
    public boolean isFinished(RunState run, boolean reviewGiven) {
        Review review = run.review();
        if (reviewGiven
                && runEnvironment.settings().review() == ReviewMode.ON
                && review != null
                && review.wasGivenUp()) {
            return false;
        }
        Refs.Branch branch = repository.refs().branch(repository.runs().branchOf(run.id()));
        boolean sameBranch =
                branch == null || branch.commit().equals(run.integration().tip());
        return run.status(false).isFinal()
                && sameBranch
                && Stream.of(
                                Option.VERIFY,
                                Option.ALLOW,
                                Option.REPAIRS,
                                Option.REPLANS,
                                Option.REVIEW,
                                Option.SETUP,
                                Option.COPY,
                                Option.NETWORK,
                                Option.READABLE,
                                Option.WRITABLE,
                                Option.COMMAND_TIME,
                                Option.MODEL)
                        .allMatch(option -> runEnvironment.settings().isAsIn(run.options(), option));
    }

    /** @param plan replaces the unfinished tasks, or null */
    public RunDriver resume(RunFolder folder, RecoveredRun recovered, boolean retry, @Nullable Plan plan) {
        RunState run = recovered.state();
        if (plan != null && run.start().mode() != RunStarted.Mode.RUN) {
            throw new UserError(run.id()
                    + " is not a run of a plan, so --plan cannot replace its tasks. Use --retry, or start a new run.");
        }
        new Preflight(runEnvironment, run.start().mode()).checkResume(run, retry, plan);
        String goal = plan == null || plan.goal().equals(run.start().goal()) ? null : plan.goal();
        Optional.ofNullable(goal).ifPresent(Launcher::checkLength);
        String name = repository.runs().branchOf(run.id());
        Refs.Branch branch = repository.refs().branch(name);
        boolean mayLand = retry
                || plan != null
                || run.status(false) == RunStatus.PAUSED
                || run.status(false) == RunStatus.INTERRUPTED;
        if (mayLand && branch != null && branch.checkedOutIn() != null) {
            throw Integrator.checkedOut(name, branch.checkedOutIn());
        }
        Journal journal = Journal.tryOpen(folder.journal()).orElseThrow(() -> stillRunning(folder));
        repository.refs().clearLocks(folder.id());
        return takeUp(
                folder,
                journal,
                recovered,
                new RunResumed(folder.id(), runEnvironment.settings().stored(), retry, plan, goal, stopsAtPlan));
    }

    /** Resumes a run after a change to the work that has landed. If the change is refused, nothing is recorded. */
    public RunDriver rework(RunFolder folder, RecoveredRun recovered, boolean retry, Rework request) {
        RunResumed resumed =
                new RunResumed(folder.id(), runEnvironment.settings().stored(), retry, null);
        Journal journal = Journal.tryOpen(folder.journal()).orElseThrow(() -> stillRunning(folder));
        List<EventDraft> events;
        try {
            repository.refs().clearLocks(folder.id());
            recovered.catchUp(journal);
            RunState run = recovered.state().after(List.of(new EventDraft(null, resumed)));
            boolean keepGreen = RunPolicy.of(
                            runEnvironment.settings(), run.planning().accepted(), true)
                    .keepGreen();
            events = new BranchRewriter(repository, folder.id(), runEnvironment.secrets(run)::redact)
                    .prepare(run, request, keepGreen);
            new Preflight(runEnvironment, run.start().mode()).checkResume(run.after(events), false, null);
        } catch (RuntimeException e) {
            journal.close();
            throw e;
        }
        return takeUp(folder, journal, recovered, resumed, events);
    }

    /** Tells the new goal to each agent whose task is unchanged in the new plan, since its brief has the old goal. */
    private static Stream<EventDraft> newsOfGoal(RunState run, RunResumed resumed) {
        Plan plan = resumed.plan();
        if (plan == null || resumed.goal() == null) {
            return Stream.empty();
        }
        return run.tasks().listed().stream()
                .filter(task -> task.phase() == TaskState.Phase.WORKING || task.phase() == TaskState.Phase.RETURNED)
                .filter(task ->
                        plan.tasks().contains(task.spec()) && task.spec().prompt() != null)
                .filter(task ->
                        task.spec().run() == null || run.agents().get(task.id()).steps() > 0)
                .map(task -> new EventDraft(
                        task.id(),
                        new UserTold(
                                "goal-" + run.seq() + "-" + task.id(),
                                "The goal of the whole run is now: " + resumed.goal())));
    }

    public static UserError stillRunning(RunFolder folder) {
        return new UserError("the run " + folder.id()
                + " is still running in another process. Follow it with: troupe journal " + folder.id() + " --follow");
    }

    /** Creates a run with the events of {@code source} up to {@code seq}, and the files as they were at that event. */
    public RunDriver fork(RunFolder source, long seq) {
        List<JournalEntry> kept = new ArrayList<>();
        try (JournalReader reader = source.reader()) {
            long last = reader.read(0, entry -> {
                if (entry.seq() <= seq) {
                    kept.add(entry);
                }
            });
            if (seq > last) {
                throw new UserError("the run " + source.id() + " has the events 1 to " + last
                        + ", so it cannot be forked at " + seq + ". List them with: troupe journal " + source.id());
            }
        }
        RecoveredRun recovered = new RecoveredRun();
        kept.forEach(recovered::accept);
        RunState then = recovered.state();
        new Preflight(runEnvironment, then.start().mode()).checkResume(then, false, null);
        if (!repository.commits().exist(RunRefs.of(then, then.id()).values())) {
            throw new UserError("the files of that moment are gone: gc has freed the snapshots of " + source.id()
                    + ". Start a new run.");
        }
        RunFolder folder = createFolder();
        try {
            Journal journal = Journal.tryOpen(folder.journal()).orElseThrow();
            Folders.copy(source.output(), folder.output());
            for (int start = 0; start < kept.size(); start += FORK_BATCH) {
                journal.copy(kept.subList(start, Math.min(kept.size(), start + FORK_BATCH)));
            }
            RunDriver driver = takeUp(
                    folder,
                    journal,
                    recovered,
                    new RunResumed(folder.id(), runEnvironment.settings().stored(), false, null));
            folder.announce();
            return driver;
        } catch (RuntimeException e) {
            folder.delete();
            throw e;
        }
    }

    private RunDriver takeUp(RunFolder folder, Journal journal, RecoveredRun recovered, RunResumed resumed) {
        return takeUp(
                folder,
                journal,
                recovered,
                resumed,
                newsOfGoal(recovered.state(), resumed).toList());
    }

    /** @param more the events that are journalled together with the resume */
    private RunDriver takeUp(
            RunFolder folder, Journal journal, RecoveredRun recovered, RunResumed resumed, List<EventDraft> more) {
        List<EventDraft> events = Stream.concat(Stream.of(new EventDraft(null, resumed)), more.stream())
                .toList();
        RunState run = recovered.state().after(events);
        WorkerNodes nodes = null;
        try {
            runEnvironment.checkNoSecretInOptions();
            nodes = resumed.planOnly()
                    ? null
                    : joinCluster(
                            run.start().mode(), run.start().base(), run.nodes().known());
            journal.appendNow(events);
            RunDriver driver = new RunDriver(
                    runEnvironment, folder, journal, recovered, BackgroundActorSystem.startInBackground(), nodes);
            Map<String, String> pins = RunRefs.of(driver.state(), folder.id());
            pins.entrySet().removeAll(repository.refs().pins(folder.id()).entrySet());
            repository.refs().setAll(pins);
            return driver;
        } catch (RuntimeException e) {
            Optional.ofNullable(nodes).ifPresent(WorkerNodes::close);
            journal.close();
            throw e;
        }
    }
}
