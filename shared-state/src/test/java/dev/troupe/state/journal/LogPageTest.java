package dev.troupe.state.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogPageTest {
    private static String allPages(CommandLogs logs) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int number = 1; number <= logs.page("work", 1).count(); number++) {
            text.append(logs.page("work", number).text());
        }
        return text.toString();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a short line\n", "€", "x😀"})
    void thePagesGiveTheWholeLogAndCutNoCharacter(String piece, @TempDir Path folder) throws IOException {
        CommandLogs logs = new CommandLogs(folder);
        String text = piece.repeat(50_000);
        logs.append("work", text);

        LogPage last = logs.page("work", Integer.MAX_VALUE);
        assertThat(last.number()).isEqualTo(last.count()).isGreaterThan(3);
        assertThat(last.text().length()).isLessThan(2 * LogPage.PAGE_BYTES);
        assertThat(allPages(logs)).isEqualTo(text);
    }

    @Test
    void aDroppedMiddleIsMarked(@TempDir Path folder) throws IOException {
        CommandLogs logs = new CommandLogs(folder, 2);
        assertThat(logs.page("work", 1)).isEqualTo(new LogPage("", 0, 0));
        for (int line = 1; line <= 5; line++) {
            logs.append("work", line + "\n");
        }

        assertThat(allPages(logs)).isEqualTo("1\n" + CommandLogs.GAP + "4\n5\n");
    }
}
