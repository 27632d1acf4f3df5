package dev.troupe.coordinator.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.AgentEvent.ModelRequested;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.Usage;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SpendingLedgerTest {
    private static final ModelRequested CALL = new ModelRequested(1, 900, false, 1000, 0.5);
    private static final ModelReplied REPLY = new ModelReplied(
            new Reply("m", "Done.", List.of(), Reply.Stop.COMPLETE, new Usage(800, 0, 0, 5, 0.25), null), 0);

    @Test
    void anAnsweredCallCountsAsReported() {
        assertThat(spent(CALL, REPLY)).isEqualTo(REPLY.reply().usage());
    }

    @Test
    void eachCallThatAKillCutOffCountsItsInput() {
        assertThat(spent(CALL)).isEqualTo(new Usage(1000, 0, 0, 0, 0.5));
        assertThat(spent(CALL, CALL, CALL, REPLY)).isEqualTo(new Usage(2800, 0, 0, 5, 1.25));
    }

    @Test
    void aFailedCallCountsOnlyIfItsReplyHadBegun() {
        assertThat(spent(CALL, failed(true), CALL, failed(false), CALL, new AgentBlocked("No room.", false)))
                .isEqualTo(new Usage(1000, 0, 0, 0, 0.5));
    }

    private static ModelFailed failed(boolean billed) {
        return new ModelFailed("m", "Broken.", 0, 0, false, false, billed, false, null);
    }

    private static Usage spent(AgentEvent... events) {
        SpendingLedger ledger = new SpendingLedger();
        for (int i = 0; i < events.length; i++) {
            ledger.accept(new JournalEntry(i + 1, 0, "agent", events[i]));
        }
        List<Usage> parts = new ArrayList<>();
        ledger.forEach((agent, usage) -> parts.add(usage));
        return parts.stream().reduce(ledger.cutOff(), Usage::plus);
    }
}
