package dev.troupe.agent.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.troupe.agent.loop.AgentEffect;
import dev.troupe.agent.loop.AgentRules;
import dev.troupe.agent.loop.AgentState;
import dev.troupe.config.models.ModelInfo;
import dev.troupe.config.settings.ApprovalMode;
import dev.troupe.config.settings.Limits;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.journal.Journal;
import dev.troupe.state.model.Assignment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.pekko.actor.testkit.typed.javadsl.ActorTestKit;
import org.apache.pekko.actor.testkit.typed.javadsl.TestProbe;
import org.apache.pekko.actor.typed.ActorRef;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The supervision of one agent's actor, on a real journal. The test plays its effects and its supervisor. */
class AgentActorTest {
    private static final ActorTestKit KIT = ActorTestKit.create(ConfigFactory.parseString(
            "pekko { loglevel = OFF, stdout-loglevel = OFF, actor.testkit.typed.single-expect-default = 60s }"));

    private record Asked(AgentEffect effect, CompletableFuture<List<AgentEvent>> outcome) {}

    private final TestProbe<AgentActor.Report> supervisor = KIT.createTestProbe();
    private final TestProbe<Asked> effects = KIT.createTestProbe();
    private final List<String> departures = new CopyOnWriteArrayList<>();
    private Journal journal;
    private ActorRef<AgentActor.Command> actor;

    @BeforeEach
    void start(@TempDir Path folder) {
        journal = Journal.tryOpen(folder.resolve("journal")).orElseThrow();
        Assignment assignment = new Assignment(
                Assignment.Duty.EDIT,
                "base",
                "System.",
                "Brief.",
                "",
                Assignment.Bounds.NOTHING,
                Assignment.Commands.NONE,
                new Limits(1000, 1_000_000, 1_000_000_000, 1000),
                null,
                null);
        journal.appendNow(List.of(new EventDraft("a", new AgentAssigned(assignment))));
        AgentRules rules = new AgentRules(
                ApprovalMode.ASK, true, "m", model -> new ModelInfo(0, 1000, null), 64_000, List.of(), List.of());
        AgentEffects played = new AgentEffects() {
            @Override
            public CompletableFuture<List<AgentEvent>> perform(AgentState state, AgentEffect effect) {
                Asked asked = new Asked(effect, new CompletableFuture<>());
                effects.ref().tell(asked);
                return asked.outcome();
            }

            @Override
            public void leave(AgentState state) {
                departures.add(state == null ? "abandoned" : "rested");
            }
        };
        actor = KIT.spawn(AgentActor.create(
                new AgentActor.Wiring("a", journal, rules, new JournalNoteFeed(), played), supervisor.ref()));
    }

    @AfterEach
    void stop() {
        KIT.stop(actor, Duration.ofSeconds(60));
        journal.close();
    }

    @AfterAll
    static void shutDown() {
        KIT.shutdownTestKit();
    }

    private CompletableFuture<List<AgentEvent>> expect(Class<? extends AgentEffect> kind) {
        Asked asked = effects.receiveMessage();
        assertThat(asked.effect()).isInstanceOf(kind);
        return asked.outcome();
    }

    @Test
    void afterACrashItGoesOnFromTheJournalAndDoesNotRepeatWhatIsRecorded() {
        expect(AgentEffect.Orient.class).complete(List.of(new AgentTold(AgentTold.Reason.CONTEXT, "", 0)));
        expect(AgentEffect.CallModel.class).completeExceptionally(new IllegalStateException("a bug"));

        assertThat(supervisor.expectMessageClass(AgentActor.Crashed.class).cause())
                .contains("a bug");
        assertThat(expect(AgentEffect.CallModel.class)).isNotDone();
        assertThat(departures).containsExactly("abandoned");
    }

    @Test
    void aBugInTheLoopIsACrashLikeAFailedEffect() {
        expect(AgentEffect.Orient.class).complete(null);

        assertThat(supervisor.expectMessageClass(AgentActor.Crashed.class).cause())
                .contains("NullPointerException");
        assertThat(expect(AgentEffect.Orient.class)).isNotDone();
    }

    @Test
    void theCrashAfterItsLastRestartStopsItForGood() {
        for (int crash = 0; crash <= AgentActor.MAX_RESTARTS; crash++) {
            expect(AgentEffect.Orient.class).completeExceptionally(new IllegalStateException("bug " + crash));
            assertThat(supervisor.expectMessageClass(AgentActor.Crashed.class).cause())
                    .contains("bug " + crash);
        }

        supervisor.expectTerminated(actor);
        assertThat(departures).hasSize(AgentActor.MAX_RESTARTS + 1).containsOnly("abandoned");
    }

    @Test
    void stoppingItCancelsTheEffectThatIsUnderWay() {
        CompletableFuture<List<AgentEvent>> underWay = expect(AgentEffect.Orient.class);

        KIT.stop(actor, Duration.ofSeconds(60));

        assertThat(underWay).isCancelled();
        assertThat(departures).containsExactly("abandoned");
    }

    @Test
    void itReportsItsRestOnlyAfterTheJournalHasTheReason() {
        AgentBlocked block = new AgentBlocked("No budget.", true);
        expect(AgentEffect.Orient.class).complete(List.of(block));

        supervisor.expectMessage(new AgentActor.Rested("a"));
        assertThat(journal.load("a").join()).extracting(JournalEntry::event).endsWith(block);
        supervisor.expectTerminated(actor);
        assertThat(departures).containsExactly("rested");
    }
}
