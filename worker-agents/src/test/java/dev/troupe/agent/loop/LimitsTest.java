package dev.troupe.agent.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.config.models.ModelInfo;
import dev.troupe.config.settings.Limits;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.event.AgentEvent.DelegationAnswered;
import dev.troupe.state.event.AgentEvent.DelegationAsked;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.model.Usage;
import java.util.List;
import org.junit.jupiter.api.Test;

class LimitsTest {
    private static final long FIRST_REQUEST =
            new AgentFixture().start().modelCall().estimate();

    private static AgentFixture within(int steps, long millis, long tokens, double dollars) {
        AgentFixture rig = new AgentFixture();
        rig.info = new ModelInfo(0, 1000, AgentFixture.PRICES);
        rig.limits = new Limits(steps, millis, tokens, dollars);
        return rig.start();
    }

    private static AgentFixture withSteps(int steps) {
        return within(steps, 1000, 1_000_000, 1000);
    }

    private static AgentFixture read(AgentFixture rig, long millis) {
        ToolCall call = rig.call("read", "path", "a" + rig.events.size());
        return rig.calls(call).feed(new ToolFinished(call.id(), "read", "text", false, millis, null, List.of(), null));
    }

    @Test
    void aReportInTheLastStepIsDone() {
        assertThat(read(withSteps(2), 0).say("Done.").last(AgentEnded.class).status())
                .isEqualTo(TaskStatus.DONE);
    }

    @Test
    void outOfStepsItGetsOneCallForItsReportWhoseToolsDoNotRun() {
        AgentFixture rig = read(read(withSteps(2), 0), 0);
        assertThat(rig.last(AgentTold.class).reason()).isEqualTo(AgentTold.Reason.LAST_CALL);

        rig.reply("Half done.", Reply.Stop.COMPLETE, Usage.NONE, rig.call("read", "path", "b"));

        assertThat(rig.effect).isNull();
        assertThat(rig.last(ToolFinished.class).text()).startsWith("Not run");
        assertThat(rig.last(AgentEnded.class))
                .isEqualTo(new AgentEnded(TaskStatus.LIMIT, "steps", "It reached its limit of 2 steps.", "Half done."));
    }

    @Test
    void itsTimeEndsWithTheLastMillisecond() {
        assertThat(read(withSteps(9), 998).modelCall().millisLeft()).isEqualTo(1);
        assertThat(read(withSteps(9), 999).last(AgentEnded.class).limit()).isEqualTo("time");
    }

    @Test
    void aReplyThatDoesNotComeInTimeEndsIt() {
        AgentFixture rig = withSteps(9);
        rig.feed(rig.modelCall().outOfTime().toArray(AgentEvent[]::new));
        assertThat(rig.last(AgentEnded.class).limit()).isEqualTo("time");
    }

    @Test
    void aPassingFaultCostsNeitherAStepNorTime() {
        AgentFixture rig = withSteps(1).outcome(new ModelOutcome.Failed(ModelOutcome.Fault.PASSING, "Busy.", 0));
        assertThat(rig.modelCall().millisLeft()).isEqualTo(1000);
        assertThat(rig.say("Done.").last(AgentEnded.class).status()).isEqualTo(TaskStatus.DONE);
    }

    @Test
    void itsTokensLowerTheOutputCapUntilTooLittleIsLeft() {
        assertThat(within(9, 1000, FIRST_REQUEST + 200, 1000)
                        .modelCall()
                        .request()
                        .maxOutputTokens())
                .isEqualTo(200);
        assertThat(within(9, 1000, FIRST_REQUEST + 199, 1000)
                        .last(AgentEnded.class)
                        .limit())
                .isEqualTo("tokens");
    }

    @Test
    void itsDollarsLowerTheOutputCapUntilTooLittleIsLeft() {
        double input = FIRST_REQUEST / 1000.0;
        assertThat(within(9, 1000, 1_000_000, input + 0.2005)
                        .modelCall()
                        .request()
                        .maxOutputTokens())
                .isEqualTo(200);
        assertThat(within(9, 1000, 1_000_000, input + 0.1995)
                        .last(AgentEnded.class)
                        .limit())
                .isEqualTo("cost");
    }

    @Test
    void delegatesShareWhatIsLeftAndNeverGetMoreSteps() {
        AgentFixture rig = within(9, 1000, 30_000, 30);
        rig.calls(
                rig.call("delegate", "prompt", "A", "steps", "10"), rig.call("delegate", "prompt", "B", "steps", "8"));
        assertThat(rig.last(DelegationAsked.class).children())
                .extracting(DelegationAsked.Child::limits)
                .containsExactly(new Limits(9, 999, 10_000, 10), new Limits(8, 999, 10_000, 10));
    }

    @Test
    void whatADelegateSpentIsItsParents() {
        AgentFixture rig = within(9, 1000, 30_000, 1000);
        ToolCall call = rig.call("delegate", "prompt", "A");
        rig.calls(call).feed(new DelegationAnswered(call.id(), "Found.", false, new Usage(29_000, 0, 0, 0, 0.0), 0));
        assertThat(rig.last(AgentEnded.class).limit()).isEqualTo("tokens");
    }

    @Test
    void workThatComesBackGoesOnWithinTheSameLimits() {
        AgentFixture rig =
                withSteps(1).say("Done.").feed(new AgentReopened("tip", "merged", "Mend it.", List.of(), null));
        assertThat(rig.say("No time.").last(AgentEnded.class).limit()).isEqualTo("steps");
    }
}
