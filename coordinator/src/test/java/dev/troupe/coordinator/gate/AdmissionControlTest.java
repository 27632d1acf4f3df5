package dev.troupe.coordinator.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.model.ModelOutcome.Fault;
import dev.troupe.agent.runtime.ModelGate.Admission;
import dev.troupe.agent.runtime.ModelGate.Admitted;
import dev.troupe.agent.runtime.ModelGate.Claim;
import dev.troupe.agent.runtime.ModelGate.Refused;
import dev.troupe.config.models.ModelInfo;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.Usage;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AdmissionControlTest {
    /** A dollar for a thousand tokens. */
    private static final ModelInfo INFO = new ModelInfo(
            0, 8000, new ModelInfo.Prices(1000, 1000, 1000, 1000, new ModelInfo.Tier(Long.MAX_VALUE, 1, 1)));

    private static final Claim A = claim("a");
    private static final Claim B = claim("b");
    private static final Claim C = claim("c");
    private static final Admitted WHOLE = new Admitted(8000);

    private boolean warms;
    private AdmissionControl gate = with(Option.MAX_COST, "1000");
    private long now;

    private static Claim claim(String agent) {
        return new Claim(agent, "m", 1, 2000, 8000, false);
    }

    private AdmissionControl with(Option option, String value) {
        return new AdmissionControl(
                Settings.defaults().with(option, value), model -> INFO, model -> warms, new Random(1));
    }

    private List<Admission> ask(Claim... claims) {
        List.of(claims).forEach(gate::request);
        return gate.decide(now).stream()
                .map(AdmissionControl.Verdict::admission)
                .toList();
    }

    private static Reply reply(long tokens) {
        return new Reply("m", "", List.of(), Reply.Stop.COMPLETE, new Usage(tokens, 0, 0, 0, tokens / 1000.0), null);
    }

    private void answer(Claim claim, long tokens) {
        gate.settle(claim, new ModelOutcome.Answered(reply(tokens)), now);
    }

    private void fault(Claim claim, Fault fault, long retryAfterMillis) {
        gate.settle(claim, new ModelOutcome.Failed(fault, "It said no.", retryAfterMillis), now);
    }

    private static void assertRefused(List<Admission> admissions, String words, boolean everyone) {
        assertThat(admissions).singleElement().isInstanceOfSatisfying(Refused.class, refused -> {
            assertThat(refused.reason()).contains(words);
            assertThat(refused.everyone()).isEqualTo(everyone);
        });
    }

    @Test
    void callsBeyondAModelsSlotsWaitTheirTurnAndHoldUpNoOtherModel() {
        gate = new AdmissionControl(
                Settings.defaults(),
                model -> new ModelInfo(0, 8000, null, 2, ModelInfo.Source.CATALOGUE, null),
                model -> false,
                new Random(1));
        assertThat(ask(A, B, C)).hasSize(2);
        assertThat(ask(new Claim("d", "other", 1, 2000, 8000, false))).hasSize(1);
        answer(A, 10);
        assertThat(ask()).hasSize(1);
    }

    @Test
    void aServerWhoseSlotsShareAFullWindowGetsOneCallAtATime() {
        ask(A, B);
        gate.settle(A, new ModelOutcome.Failed(Fault.PASSING, "500: Context size has been exceeded.", 0), now);
        now += 60_000;
        assertThat(ask(A, C)).isEmpty();
        answer(B, 10);
        assertThat(ask()).hasSize(1);
        answer(A, 10);
        assertThat(ask(B)).hasSize(1);
    }

    @Test
    void aCallThatCannotBeReservedWaitsForThoseInFlight() {
        gate = with(Option.MAX_TOKENS, "16095");
        assertThat(ask(A, B)).containsExactly(WHOLE);
        answer(A, 3000);
        assertThat(ask()).containsExactly(WHOLE);
    }

    @Test
    void aFairOutputCapGoesBesideCallsInFlight() {
        gate = with(Option.MAX_TOKENS, "16096");
        assertThat(ask(A, B)).containsExactly(WHOLE, new Admitted(4096));
    }

    @Test
    void aloneACallGoesWithTheLeastOutputAndNoLess() {
        gate = with(Option.MAX_TOKENS, "2256");
        assertThat(ask(A)).containsExactly(new Admitted(256));
        gate = with(Option.MAX_TOKENS, "2255");
        assertRefused(ask(A), "--max-tokens", false);
    }

    @Test
    void dollarsAreReservedLikeTokens() {
        gate = with(Option.MAX_COST, "3.0005");
        assertThat(ask(A, B)).containsExactly(new Admitted(1000));
        answer(A, 2500);
        assertRefused(ask(), "--max-cost", false);
    }

    @Test
    void whatEarlierProcessesSpentCounts() {
        gate = with(Option.MAX_TOKENS, "10000");
        SpendingLedger ledger = new SpendingLedger();
        ledger.accept(new JournalEntry(1, 0, "b", new ModelReplied(reply(7000), 0)));
        gate.restore(ledger);
        assertThat(ask(A)).containsExactly(new Admitted(1000));
    }

    @Test
    void anAbandonedCallIsChargedItsInputOnlyIfItsReplyHadBegun() {
        gate = with(Option.MAX_TOKENS, "10000");
        ask(A);
        gate.settle(A, null, now);
        assertThat(ask(A)).containsExactly(WHOLE);
        gate.started(A, now);
        gate.settle(A, null, now);
        gate.settle(A, null, now);
        assertThat(ask(A)).containsExactly(new Admitted(6000));
    }

    @Test
    void onlyANewAgentIsRefusedAtTheLimitOfAgents() {
        gate = with(Option.MAX_AGENTS, "2");
        assertThat(ask(A, B)).containsExactly(WHOLE, WHOLE);
        assertRefused(ask(C), "--max-agents", false);
        answer(A, 10);
        assertThat(ask(A)).containsExactly(WHOLE);
    }

    @Test
    void afterARateLimitNobodySendsUntilItHasPassedAndThenOneGoesFirst() {
        ask(A);
        fault(A, Fault.PASSING, 5000);
        now = 4999;
        assertThat(ask(B, C)).isEmpty();
        now = gate.nextChange(now).orElseThrow();
        assertThat(now).isBetween(5000L, 5250L);
        assertThat(ask()).hasSize(1);
        gate.started(B, now);
        assertThat(ask()).hasSize(1);
    }

    @Test
    void anOutageClosesTheGateOnceItHasLastedItsTime() {
        List<Admission> admissions = ask(A);
        long lastFault = 0;
        while (admissions.get(0) instanceof Admitted) {
            assertThat(lastFault).isLessThan(75_000);
            lastFault = now;
            fault(A, Fault.PASSING, 0);
            admissions = ask(A);
            if (admissions.isEmpty()) {
                now = gate.nextChange(now).orElseThrow();
                admissions = ask();
            }
        }
        assertThat(lastFault).isGreaterThanOrEqualTo(75_000);
        assertRefused(admissions, "--outage-time", true);
    }

    @Test
    void aWaitOfMoreThanTenMinutesClosesTheGateAtOnce() {
        ask(A, B);
        fault(A, Fault.PASSING, 600_000);
        assertThat(ask(C)).isEmpty();
        fault(B, Fault.PASSING, 600_001);
        assertRefused(ask(), "asks for a wait", true);
    }

    @Test
    void anEmptyAccountClosesTheGateWithNoRetry() {
        ask(A);
        fault(A, Fault.ACCOUNT, 0);
        assertRefused(ask(B), "It said no.", true);
    }

    @Test
    void aRequestThatAlwaysFailsWhileOthersSucceedIsRefusedAlone() {
        for (int round = 0; round < 25; round++) {
            assertThat(ask(A, B)).containsExactly(WHOLE, WHOLE);
            fault(A, Fault.PASSING, 0);
            answer(B, 10);
            now += 60_000;
        }
        assertRefused(ask(A), "while it answered others", false);
        assertThat(ask(B)).containsExactly(WHOLE);
    }

    @Test
    void siblingsWaitForTheFirstReplyToBeginAndOtherPrefixesDoNot() {
        warms = true;
        assertThat(ask(A, B, C)).hasSize(1);
        assertThat(ask(new Claim("d", "m", 2, 2000, 8000, false))).hasSize(1);
        gate.started(A, now);
        assertThat(ask()).hasSize(2);
    }

    @Test
    void aSilentFirstSiblingHoldsNobodyUpForLong() {
        warms = true;
        ask(A, B, C);
        now = AdmissionControl.SCOUT_MILLIS - 1;
        assertThat(ask()).isEmpty();
        now = gate.nextChange(now).orElseThrow();
        assertThat(ask()).hasSize(2);
    }

    @Test
    void aCacheThatHasGoneColdIsWarmedAgain() {
        warms = true;
        ask(A);
        gate.started(A, now);
        answer(A, 10);
        now = 300_000;
        assertThat(ask(B, C)).hasSize(1);
    }
}
