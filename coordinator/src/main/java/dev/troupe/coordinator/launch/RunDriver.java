package dev.troupe.coordinator.launch;

import dev.troupe.agent.mcp.McpTools;
import dev.troupe.agent.model.http.HttpModelClient;
import dev.troupe.agent.runtime.CommandObserver;
import dev.troupe.agent.runtime.ExternalTools;
import dev.troupe.agent.runtime.JournalNoteFeed;
import dev.troupe.agent.runtime.KnowledgeStore;
import dev.troupe.agent.runtime.LocalAgents;
import dev.troupe.agent.runtime.RunResources;
import dev.troupe.config.settings.Configuration;
import dev.troupe.config.settings.Option;
import dev.troupe.coordinator.gate.AdmissionControl;
import dev.troupe.coordinator.gate.RunGate;
import dev.troupe.coordinator.machine.RunInput;
import dev.troupe.coordinator.machine.RunMachine;
import dev.troupe.coordinator.runtime.BackgroundActorSystem;
import dev.troupe.coordinator.runtime.CoordinatorActor;
import dev.troupe.coordinator.runtime.CoordinatorServices;
import dev.troupe.coordinator.runtime.LocalJobs;
import dev.troupe.coordinator.runtime.LocalWorker;
import dev.troupe.coordinator.runtime.RunListener;
import dev.troupe.coordinator.runtime.Worker;
import dev.troupe.coordinator.runtime.WorkerNodes;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.journal.Inbox;
import dev.troupe.state.journal.Journal;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.PlanningState;
import dev.troupe.state.run.RunState;
import dev.troupe.support.io.Threads;
import dev.troupe.support.io.Version;
import dev.troupe.support.log.LogFile;
import dev.troupe.support.log.LogLevel;
import dev.troupe.support.log.Logs;
import dev.troupe.support.log.Unawaited;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.pekko.Done;
import org.apache.pekko.actor.typed.ActorRef;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drives one run in this process, and owns its journal, log, actors and worktrees until it is closed. */
public final class RunDriver implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RunDriver.class);

    private static final long INBOX_MILLIS = 200;

    private final RunEnvironment runEnvironment;
    private final RunFolder folder;
    private final Journal journal;
    private final BackgroundActorSystem actors;
    private final @Nullable WorkerNodes nodes;
    private final JournalNoteFeed noteFeed;
    private final AdmissionControl admissions;
    private final RunState first;
    private final CompletableFuture<RunState> result = new CompletableFuture<>();
    private final CompletableFuture<ActorRef<CoordinatorActor.Command>> coordinator = new CompletableFuture<>();
    private final CompletableFuture<Void> interrupted = new CompletableFuture<>();
    private final Deque<AutoCloseable> closeables = new ArrayDeque<>();

    /** @param nodes null on one machine */
    RunDriver(
            RunEnvironment runEnvironment,
            RunFolder folder,
            Journal journal,
            RecoveredRun recovered,
            BackgroundActorSystem actors,
            @Nullable WorkerNodes nodes) {
        this.nodes = nodes;
        this.runEnvironment = runEnvironment;
        this.folder = folder;
        this.journal = journal;
        this.actors = actors;
        this.admissions = new AdmissionControl(
                runEnvironment.settings(),
                runEnvironment.models()::info,
                runEnvironment.models()::warmsCache,
                new Random());
        recovered.catchUp(journal);
        this.first = recovered.state();
        this.noteFeed = recovered.noteFeed();
        admissions.restore(recovered.ledger());
        openLog();
        closeables.push(this::deliverLateMessages);
        Optional.ofNullable(nodes).ifPresent(closeables::push);
        closeables.push(actors);
        closeables.push(journal);
    }

    private void openLog() {
        LogLevel level = runEnvironment.settings().logLevel();
        closeables.push(Logs.open(new LogFile(folder.log(), level, runEnvironment.secrets(first)::redact)));
        LOG.info(
                "Troupe {} drives the run {} from event {}, in process {} with Java {} on {}.",
                Version.number(),
                folder.id(),
                first.seq(),
                ProcessHandle.current().pid(),
                System.getProperty("java.version"),
                System.getProperty("os.name"));
    }

    private static void logEntry(JournalEntry entry) {
        if (entry.event() instanceof RunEvent.RunEnded end) {
            LOG.info("The run ended at event {}: {}", entry.seq(), end);
        } else if (LOG.isDebugEnabled()) {
            String agent = entry.agent() == null ? "the run" : entry.agent();
            LOG.debug(
                    "Event {} of {}: {}",
                    entry.seq(),
                    agent,
                    entry.event().getClass().getSimpleName());
        }
    }

    void closeAlso(AutoCloseable resource) {
        closeables.addLast(resource);
    }

    public RunEnvironment runEnvironment() {
        return runEnvironment;
    }

    public RunFolder folder() {
        return folder;
    }

    /** Returns the run's state as it was when this process took it over. */
    public RunState state() {
        return first;
    }

    /** Starts the run. The future completes with its last state, after the listener has been given every entry. */
    public CompletableFuture<RunState> start(RunListener listener) {
        ScheduledExecutorService listenerThread =
                Executors.newSingleThreadScheduledExecutor(Threads.named("troupe-listener"));
        closeables.push(listenerThread::shutdownNow);
        HttpModelClient client = new HttpModelClient(
                runEnvironment.models(), runEnvironment.repository().environment(), runEnvironment.keyCommands());
        closeables.push(client);
        RunResources resources = RunResources.open(
                runEnvironment.repository(),
                folder,
                runEnvironment.secrets(first),
                runEnvironment.sandbox(),
                KnowledgeStore.of(runEnvironment.repository(), folder.id()),
                externalTools(listener),
                CommandObserver.of(
                        folder,
                        event -> Unawaited.logFailure(
                                "Recording a run of setup",
                                submit(new RunInput.Facts(List.of(new EventDraft(null, event)))))));
        closeables.push(resources);
        LOG.info("Sandbox: {}", runEnvironment.sandbox().description());
        RunGate gate = new RunGate(admissions);
        LocalAgents agents = new LocalAgents(
                resources, client, gate, noteFeed, first.start().base(), runEnvironment.attended(), (agent, text) -> {
                    if (listener.streams(agent)) {
                        listenerThread.execute(() -> listener.streamed(text));
                    }
                });
        List<RunInput> waiting = folder.inbox().messages().stream()
                .<RunInput>map(RunInput.Steer::new)
                .toList();
        long millisLeft = runEnvironment.settings().amount(Option.MAX_TIME) - first.activeMillis();
        Worker local = new LocalWorker(journal, noteFeed, job -> agents.of(job.agent(), job.provision()));
        coordinator.complete(actors.spawn(
                CoordinatorActor.create(new CoordinatorActor.Wiring(
                        first,
                        new RunMachine(
                                runEnvironment.rules(resources.externalTools().offered())),
                        journal,
                        new LocalJobs(resources, listener),
                        nodes == null ? local : nodes.serve(services(resources, gate), actors, local),
                        noteFeed,
                        (state, entry) -> {
                            logEntry(entry);
                            listenerThread.execute(() -> listener.heard(state, entry));
                        },
                        waiting,
                        millisLeft,
                        result)),
                "coordinator"));
        // The inbox has its own thread, because the listener's thread blocks when nobody reads standard error, and a
        // cancel must get through even then.
        ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor(Threads.named("troupe-inbox"));
        closeables.push(poller::shutdownNow);
        Unawaited.repeat("Reading the inbox", poller, INBOX_MILLIS, this::readInbox);
        return result.thenApplyAsync(last -> last, listenerThread);
    }

    private CoordinatorServices services(RunResources resources, RunGate gate) {
        return new CoordinatorServices(
                first,
                resources,
                journal,
                gate,
                noteFeed,
                runEnvironment.models().defaultModel(),
                runEnvironment.catalogue(),
                runEnvironment.attended(),
                runEnvironment.whyNodesNeedSandbox(first.start().plan() == null
                        || first.planning().all().stream()
                                .flatMap(plan -> plan.tasks().stream())
                                .anyMatch(Plan.Task::learn)),
                event -> submit(new RunInput.Facts(List.of(new EventDraft(null, event)))),
                reason -> coordinator.join().tell(new CoordinatorActor.Stop(RunStatus.PAUSED, reason)));
    }

    private ExternalTools externalTools(RunListener listener) {
        if (runEnvironment.mcpServers().isEmpty() || !mayCallModel()) {
            return ExternalTools.NONE;
        }
        McpTools.Surroundings surroundings = new McpTools.Surroundings(
                runEnvironment.repository().environment(),
                runEnvironment.secrets(),
                runEnvironment.repository().checkout(),
                Configuration.contextTokens(runEnvironment.settings(), false));
        return McpTools.start(runEnvironment.mcpServers(), surroundings, interrupted, warning -> {
            LOG.warn(warning);
            listener.warned(warning);
        });
    }

    /** A plan that a person wrote and that holds only commands calls no model, unless it needs a repair. */
    private boolean mayCallModel() {
        PlanningState planning = first.planning();
        List<PlanningState.Authored> plans = planning.proposed() == null
                ? planning.accepted()
                : planning.accepted().plus(planning.proposed());
        boolean hasModel = runEnvironment.models().defaultModel() != null || nodes != null;
        return plans.isEmpty()
                || plans.stream().anyMatch(plan -> plan.by() == RunEvent.Author.PLANNER)
                || plans.stream()
                        .flatMap(plan -> plan.plan().tasks().stream())
                        .anyMatch(task -> task.prompt() != null && (hasModel || task.model() != null));
    }

    /** A message that could not be removed is offered again, and the machine then drops it. */
    private void readInbox() {
        for (Inbox.Message message : folder.inbox().messages()) {
            Unawaited.logFailure(
                    "Taking a message from the inbox",
                    submit(new RunInput.Steer(message))
                            .thenRunAsync(() -> folder.inbox().remove(message)));
        }
    }

    /**
     * Records messages that arrived as the run stopped. Otherwise they would wait for the next resume, and a cancel
     * among them would end that resume.
     */
    private void deliverLateMessages() {
        if (!folder.inbox().messages().isEmpty()) {
            RunControl.deliver(folder);
        }
    }

    /** Completes once the input is in the journal. */
    public CompletableFuture<Void> submit(RunInput input) {
        return actors.<CoordinatorActor.Command, Done>ask(
                        coordinator.join(), replyTo -> new CoordinatorActor.Submit(input, replyTo))
                .thenAccept(done -> {});
    }

    /** Stops all work, so that it can be resumed. Safe from any thread, and before {@link #start}. */
    public void interrupt() {
        interrupted.complete(null);
        Unawaited.logFailure(
                "Interrupting the run",
                coordinator.thenAccept(actor ->
                        actor.tell(new CoordinatorActor.Stop(RunStatus.INTERRUPTED, "It was stopped by a signal."))));
    }

    /** Ends every command, then lets go of the worktrees and the journal. */
    @Override
    public void close() {
        while (!closeables.isEmpty()) {
            try {
                closeables.pop().close();
            } catch (Exception e) {
                // The other resources must still be closed.
                LOG.warn("A resource of the run could not be closed.", e);
            }
        }
    }
}
