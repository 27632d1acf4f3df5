package dev.troupe.app.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.cluster.coordinator.ClusterNodes;
import dev.troupe.config.document.Documents;
import dev.troupe.config.settings.Configuration;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.launch.Launcher;
import dev.troupe.coordinator.launch.RecoveredRun;
import dev.troupe.coordinator.launch.RunDriver;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.coordinator.plan.PlanParams;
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
        if (folder.isLive()) {
            throw Launcher.stillRunning(folder);
        }
        RecoveredRun recovered = RecoveredRun.read(folder);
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
                    state.planning().all().stream()
                            .flatMap(earlier -> Stream.ofNullable(earlier.overrides()))
                            .reduce(Map.of(), (older, newer) -> newer));
        } else if (!retry && state.start().mode() != RunStarted.Mode.CHAT && launcher.isFinished(state)) {
            return new PreparedRun(folder, state, null);
        }
        return PreparedRun.of(launcher.resume(folder, recovered, retry, plan));
    }

    /** Prepares the run that a server has asked this process for. */
    public PreparedRun prepare(SpawnRequest request) throws IOException {
        String text = request.texts().get(0);
        return switch (request.kind()) {
            case GOAL ->
                PreparedRun.of(launcher(withWaitingApprovals(environment())).run(text, null, false));
            case QUESTIONS ->
                PreparedRun.of(launcher(withWaitingApprovals(environment())).investigate(request.texts()));
            case PLAN, MCP_PLAN -> {
                RunEnvironment environment = withWaitingApprovals(environment());
                Plan plan = environment.readPlan(
                        new PlanParams(Documents.parse(text.getBytes(UTF_8), "plan"), Map.of(), Map.of()),
                        "Carry out the plan",
                        Set.of(),
                        false);
                Launcher launcher = launcher(withVerifyOf(plan, environment));
                yield PreparedRun.of(
                        request.kind() == SpawnRequest.Kind.PLAN
                                ? launcher.run(plan.goal(), plan, false)
                                : launcher.runForMcpClient(plan));
            }
            case REDO ->
                serversReworker()
                        .redo(
                                repository.runs().find(text),
                                request.texts().get(1),
                                request.texts().size() > 2 ? request.texts().get(2) : null);
            case DROP -> serversReworker().drop(repository.runs().find(text), request.texts().get(1));
            case ONTO -> serversReworker().onto(repository.runs().find(text), request.texts().get(1), false);
            case RESUME, RETRY ->
                resume(
                        repository.runs().find(text),
                        request.kind() == SpawnRequest.Kind.RETRY,
                        null,
                        this::environmentForServer);
        };
    }

    private RunReworker serversReworker() {
        return new RunReworker(repository, this, this::environmentForServer);
    }

    /** When a server resumes a run, the server's options must not replace the run's. */
    private RunEnvironment environmentForServer(RunState run) {
        if (run.start().mode() == RunStarted.Mode.CHAT) {
            throw new UserError(
                    run.id() + " is a chat, which needs a terminal. Continue it with: troupe resume " + run.id());
        }
        return withWaitingApprovals(environment(settings().resumingUnchanged(run.options())));
    }

    /**
     * Adds the plan's verify to the server's. The server's flag would otherwise replace it, unknown to the plan's
     * sender.
     */
    private static RunEnvironment withVerifyOf(Plan plan, RunEnvironment environment) {
        Settings settings = environment.settings();
        if (plan.verify() == null || !settings.isGiven(Option.VERIFY)) {
            return environment;
        }
        List<String> both = Stream.concat(plan.verify().stream(), settings.texts(Option.VERIFY).stream())
                .distinct()
                .toList();
        return environment.with(settings.with(Option.VERIFY, both));
    }

    /** A spawned run has nobody to ask, so its requests for approval wait for an answer from another process. */
    private static RunEnvironment withWaitingApprovals(RunEnvironment environment) {
        return environment.settings().isSet(Option.APPROVE) ? environment : environment.with(Option.APPROVE, "ask");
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
