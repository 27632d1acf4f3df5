package dev.troupe.coordinator.runtime;

import dev.troupe.agent.mcp.McpTools;
import dev.troupe.agent.model.HttpModelClient;
import dev.troupe.agent.runtime.Bulletin;
import dev.troupe.agent.runtime.ExternalTools;
import dev.troupe.agent.runtime.Knowledge;
import dev.troupe.agent.runtime.LocalAgents;
import dev.troupe.agent.runtime.Workshop;
import dev.troupe.config.Configuration;
import dev.troupe.config.Option;
import dev.troupe.config.Threads;
import dev.troupe.coordinator.cluster.Fleet;
import dev.troupe.coordinator.cluster.Home;
import dev.troupe.coordinator.gate.Admissions;
import dev.troupe.coordinator.gate.RunGate;
import dev.troupe.coordinator.machine.Input;
import dev.troupe.coordinator.machine.RunMachine;
import dev.troupe.state.Draft;
import dev.troupe.state.Inbox;
import dev.troupe.state.Journal;
import dev.troupe.state.RunEvent;
import dev.troupe.state.RunFolder;
import dev.troupe.state.RunStatus;
import dev.troupe.state.run.Planning;
import dev.troupe.state.run.RunState;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.typed.ActorRef;
import org.jspecify.annotations.Nullable;

/** One process's hold on one run: its journal, its actors and its worktrees. */
public final class RunDriver implements AutoCloseable {
    private static final long INBOX_MILLIS = 200;

    private final Site site;
    private final RunFolder folder;
    private final Journal journal;
    private final Actors actors;
    private final @Nullable Fleet fleet;
    private final Bulletin bulletin;
    private final Admissions admissions;
    private final RunState first;
    private final CompletableFuture<RunState> result = new CompletableFuture<>();
    private final CompletableFuture<ActorRef<CoordinatorActor.Command>> coordinator = new CompletableFuture<>();
    private final CompletableFuture<Void> interrupted = new CompletableFuture<>();
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    /** @param fleet null on one machine */
    RunDriver(Site site, RunFolder folder, Journal journal, Past past, Actors actors, @Nullable Fleet fleet) {
        this.fleet = fleet;
        this.site = site;
        this.folder = folder;
        this.journal = journal;
        this.actors = actors;
        this.admissions = new Admissions(site.settings(), site.models()::info, site.models()::warmsCache, new Random());
        past.catchUp(journal);
        this.first = past.state();
        this.bulletin = past.bulletin();
        admissions.restore(past.ledger());
        resources.push(this::deliverLateMessages);
        Optional.ofNullable(fleet).ifPresent(resources::push);
        resources.push(actors);
        resources.push(journal);
    }

    void closeAlso(AutoCloseable resource) {
        resources.addLast(resource);
    }

    public Site site() {
        return site;
    }

    public RunFolder folder() {
        return folder;
    }

    /** The state that this process found. */
    public RunState state() {
        return first;
    }

    /** Sets the run going. The future completes with its last state, after the audience has heard every entry. */
    @SuppressWarnings("FutureReturnValueIgnored") // The inbox is read until the thread is shut down.
    public CompletableFuture<RunState> start(Audience audience) {
        ScheduledExecutorService herald = Executors.newSingleThreadScheduledExecutor(Threads.named("troupe-audience"));
        resources.push(herald::shutdownNow);
        HttpModelClient client =
                new HttpModelClient(site.models(), site.repository().environment());
        resources.push(client);
        Workshop workshop = Workshop.open(
                site.repository(),
                folder,
                site.secrets(first),
                site.sandbox(),
                Knowledge.of(site.repository(), folder.id()),
                externalTools(audience));
        resources.push(workshop);
        RunGate gate = new RunGate(admissions);
        LocalAgents agents = new LocalAgents(
                workshop, client, gate, bulletin, first.start().base(), site.attended(), (agent, text) -> {
                    if (audience.streams(agent)) {
                        herald.execute(() -> audience.streamed(text));
                    }
                });
        List<Input> waiting =
                folder.inbox().messages().stream().<Input>map(Input.Steer::new).toList();
        long millisLeft = site.settings().amount(Option.MAX_TIME) - first.activeMillis();
        Jobs local = new LocalJobs(workshop, agents, audience);
        coordinator.complete(actors.spawn(
                CoordinatorActor.create(new CoordinatorActor.Wiring(
                        first,
                        new RunMachine(site.rules(workshop.externalTools().offered())),
                        journal,
                        fleet == null ? local : new ClusterJobs(local, fleet),
                        bulletin,
                        (state, entry) -> herald.execute(() -> audience.heard(state, entry)),
                        waiting,
                        millisLeft,
                        result)),
                "coordinator"));
        if (fleet != null) {
            fleet.serve(home(workshop, gate));
        }
        // The audience's thread blocks when nobody reads standard error, and a cancel must get through even then.
        ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor(Threads.named("troupe-inbox"));
        resources.push(poller::shutdownNow);
        poller.scheduleWithFixedDelay(this::readInbox, INBOX_MILLIS, INBOX_MILLIS, TimeUnit.MILLISECONDS);
        return result.thenApplyAsync(last -> last, herald);
    }

    private Home home(Workshop workshop, RunGate gate) {
        return new Home(
                first,
                workshop,
                journal,
                gate,
                bulletin,
                site.models().defaultModel(),
                site.catalogue(),
                site.attended(),
                site.whyNodesNeedSandbox(first.start().plan() == null),
                event -> submit(new Input.Facts(List.of(new Draft(null, event)))),
                reason -> coordinator.join().tell(new CoordinatorActor.Stop(RunStatus.PAUSED, reason)));
    }

    private ExternalTools externalTools(Audience audience) {
        if (site.mcpServers().isEmpty() || !mayCallModel()) {
            return ExternalTools.NONE;
        }
        McpTools.Surroundings surroundings = new McpTools.Surroundings(
                site.repository().environment(),
                site.secrets(),
                site.repository().checkout(),
                Configuration.contextTokens(site.settings(), false));
        return McpTools.start(site.mcpServers(), surroundings, interrupted, audience::warned);
    }

    /** A person's plan of commands alone does not, unless it comes to a repair. */
    private boolean mayCallModel() {
        Planning planning = first.planning();
        List<Planning.Authored> plans = planning.proposed() == null
                ? planning.accepted()
                : planning.accepted().plus(planning.proposed());
        boolean hasModel = site.models().defaultModel() != null || fleet != null;
        return plans.isEmpty()
                || plans.stream().anyMatch(plan -> plan.by() == RunEvent.Author.PLANNER)
                || plans.stream()
                        .flatMap(plan -> plan.plan().tasks().stream())
                        .anyMatch(task -> task.prompt() != null && (hasModel || task.model() != null));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A message that stays behind is offered again, and is then dropped.
    private void readInbox() {
        try {
            for (Inbox.Message message : folder.inbox().messages()) {
                submit(new Input.Steer(message))
                        .thenRunAsync(() -> folder.inbox().remove(message));
            }
        } catch (RuntimeException e) {
            // The next poll tries again. If this were thrown, there would be none.
        }
    }

    /** What came as the run stopped would else wait for the next resume, and a cancel would end that. */
    private void deliverLateMessages() {
        if (!folder.inbox().messages().isEmpty()) {
            Remote.deliver(folder);
        }
    }

    /** Completes once the input is in the journal. */
    public CompletableFuture<Void> submit(Input input) {
        CompletableFuture<Void> taken = new CompletableFuture<>();
        coordinator.join().tell(new CoordinatorActor.Submit(input, taken));
        return taken;
    }

    /** Stops all work, so that it can be resumed. Safe from any thread, and before {@link #start}. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void interrupt() {
        interrupted.complete(null);
        coordinator.thenAccept(
                actor -> actor.tell(new CoordinatorActor.Stop(RunStatus.INTERRUPTED, "It was stopped by a signal.")));
    }

    /** Ends every command, then lets go of the worktrees and the journal. */
    @Override
    public void close() {
        while (!resources.isEmpty()) {
            try {
                resources.pop().close();
            } catch (Exception e) {
                // The others must be closed all the same, and the process is about to end.
            }
        }
    }
}
