package dev.troupe.agent.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeRequest;
import dev.troupe.agent.model.ModelOutcome.Failed;
import dev.troupe.agent.model.ModelOutcome.Fault;
import dev.troupe.agent.model.Turn;
import dev.troupe.config.models.ModelCatalogue;
import dev.troupe.config.models.ModelInfo;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.Usage;
import java.util.List;
import org.junit.jupiter.api.Test;

class RequestAdjustmentsTest {
    private static final ModelInfo UNLISTED = ModelCatalogue.builtIn().info("anthropic/m");

    @Test
    void theCapDoublesAfterEachReplyThatThinkingUsedUp() {
        AgentFixture agent = with(UNLISTED);
        assertThat(capOf(agent.reply("Some text", Reply.Stop.CUT, Usage.NONE))).isEqualTo(8192);
        assertThat(List.of(capOf(starve(agent)), capOf(starve(agent)), capOf(starve(agent))))
                .containsExactly(16_384, 32_768, 65_536);
        assertThat(capOf(starve(with(new ModelInfo(0, 40_000, null))))).isEqualTo(40_000);
    }

    @Test
    void aDoubledCapThatIsRefusedIsTakenBackForGood() {
        AgentFixture agent = starve(with(UNLISTED)).outcome(new Failed(Fault.REJECTED, "Too large.", 0));
        assertThat(capOf(agent)).isEqualTo(8192);
        assertThat(capOf(starve(agent))).isEqualTo(8192);
        assertThat(agent.outcome(new Failed(Fault.REJECTED, "Never.", 0)).last(AgentEnded.class))
                .isNotNull();
    }

    @Test
    void theUsersCapIsSentAsGivenIfItLeavesRoomForThePrompt() {
        assertThat(capOf(starve(with(new ModelInfo(128_000, 100_000, null, 1, ModelInfo.Source.USER, null)))))
                .isEqualTo(100_000);
        assertThat(capOf(with(new ModelInfo(32_000, 32_000, null, 1, ModelInfo.Source.USER, null))))
                .isEqualTo(8000);
    }

    @Test
    void aCheckThatOutlastsTheShortCacheAsksForTheLongOne() {
        for (long millis : List.of(1000L, RequestAdjustments.SHORT_CACHE_MILLIS)) {
            AgentFixture agent = new AgentFixture();
            agent.commands = new Assignment.Commands(null, "make test", null, false);
            agent.start()
                    .say("Done.")
                    .feed(new CommandFinished(
                            CommandFinished.Purpose.CHECK,
                            "make test",
                            1,
                            false,
                            "",
                            millis,
                            null,
                            List.of(),
                            List.of()));
            assertThat(FakeRequest.encode(agent.modelCall().request()).findValuesAsText("ttl"))
                    .isEqualTo(millis == 1000 ? List.of() : List.of("1h", "1h", "1h"));
        }
    }

    @Test
    void staleThinkingIsLeftOutOnceAndLaterThinkingIsKept() {
        Failed stale = new Failed(Fault.STALE_REASONING, "Bound to a different conversation.", 0);
        AgentFixture agent = with(UNLISTED);
        agent.calls(agent.call("glob", "pattern", "a")).results("a").outcome(stale);
        agent.calls(agent.call("glob", "pattern", "b")).results("b");
        assertThat(agent.modelCall().request().turns())
                .filteredOn(Turn.Assistant.class::isInstance)
                .extracting(turn -> ((Turn.Assistant) turn).rewritten())
                .containsExactly(true, false);
        assertThat(agent.outcome(stale).last(AgentEnded.class)).isNull();
        assertThat(agent.outcome(stale).last(AgentEnded.class)).isNotNull();
    }

    @Test
    void aRefusalIsReportedAsOne() {
        assertThat(with(UNLISTED)
                        .reply("(cyber)", Reply.Stop.REFUSED, Usage.NONE)
                        .last(AgentEnded.class)
                        .reason())
                .contains("refusal", "no fault of the task", "anthropic/m", "(cyber)");
    }

    private static AgentFixture with(ModelInfo info) {
        AgentFixture agent = new AgentFixture();
        agent.info = info;
        return agent.start();
    }

    private static AgentFixture starve(AgentFixture agent) {
        return agent.reply("", Reply.Stop.CUT, Usage.NONE);
    }

    private static int capOf(AgentFixture agent) {
        return agent.modelCall().request().maxOutputTokens();
    }
}
