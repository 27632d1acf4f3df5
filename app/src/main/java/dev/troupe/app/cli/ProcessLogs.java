package dev.troupe.app.cli;

import dev.troupe.app.terminal.ProcessContext;
import dev.troupe.config.settings.Directories;
import dev.troupe.config.settings.Secrets;
import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Version;
import dev.troupe.support.log.LogFile;
import dev.troupe.support.log.LogLevel;
import dev.troupe.support.log.Logs;
import dev.troupe.support.text.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The logs that belong to no run, and the report of a bug that ends a command. */
public final class ProcessLogs {
    private static final int MAX_CAUSE_CHARACTERS = 300;

    private ProcessLogs() {}

    /** A log in the user's state folder. */
    static LogFile file(ProcessContext process, String name, LogLevel level) throws IOException {
        Path folder = Folders.createPrivate(
                new Directories(process.environment()).state().resolve("logs"));
        return new LogFile(folder.resolve(name + ".log"), level, redactor(process));
    }

    /** Opens the shared log for a server, which goes on without it if it cannot be written. */
    static Logs.Registration openShared(ProcessContext process, LogLevel level) {
        return sharedFile(process, level, redactor(process)).map(Logs::open).orElse(() -> {});
    }

    /** Puts the stack trace in the command's own log, or else in the shared one, and returns what to tell the user. */
    public static String reportBug(ProcessContext process, Throwable bug) {
        String message = "Troupe " + Version.number() + " stopped because of a bug.";
        Optional<LogFile> own = Logs.takeLastOpened();
        UnaryOperator<String> redactor = own.map(LogFile::redactor).orElseGet(() -> redactor(process));
        Optional<Path> written = own.flatMap(file -> Logs.writeCrash(file, message, bug))
                .or(() -> sharedFile(process, LogLevel.INFO, redactor)
                        .flatMap(file -> Logs.writeCrash(file, message, bug)));
        StringWriter trace = new StringWriter();
        bug.printStackTrace(new PrintWriter(trace));
        return "troupe: this is a bug in Troupe: " + Text.line(redactor.apply(bug.toString()), MAX_CAUSE_CHARACTERS)
                + "\nA run that it stopped can go on with: troupe resume\n"
                + written.map(path -> "The details are in " + path)
                        .orElseGet(() -> "No log could be written.\n" + redactor.apply(trace.toString()));
    }

    private static Optional<LogFile> sharedFile(
            ProcessContext process, LogLevel level, UnaryOperator<String> redactor) {
        try {
            return Optional.of(new LogFile(file(process, "troupe", level).path(), level, redactor));
        } catch (IOException | InvalidPathException e) {
            return Optional.empty();
        }
    }

    private static UnaryOperator<String> redactor(ProcessContext process) {
        return new Secrets(process.environment(), List.of())::redact;
    }
}
