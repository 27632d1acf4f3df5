package dev.troupe.app.cli;

import dev.troupe.app.service.PreparedRun;
import dev.troupe.app.terminal.Display;
import dev.troupe.app.terminal.Keyboard;
import dev.troupe.app.terminal.Signals;
import dev.troupe.app.terminal.TerminalRunListener;
import dev.troupe.app.view.NextSteps;
import dev.troupe.app.view.RunJson;
import dev.troupe.app.view.RunText;
import dev.troupe.app.view.RunView;
import dev.troupe.coordinator.launch.RunDriver;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.run.RunState;
import java.io.IOException;

/** Drives a run in this process, shows it until it stops, and then reports on it. */
final class ForegroundRun {
    private ForegroundRun() {}

    /** Drives a run until it stops, and returns its last state. */
    static RunState drive(Invocation invocation, RunDriver driver) throws IOException, InterruptedException {
        if (driver.state().start().mode() == RunStarted.Mode.CHAT) {
            return ChatSession.drive(invocation, driver);
        }
        try (Signals signals = new Signals(driver::interrupt);
                driver;
                Keyboard keyboard = Keyboard.plain(invocation.process());
                Display display = invocation.process().display()) {
            TerminalRunListener listener =
                    new TerminalRunListener(invocation.err(), display, keyboard, driver.runEnvironment());
            listener.introduce(driver.state());
            invocation.err().line("");
            return driver.start(listener).join();
        }
    }

    static int driveAndReport(Invocation invocation, RunDriver driver) throws IOException, InterruptedException {
        return report(invocation, drive(invocation, driver));
    }

    /** Drives a run and reports on it. A run that has already finished only repeats its report. */
    static int finish(Invocation invocation, PreparedRun run) throws IOException, InterruptedException {
        RunDriver driver = run.driver();
        return report(invocation, driver == null ? run.state() : drive(invocation, driver));
    }

    /** The result goes to standard output, and advice on what to do next to standard error. */
    static int report(Invocation invocation, RunState state) {
        RunView run = invocation
                .service()
                .withNetChanges(RunView.of(state, false, invocation.service().branches()));
        RunText text = new RunText(run);
        if (invocation.json()) {
            invocation.out().json(RunJson.of(run, true));
            invocation.err().line("\n" + text.heading());
        } else if (state.start().mode() == RunStarted.Mode.RUN) {
            invocation.err().line("");
            invocation.out().line(text.report());
        } else {
            if (run.isInvestigation() && !text.answer().isBlank()) {
                invocation.err().line("");
                invocation.out().line(text.answer());
            }
            invocation
                    .err()
                    .line("\n" + text.heading() + " "
                            + RunText.usage(state.agents().usage()) + ".");
        }
        if ((invocation.json() || state.start().mode() != RunStarted.Mode.RUN)
                && !text.warnings().isEmpty()) {
            invocation.err().line("\n" + text.warnings());
        }
        invocation.err().line("\n" + NextSteps.text(run, invocation.service(), invocation.repositoryFlag()));
        return ExitCode.of(state);
    }
}
