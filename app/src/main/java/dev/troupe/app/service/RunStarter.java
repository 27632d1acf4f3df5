package dev.troupe.app.service;

import dev.troupe.cluster.coordinator.ClusterNodes;
import dev.troupe.config.settings.Configuration;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.launch.Launcher;
import dev.troupe.coordinator.launch.RecoveredRun;
import dev.troupe.coordinator.launch.RunDriver;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.RunState;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.shell.SandboxOpenings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts, resumes and forks a run in this process. A run that a server spawns comes through here in its own process. */
public final class RunStarter {
    /** Reads the plan that replaces a run's unfinished tasks. It is asked only once the run's state is known. */
    public interface PlanSource {
        /** @param overrides the values of {@code --set} that the run has had so far */
        Plan read(
                RunEnvironment environment,
                String goal,
                Set<String> done,
                boolean hasVerify,
                Map<String, String> overrides)
                throws IOException;
    }

    private final Repository repository;
    private final Supplier<Configuration> configuration;
    private final Path directory;
    private final boolean attended;
    private final Consumer<String> notice;

    RunStarter(
            Repository repository,
            Supplier<Configuration> configuration,
            Path directory,
            boolean attended,
            Consumer<String> notice) {
        this.repository = repository;
        this.configuration = configuration;
        this.directory = directory;
        this.attended = attended;
        this.notice = notice;
    }

    /** Returns the environment of a new run. */
    public RunEnvironment environment() {
        return environment(settings());
    }

    /** Returns the launcher of a new run. */
    public Launcher launcher() {
        return launcher(environment());
    }

    public Launcher launcher(RunEnvironment environment) {
        // A method reference would load the cluster's classes for a run on one machine too.
        return new Launcher(
                environment,
                (folder, settings, known, notice) -> ClusterNodes.join(folder, settings, known, notice),
                notice);
    }

    /** Returns the operations that change a stopped run's landed work. */
    public RunReworker reworker() {
        return new RunReworker(repository, this, this::environmentOf);
    }

    /** Returns an environment with a run's own options, except for those that the user has given anew. */
    private RunEnvironment environmentOf(RunState run) {
        return environment(settings().resuming(run.options()));
    }

    public RunDriver fork(RunFolder source, long seq, @Nullable String branch) {
        return launcher(environmentOf(RunState.read(source))).onBranch(branch).fork(source, seq);
    }

    /** Resumes a run with its own options, except for those that the user has given anew. */
    public PreparedRun resume(RunFolder folder, boolean retry, @Nullable PlanSource newPlan) throws IOException {
        return resume(folder, retry, newPlan, this::environmentOf);
    }

    PreparedRun resume(
            RunFolder folder,
            boolean retry,
            @Nullable PlanSource newPlan,
            Function<RunState, RunEnvironment> environmentOf)
            throws IOException {
        RecoveredRun recovered = readStopped(folder);
        RunState state = recovered.state();
        RunEnvironment environment = environmentOf.apply(state);
        Launcher launcher = launcher(environment);
        Plan plan = null;
        if (newPlan != null) {
            RunPolicy policy =
                    RunPolicy.of(environment.settings(), state.planning().accepted(), true);
            plan = newPlan.read(
                    environment,
                    state.start().goal(),
                    state.tasks().done(),
                    !policy.verify().isEmpty(),
                    overridesOf(state));
            checkVerifyRuns(state, plan, environment.settings());
        } else if (!retry
                && state.start().mode() != RunStarted.Mode.CHAT
                && launcher.isFinished(state, settings().origin(Option.REVIEW) == Settings.Origin.FLAG)) {
            return new PreparedRun(folder, state, null);
        }
        return PreparedRun.of(launcher.resume(folder, recovered, retry, plan));
    }

    /** A {@code --verify} replaces a plan's. That is refused if it is the run's stored one, which the user may not think of. */
    private void checkVerifyRuns(RunState run, Plan plan, Settings settings) {
        List<String> overridden = PlanEdits.overriddenVerify(run, plan, settings);
        if (overridden.isEmpty()) {
            return;
        }
        String named = PlanEdits.named(overridden);
        if (!settings().isGiven(Option.VERIFY)) {
            throw new UserError("this run has a --verify, which replaces the plan's, so " + named + " would not run."
                    + " Add a --verify for each command that is to run. It has now: "
                    + PlanEdits.named(settings.texts(Option.VERIFY)));
        }
        notice.accept("--verify replaces the plan's verify, so this does not run: " + named);
    }

    /** Prepares the run that a server has asked this process for. */
    public PreparedRun prepare(SpawnRequest request) throws IOException {
        return new SpawnHandler(repository, this, request).prepare();
    }

    /** Returns an environment with a run's own options, which the flags of this process do not replace. */
    RunEnvironment unchangedEnvironmentOf(RunState run) {
        return environment(settings().resumingUnchanged(run.options()));
    }

    static RecoveredRun readStopped(RunFolder folder) {
        if (folder.isLive()) {
            throw Launcher.stillRunning(folder);
        }
        return RecoveredRun.read(folder);
    }

    /** Returns the values of {@code --set} that the run has had so far. */
    static Map<String, String> overridesOf(RunState run) {
        return run.planning().all().stream()
                .flatMap(earlier -> Stream.ofNullable(earlier.overrides()))
                .reduce(Map.of(), (older, newer) -> newer);
    }

    private Settings settings() {
        return configuration.get().settings();
    }

    private RunEnvironment environment(Settings given) {
        Settings settings = SandboxOpenings.absolute(given, directory, repository.environment());
        String cluster = settings.cluster();
        // The run stores its options and may be resumed from another folder, so this path is made absolute.
        return new RunEnvironment(
                repository,
                cluster == null
                        ? settings
                        : settings.with(
                                Option.CLUSTER, directory.resolve(cluster).toString()),
                configuration.get().catalogue(),
                configuration.get().mcpServers(),
                attended);
    }
}
