package dev.troupe.app.cli;

import static java.util.Objects.requireNonNull;

import dev.troupe.app.terminal.ProcessContext;
import dev.troupe.coordinator.landing.ReplayConflict;
import dev.troupe.state.journal.JournalFailure;
import dev.troupe.support.log.Logs;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.GitFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;

/** Turns an exception that ends a command into a message on standard error and an exit code. */
final class Failures {
    private Failures() {}

    /** Work that ends in an exit code. */
    interface Work {
        int run() throws IOException, InterruptedException;
    }

    static int explain(ProcessContext process, Work work) {
        try {
            return work.run();
        } catch (UserError | JournalFailure | GitFailure e) {
            process.err().line("troupe: " + e.getMessage());
            return ExitCode.BAD_INPUT;
        } catch (ReplayConflict e) {
            process.err().line("troupe: " + e.getMessage());
            return ExitCode.UNFINISHED;
        } catch (IOException | UncheckedIOException | InvalidPathException e) {
            Throwable cause = e instanceof UncheckedIOException ? requireNonNull(e.getCause()) : e;
            process.err()
                    .line("troupe: a file could not be used: " + cause
                            + ". Check its name, its permissions and the free space on its disk.");
            return ExitCode.BAD_INPUT;
        } catch (InterruptedException | RuntimeException | Error e) {
            process.err().line(ProcessLogs.reportBug(process, e));
            return ExitCode.BUG;
        } finally {
            // The next command on this thread must not take this one's log for its own.
            Logs.takeLastOpened();
        }
    }
}
