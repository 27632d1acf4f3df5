package dev.troupe.agent.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.context.Conversation;
import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.model.Turn;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentWarned;
import dev.troupe.state.event.AgentEvent.ContextMasked;
import dev.troupe.state.event.AgentEvent.ContextSummarised;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.Usage;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ContextReductionTest {
    private final AgentFixture rig = new AgentFixture();

    @Test
    void anyHistoryStaysValidAndWithinItsBudgetHoweverOftenItIsReduced() {
        Long only = Long.getLong("seed");
        List<RandomHistory> histories = (only == null
                        ? LongStream.rangeClosed(1, Long.getLong("histories", 36))
                        : LongStream.of(only))
                .mapToObj(seed -> new RandomHistory(seed).play())
                .toList();
        if (only == null) {
            assertThat(histories).anyMatch(history -> history.masks > 3);
            assertThat(histories).anyMatch(history -> history.summaries > 3);
            assertThat(histories).anyMatch(history -> history.overflows > 0);
        }
    }

    @Test
    void aHistoryOfToolOutputIsMaskedSeldomAndNeverSummarised() {
        rig.contextTokens = 30_000;
        rig.start();
        for (int step = 0; step < 60; step++) {
            rig.calls(rig.call("read", "path", "file" + step)).results("x".repeat(6000));
        }
        assertThat(rig.all(ContextMasked.class)).hasSizeBetween(1, 10);
        assertThat(rig.all(ContextSummarised.class)).isEmpty();
    }

    @Test
    void aServerThatTruncatesSilentlyIsWarnedOfOnce() {
        rig.start();
        for (int step = 0; step < 8; step++) {
            rig.reply("", Reply.Stop.COMPLETE, new Usage(2048, 0, 0, 10, 0.0), rig.call("read", "path", "file" + step))
                    .results("x".repeat(10_000));
        }
        assertThat(rig.all(AgentWarned.class)).hasSize(1);
    }

    @Test
    void overflowsThatNeverStopEndTheAgent() {
        rig.start().calls(rig.call("read", "path", "a")).results("x".repeat(30_000));
        for (int tries = 0; tries < 30 && rig.effect != null; tries++) {
            rig.outcome(new ModelOutcome.Failed(ModelOutcome.Fault.OVERFLOW, "Too long.", 0));
        }
        assertThat(rig.last(AgentEnded.class).reason()).contains("larger window");
    }

    @Test
    void whatItWasToldAfterAWholeSummaryIsTheLatestTurn() {
        Conversation conversation =
                Conversation.startingWith("Brief").summarised(0, "Summary", "").told("The check failed.");
        assertThat(conversation.items().get(conversation.latestTurn()).turn())
                .isEqualTo(new Turn.User("The check failed."));
    }
}
