package dev.troupe.state.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandLogSegmentsTest {
    @Test
    void aLongLogKeepsItsEndsAndAReaderThatKeepsUpMissesNothing(@TempDir Path folder) throws IOException {
        StringBuilder written = new StringBuilder();
        StringBuilder followed = new StringBuilder();
        CommandLogs.Position position = CommandLogs.Position.START;
        for (int line = 0; line < 200; line++) {
            // Each line has a writer of its own, as after a kill.
            CommandLogs logs = new CommandLogs(folder, 100);
            logs.append("task/1", "línea " + line + "\n");
            written.append("línea ").append(line).append('\n');
            position = logs.read("task/1", position, followed::append);
        }

        StringBuilder stored = new StringBuilder();
        new CommandLogs(folder).read("task/1", CommandLogs.Position.START, stored::append);
        assertThat(followed).hasToString(written.toString());
        assertThat(stored)
                .startsWith("línea 0\n")
                .containsOnlyOnce(CommandLogs.GAP)
                .endsWith("línea 199\n");
        assertThat(Folders.bytes(folder)).isLessThan(340);
        assertThat(new CommandLogs(folder).names()).containsExactly("task/1");
    }
}
