package dev.troupe.coordinator.runtime;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.troupe.agent.loop.AgentEffect;
import dev.troupe.agent.loop.AgentState;
import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.agent.runtime.AgentEffects;
import dev.troupe.agent.runtime.JournalNoteFeed;
import dev.troupe.config.models.ModelInfo;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.machine.RunInput;
import dev.troupe.coordinator.machine.RunMachine;
import dev.troupe.coordinator.machine.RunRules;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.AgentEvent.ModelRequested;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.AgentEvent.ToolStarted;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.RunResumed;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.journal.EventLog;
import dev.troupe.state.journal.Journal;
import dev.troupe.state.journal.JournalFailure;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.model.Usage;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.pekko.Done;
import org.apache.pekko.actor.testkit.typed.javadsl.ActorTestKit;
import org.apache.pekko.actor.testkit.typed.javadsl.BehaviorTestKit;
import org.apache.pekko.actor.testkit.typed.javadsl.TestProbe;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real actors on a real journal. Each agent runs one command, then reports. */
class CoordinatorActorTest {
    private static final ActorTestKit KIT = ActorTestKit.create(ConfigFactory.parseString(
            "pekko { loglevel = OFF, stdout-loglevel = OFF, actor.testkit.typed.single-expect-default = 60s }"));

    @TempDir
    Path folder;

    private final List<String> effects = new CopyOnWriteArrayList<>();
    /** How often the agent {@code a} is still to crash in its second model call. */
    private final AtomicInteger crashes = new AtomicInteger();

    @AfterAll
    static void shutDown() {
        KIT.shutdownTestKit();
    }

    private Journal started(String name, String... tasks) {
        Journal journal = Journal.tryOpen(folder.resolve(name)).orElseThrow();
        Plan plan = Plan.of(
                "Goal",
                Stream.of(tasks)
                        .map(id -> Plan.Task.prompted(id, true, "Look."))
                        .toList());
        journal.appendNow(List.of(new EventDraft(
                null,
                new RunStarted("run", RunStarted.Mode.RUN, "Goal", "base", "", Map.of(), plan, false, false, null))));
        return journal;
    }

    private CoordinatorActor.Wiring wiring(Journal journal, EventLog log) {
        return wiring(journal, log, new LocalWorker(log, new JournalNoteFeed(), job -> new Script()));
    }

    private CoordinatorActor.Wiring wiring(Journal journal, EventLog log, Worker worker) {
        ModelInfo info = new ModelInfo(0, 1000, null);
        RunRules rules = new RunRules(Settings.defaults(), true, false, Map.of(), "m", m -> info, m -> {}, List.of());
        return new CoordinatorActor.Wiring(
                RunState.replay(journal::replay),
                new RunMachine(rules),
                log,
                new Script(),
                worker,
                new JournalNoteFeed(),
                (state, entry) -> {},
                List.of(),
                3_600_000,
                new CompletableFuture<>());
    }

    private RunState drive(Journal journal, EventLog log) {
        return drive(wiring(journal, log));
    }

    private RunState drive(CoordinatorActor.Wiring wiring) {
        ActorRef<CoordinatorActor.Command> actor = KIT.spawn(CoordinatorActor.create(wiring));
        RunState last = wiring.result().orTimeout(60, TimeUnit.SECONDS).join();
        KIT.createTestProbe().expectTerminated(actor, Duration.ofSeconds(60));
        return last;
    }

    @Test
    void aCrashedAgentRestartsFromTheJournalThreeTimes() {
        crashes.set(AgentActor.MAX_RESTARTS);
        try (Journal journal = started("run", "a")) {
            assertThat(drive(journal, journal).status(false)).isEqualTo(RunStatus.SUCCEEDED);
        }
        assertThat(effects).containsExactly("a asks", "a runs", "a reports", "a reports", "a reports", "a reports");
    }

    @Test
    void atItsFourthCrashAnAgentFailsAloneWhileItsSiblingsFinish() {
        crashes.set(100);
        try (Journal journal = started("run", "a", "b", "c")) {
            RunState last = drive(journal, journal);
            assertThat(last.tasks().listed())
                    .extracting(TaskState::status)
                    .containsExactly(TaskStatus.FAILED, TaskStatus.DONE, TaskStatus.DONE);
            assertThat(last.tasks().get("a").ending().reason()).contains("It crashed 4 times", "a bug");
        }
        assertThat(crashes).hasValue(96);
    }

    @Test
    void aChildThatStopsWithoutAReportFailsItsTask() {
        try (Journal journal = started("run", "a")) {
            RunState last = drive(wiring(journal, journal, (job, supervisor) -> Behaviors.stopped()));

            assertThat(last.tasks().get("a").status()).isEqualTo(TaskStatus.FAILED);
            assertThat(last.tasks().get("a").ending().reason()).contains("for no known reason");
        }
    }

    @Test
    void anInputIsAcknowledgedOnceItIsRecordedAndAStopIsRecordedAfterTheChildrenAreGone() {
        try (Journal journal = started("run", "a")) {
            TestProbe<String> child = KIT.createTestProbe();
            RunEvent lastWords = new RunEvent.UserTold("m2", "Written as the child stops.");
            CoordinatorActor.Wiring wiring = wiring(
                    journal,
                    journal,
                    (job, supervisor) -> Behaviors.setup(context -> {
                        child.ref().tell("started");
                        return Behaviors.receive(Object.class)
                                .onSignal(PostStop.class, signal -> {
                                    journal.appendNow(List.of(new EventDraft("a", lastWords)));
                                    return Behaviors.same();
                                })
                                .build();
                    }));
            ActorRef<CoordinatorActor.Command> actor = KIT.spawn(CoordinatorActor.create(wiring));
            child.expectMessage("started");

            TestProbe<Done> sender = KIT.createTestProbe();
            RunEvent told = new RunEvent.UserTold("m1", "Hurry.");
            actor.tell(
                    new CoordinatorActor.Submit(new RunInput.Facts(List.of(new EventDraft("a", told))), sender.ref()));
            sender.expectMessage(Done.done());
            assertThat(journal.load("a").join()).extracting(JournalEntry::event).endsWith(told);

            actor.tell(new CoordinatorActor.Stop(RunStatus.INTERRUPTED, "A signal."));
            sender.expectTerminated(actor);
            List<Object> events = new ArrayList<>();
            journal.replay(entry -> events.add(entry.event()));
            assertThat(events).endsWith(lastWords, new RunEvent.RunEnded(RunStatus.INTERRUPTED, "A signal.", false));
        }
    }

    @Test
    void whicheverWriteFailsNothingUnrecordedIsDoneAndTheRunResumes() {
        for (int writes = 0; writes < 6; writes++) {
            effects.clear();
            try (Journal journal = started("run" + writes, "a")) {
                RunState last = drive(journal, new FillingDisk(journal, writes));
                assertThat(last.status(false)).isEqualTo(RunStatus.PAUSED);
                assertThat(last.ended().reason()).contains("the disk is full");
                List<JournalEntry> causes = new ArrayList<>(journal.load("a").join());
                causes.removeIf(
                        entry -> !(entry.event() instanceof ModelRequested || entry.event() instanceof ToolStarted));
                assertThat(effects).hasSameSizeAs(causes);

                journal.appendNow(List.of(new EventDraft(null, new RunResumed("run", Map.of(), false, null))));
                assertThat(drive(journal, journal).status(false)).isEqualTo(RunStatus.SUCCEEDED);
                assertThat(effects.stream().filter("a runs"::equals)).hasSizeLessThan(2);
            }
        }
    }

    @Test
    void anInputThatOvertakesTheStartDoesNotMakeItDecideTwice() {
        try (Journal journal = started("run", "a")) {
            FillingDisk disk = new FillingDisk(journal, 100) {
                @Override
                public CompletableFuture<List<JournalEntry>> append(List<EventDraft> drafts) {
                    effects.add("write");
                    return new CompletableFuture<>();
                }
            };
            BehaviorTestKit<CoordinatorActor.Command> actor =
                    BehaviorTestKit.create(CoordinatorActor.create(wiring(journal, disk)));
            actor.run(new CoordinatorActor.Submit(
                    new RunInput.CloseChat(), KIT.<Done>createTestProbe().ref()));
            actor.runOne();
            assertThat(effects).containsExactly("write");
        }
    }

    private final class Script implements Jobs, AgentEffects {
        @Override
        public CompletableFuture<RunInput> start(Job job) {
            throw new AssertionError("read-only tasks need no " + job);
        }

        @Override
        public CompletableFuture<List<AgentEvent>> perform(AgentState state, AgentEffect effect) {
            if (effect instanceof AgentEffect.UseTool use) {
                effects.add(state.id() + " runs");
                return completedFuture(List.of(ToolFinished.of(use.call(), "Ran.", false)));
            }
            if (!(effect instanceof AgentEffect.CallModel call)) {
                return completedFuture(List.of(new AgentTold(AgentTold.Reason.CONTEXT, "", 0)));
            }
            boolean first = call.request().turns().size() == 1;
            effects.add(state.id() + (first ? " asks" : " reports"));
            if (!first && state.id().equals("a") && crashes.getAndDecrement() > 0) {
                return failedFuture(new IllegalStateException("a bug"));
            }
            List<ToolCall> calls =
                    first ? List.of(new ToolCall("call", "bash", Json.object().put("command", "ls"), null)) : List.of();
            return completedFuture(List.of(
                    new ModelReplied(new Reply("m", "Done.", calls, Reply.Stop.COMPLETE, Usage.NONE, null), 1)));
        }

        @Override
        public void leave(AgentState state) {}
    }

    /** Takes so many writes, and then fails as a journal does. */
    private static class FillingDisk implements EventLog {
        private final Journal journal;
        private final AtomicInteger writesLeft;
        private volatile Consumer<JournalFailure> failed;

        FillingDisk(Journal journal, int writes) {
            this.journal = journal;
            this.writesLeft = new AtomicInteger(writes);
        }

        @Override
        public CompletableFuture<List<JournalEntry>> append(List<EventDraft> drafts) {
            if (writesLeft.getAndDecrement() > 0) {
                return journal.append(drafts);
            }
            JournalFailure failure = new JournalFailure("the disk is full", null);
            failed.accept(failure);
            return failedFuture(failure);
        }

        @Override
        public CompletableFuture<List<JournalEntry>> load(String agent) {
            return journal.load(agent);
        }

        @Override
        public void listen(Consumer<List<JournalEntry>> committed, Consumer<JournalFailure> onFailure) {
            failed = onFailure;
            journal.listen(committed, onFailure);
        }
    }
}
