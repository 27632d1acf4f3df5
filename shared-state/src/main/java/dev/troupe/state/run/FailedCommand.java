package dev.troupe.state.run;

import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.support.io.Records;
import dev.troupe.support.text.Text;

/**
 * The last of a task's own commands, if that one failed.
 *
 * @param event its output is clipped, since thousands of shards may fail
 * @param snapshot the agent's files when the command ended
 */
public record FailedCommand(CommandFinished event, String snapshot) {
    private static final int MAX_OUTPUT_CHARACTERS = 6000;

    static FailedCommand of(CommandFinished event, String snapshot) {
        return new FailedCommand(
                Records.with(event, "output", Text.clipMiddle(event.output(), MAX_OUTPUT_CHARACTERS)), snapshot);
    }
}
