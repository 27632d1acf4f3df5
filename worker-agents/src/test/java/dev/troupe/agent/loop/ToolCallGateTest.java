package dev.troupe.agent.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.config.settings.ApprovalMode;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.event.AgentEvent.ApprovalAnswered;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.DelegationAsked;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.AgentEvent.ToolStarted;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.model.Usage;
import dev.troupe.support.io.Json;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ToolCallGateTest {
    private final AgentFixture rig = new AgentFixture();

    private String result() {
        return rig.last(ToolFinished.class).text();
    }

    private ToolCall bash() {
        return rig.call("bash", "command", "ls");
    }

    private void answer(boolean granted) {
        rig.feed(new ApprovalAnswered(rig.last(ApprovalRequested.class).id(), granted));
    }

    @Test
    void aCutReplyIsRefusedBeforeItsToolIsLookedUp() {
        rig.start().reply("", Reply.Stop.CUT, Usage.NONE, rig.call("teleport"), rig.call("read", "path", "a"));
        assertThat(rig.all(ToolFinished.class))
                .hasSize(2)
                .allMatch(call -> call.text().startsWith("Not run."));
    }

    @Test
    void anUnknownToolIsRefusedBeforeItsArgumentsAreRead() {
        rig.start().calls(new ToolCall("c", "teleport", Json.object(), "{oops"));
        assertThat(result()).startsWith("There is no tool 'teleport'. Your tools: read,");
    }

    @Test
    void aReadOnlyAgentIsToldWhyItCannotWrite() {
        rig.duty = Assignment.Duty.INVESTIGATE;
        rig.start().calls(rig.call("write", "path", "a", "content", "b"));
        assertThat(result()).startsWith("Your task is read-only");
    }

    @Test
    void nobodyIsAskedToApproveAnInvalidCall() {
        rig.start().calls(rig.call("bash", "command", "ls", "timeout", "soon"));
        assertThat(result()).contains("'timeout' must be", "A correct call: bash");
        assertThat(rig.all(ApprovalRequested.class)).isEmpty();
    }

    @Test
    void nobodyIsAskedToApproveARepeatPastTheLimit() {
        rig.start().calls(Stream.generate(this::bash).limit(8).toArray(ToolCall[]::new));
        for (int i = 0; i < LoopDetector.STOP_AT; i++) {
            answer(false);
        }
        assertThat(rig.all(ApprovalRequested.class)).hasSize(LoopDetector.STOP_AT);
        assertThat(rig.last(AgentEnded.class).reason()).contains("same call");
    }

    @Test
    void aCommandStartsOnlyOnceItIsApproved() {
        assertThat(rig.start().calls(bash()).effect).isNull();
        assertThat(rig.all(ToolStarted.class)).isEmpty();
        answer(true);
        assertThat(rig.all(ToolStarted.class)).hasSize(1);
        assertThat(rig.effect).isInstanceOf(AgentEffect.UseTool.class);
    }

    @Test
    void inASandboxOnlyTheNetworkNeedsApproval() {
        rig.sandboxed = true;
        rig.approve = ApprovalMode.NEVER;
        rig.start()
                .calls(bash(), rig.call("bash", "command", "curl", "network", "true"))
                .results("ran");
        assertThat(rig.all(ToolStarted.class)).hasSize(1);
        assertThat(result()).startsWith("This run allows no network.");
    }

    @Test
    void aCommandThatWasCutOffIsNotRunAgain() {
        rig.approve = ApprovalMode.AUTO;
        rig.start().calls(bash()).feed();
        assertThat(result()).startsWith("This command was interrupted");
        assertThat(rig.effect).isInstanceOf(AgentEffect.CallModel.class);
    }

    @Test
    void delegationStopsAtItsDepth() {
        AgentFixture child = new AgentFixture();
        child.id = "task/1";
        assertThat(child.start().calls(child.call("delegate", "prompt", "A")).all(DelegationAsked.class))
                .hasSize(1);
        rig.id = "task/1/1";
        rig.start().calls(rig.call("delegate", "prompt", "A"));
        assertThat(result()).startsWith("Delegation goes only 2 levels deep.");
    }

    @Test
    void aLoopIsWarnedOnceAndStoppedAtTheSixthCall() {
        rig.start();
        for (int made = 1; made <= LoopDetector.STOP_AT; made++) {
            assertThat(rig.last(AgentEnded.class)).isNull();
            rig.calls(rig.call("read", "path", "a")).results("same");
            assertThat(rig.all(AgentTold.class))
                    .filteredOn(told -> told.reason() == AgentTold.Reason.NUDGE)
                    .hasSize(made < LoopDetector.WARN_AT ? 0 : 1);
        }
        assertThat(rig.last(AgentEnded.class).status()).isEqualTo(TaskStatus.FAILED);
    }

    @Test
    void aLoopOfWholeTurnsIsStoppedToo() {
        rig.start();
        for (int turn = 0; turn < LoopDetector.STOP_AT; turn++) {
            rig.calls(rig.call("read", "path", "a"), rig.call("read", "path", "b"))
                    .results("same");
        }
        assertThat(rig.last(AgentEnded.class).reason()).contains("same call");
    }

    @Test
    void aCallWhoseResultChangesIsNoLoop() {
        rig.start();
        for (int turn = 0; turn < 2 * LoopDetector.STOP_AT; turn++) {
            rig.calls(rig.call("read", "path", "log")).results("line " + turn);
        }
        assertThat(rig.last(AgentEnded.class)).isNull();
    }

    private void sendFourUnusableReplies() {
        rig.say(" ")
                .reply("Half a", Reply.Stop.CUT, Usage.NONE)
                .calls(new ToolCall("bad" + rig.events.size(), "read", Json.object(), "{"))
                .reply("", Reply.Stop.CUT, Usage.NONE, bash());
    }

    @Test
    void theFifthUnusableReplyRunningFailsIt() {
        rig.start();
        sendFourUnusableReplies();
        rig.calls(rig.call("read", "path", "a")).results("text");
        sendFourUnusableReplies();
        assertThat(rig.last(AgentEnded.class)).isNull();
        assertThat(rig.say("").last(AgentEnded.class).reason()).contains("5 replies running");
    }

    @Test
    void aMessageThatCameDuringTheCheckIsStillRead() {
        rig.commands = new Assignment.Commands(null, "make", null, false);
        rig.start().say("Done.");
        rig.latestMessage = 7;
        rig.feed(new CommandFinished(
                CommandFinished.Purpose.CHECK, "make", 0, false, "", 1, null, List.of(), List.of()));
        assertThat(rig.effect).isInstanceOf(AgentEffect.Listen.class);
    }
}
