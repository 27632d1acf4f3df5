package dev.troupe.app.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** A terminal with line editing and history. */
public final class EditingKeyboard implements Keyboard {
    private final Terminal terminal;
    private final LineReader reader;
    private final String historyPrompt;

    /** @param historyPrompt only the lines typed at this prompt are added to the history */
    public EditingKeyboard(Path history, String historyPrompt) throws IOException {
        this.historyPrompt = historyPrompt;
        Files.createDirectories(requireNonNull(history.getParent()));
        // Outside a prompt, Ctrl-C must stop the run as it does in every other command.
        terminal = TerminalBuilder.builder()
                .system(true)
                .provider("jni")
                .nativeSignals(false)
                .dumb(true)
                .encoding(UTF_8)
                .build();
        reader = LineReaderBuilder.builder()
                .terminal(terminal)
                .variable(LineReader.HISTORY_FILE, history)
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .build();
    }

    @Override
    public synchronized @Nullable String readLine(String prompt) {

        reader.setVariable(LineReader.DISABLE_HISTORY, !prompt.equals(historyPrompt));
        try {
            return reader.readLine(prompt);
        } catch (UserInterruptException e) {
            return e.getPartialLine().isEmpty() ? null : "";
        } catch (EndOfFileException e) {
            return null;
        }
    }

    @Override
    public void close() throws IOException {
        terminal.close();
    }
}
