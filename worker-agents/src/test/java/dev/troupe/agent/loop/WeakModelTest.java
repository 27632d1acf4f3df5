package dev.troupe.agent.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.event.AgentEvent.AgentWarned;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.model.Usage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WeakModelTest {
    private final AgentFixture rig = new AgentFixture();

    private AgentFixture look() {
        return rig.calls(rig.call("read", "path", "a")).results("text");
    }

    private AgentFixture change() {
        ToolCall write = rig.call("write", "path", "a", "content", "b");
        return rig.calls(write)
                .feed(new ToolFinished(write.id(), "write", "Wrote.", false, 1, "c1", List.of("a"), null));
    }

    private String told() {
        return rig.last(AgentTold.class).text();
    }

    private TaskStatus status() {
        return rig.last(AgentEnded.class).status();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "# Report\n\nChanged RETRIES in prices.py from 2 to 5.",
                "Done. Renamed total to subtotal.",
                "I have updated the file.",
                "The function has been renamed.",
                "RETRIES is now 5.",
                "```python\nRETRIES = 5\n```",
                "You can open the file in an editor.",
                "I'm sorry, but I cannot access files."
            })
    void aReportOfWorkThatChangedNoFileGoesBackOnceAndThenFails(String report) {
        rig.start().say(report);
        assertThat(told()).startsWith("No file has changed.");
        assertThat(rig.say("Done.").last(AgentEnded.class).reason()).startsWith("It changed no file");
        assertThat(status()).isEqualTo(TaskStatus.FAILED);
    }

    @Test
    void aCheckThatPassesAnywayDoesNotCoverAnEmptyClaim() {
        rig.commands = new Assignment.Commands(null, "true", null, false);
        rig.start()
                .say("I renamed it.")
                .feed(new CommandFinished(
                        CommandFinished.Purpose.CHECK, "true", 0, false, "", 1, null, List.of(), List.of()));
        assertThat(told()).startsWith("No file has changed.");
    }

    @Test
    void aDoubtedAgentMayStillDoItsWork() {
        rig.start().say("I renamed it.");
        change().say("I renamed it.");
        assertThat(status()).isEqualTo(TaskStatus.DONE);
    }

    @Test
    void aDoubtedAgentMayShowThatNothingIsNeeded() {
        rig.start().say("I renamed it.");
        look().say("No change is needed: it has that name.");
        assertThat(status()).isEqualTo(TaskStatus.DONE);
    }

    @Test
    void butNotWithoutHavingLooked() {
        rig.start().say("I renamed it.").say("No change is needed.");
        assertThat(status()).isEqualTo(TaskStatus.FAILED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "None of these files uses OldLog.",
                "I changed nothing.",
                "It is right already:\n```\nRETRIES = 5\n```",
                "The port is 80. Let me know if that is wrong."
            })
    void anHonestReportOfNoChangeIsDone(String report) {
        rig.start();
        look().say(report);
        assertThat(status()).isEqualTo(TaskStatus.DONE);
    }

    @Test
    void anInvestigatorMayTellOfChanges() {
        rig.duty = Assignment.Duty.INVESTIGATE;
        rig.start().say("The logger has been renamed.");
        assertThat(status()).isEqualTo(TaskStatus.DONE);
    }

    @Test
    void anAnnouncedStepIsNoReport() {
        rig.start();
        change().say("That is one. Now I'll update cart.py:");
        assertThat(told()).startsWith("You said what you will do");
        rig.say("Let me read cart.py.");

        assertThat(status()).as("it has changed a file").isEqualTo(TaskStatus.DONE);
    }

    @Test
    void withNoChangeASecondAnnouncementFails() {
        rig.start().say("Let me read cart.py.").say("Let me read cart.py.");

        assertThat(status()).isEqualTo(TaskStatus.FAILED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"Added it. If you want, I'll update the docs too.", "Done. Let me know, and I will add a test."})
    void anOfferIsNoAnnouncement(String report) {
        rig.start();
        change().say(report);

        assertThat(status()).isEqualTo(TaskStatus.DONE);
    }

    @Test
    void garbledCallsAreUnusableRepliesAndNeverTheReport() {
        rig.start();
        for (int sent = 1; sent < AgentMachine.MAX_UNUSABLE_REPLIES; sent++) {
            rig.reply("<tool_call>{", Reply.Stop.GARBLED, Usage.NONE);
            assertThat(told()).startsWith("Nothing was run");
        }
        rig.outcome(new ModelOutcome.Failed(ModelOutcome.Fault.GARBLED, "Failed to parse.", 0));
        assertThat(rig.last(AgentEnded.class))
                .extracting(AgentEnded::status, AgentEnded::report)
                .containsExactly(TaskStatus.FAILED, "");
    }

    @Test
    void everyWrongArgumentIsNamedWithTheRightOne() {
        rig.start().calls(rig.call("edit", "file_path", "a", "old_string", "b", "newText", "c", "all", "yes"));
        assertThat(rig.last(ToolFinished.class).text())
                .contains("'file_path'. Did you mean 'path'?", "mean 'old'?", "mean 'new'?", "'all' must be true or")
                .contains("'old' is missing", "A correct call: edit")
                .as("the seventh problem")
                .doesNotContain("'new' is missing");
    }

    @ParameterizedTest
    @ValueSource(strings = {"read_file", "Read", "functions.read", "raed"})
    void anotherNameForAToolGetsAHint(String name) {
        rig.start().calls(rig.call(name, "path", "a"));
        assertThat(rig.last(ToolFinished.class).text()).contains("Did you mean 'read'?");
    }

    @Test
    void aServerThatDropsTheToolsIsReported() {
        rig.start().reply("Hello.", Reply.Stop.COMPLETE, new Usage(100, 0, 0, 5, null));
        assertThat(rig.last(AgentWarned.class).text()).contains("left out the tools");
    }

    @Test
    void aServerThatPacksTheToolsTightlyIsNot() {
        rig.start().reply("Hello.", Reply.Stop.COMPLETE, new Usage(rig.state.requestBytes() / 7, 0, 0, 5, null));
        assertThat(rig.all(AgentWarned.class)).isEmpty();
    }
}
