package dev.troupe.app.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;

/**
 * The process as a command sees it.
 *
 * @param attended whether a person can be asked: standard input and standard error are a terminal
 */
public record ProcessContext(
        Map<String, String> environment,
        Path directory,
        InputStream in,
        Printer out,
        Printer err,
        boolean attended,
        boolean outputIsTerminal,
        boolean errorIsTerminal) {

    /** Java cannot tell which streams are terminals, so the launcher lists them in {@code troupe.terminal}. */
    public static ProcessContext ofProcess() {
        String terminals = System.getProperty("troupe.terminal", "");
        return new ProcessContext(
                System.getenv(),
                Path.of("").toAbsolutePath(),
                System.in,
                printer(FileDescriptor.out),
                printer(FileDescriptor.err),
                terminals.contains("0") && terminals.contains("2"),
                terminals.contains("1"),
                terminals.contains("2"));
    }

    private static Printer printer(FileDescriptor descriptor) {
        return new Printer(new PrintStream(new BufferedOutputStream(new FileOutputStream(descriptor)), false, UTF_8));
    }

    public ProcessContext with(Map<String, String> newEnvironment, Path newDirectory) {
        return new ProcessContext(
                newEnvironment, newDirectory, in, out, err, attended, outputIsTerminal, errorIsTerminal);
    }

    /** Returns the live view if the terminal can draw it, and plain lines otherwise. Both go to standard error. */
    public Display display() {
        boolean draws =
                errorIsTerminal && !environment.getOrDefault("TERM", "dumb").equals("dumb");
        return draws
                ? new LiveView(err, environment.getOrDefault("NO_COLOR", "").isEmpty(), new WindowSize())
                : new PlainDisplay(err);
    }
}
