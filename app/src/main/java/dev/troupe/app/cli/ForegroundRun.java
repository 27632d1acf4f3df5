package dev.troupe.app.cli;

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

/** What the commands that drive a run share: watching it to its end, and reporting on it. */
final class ForegroundRun {
    private ForegroundRun() {}

    /** Drives a run until it stops, and returns its last state. */
    static RunState drive(Invocation call, RunDriver driver) throws IOException, InterruptedException {
        if (driver.state().start().mode() == RunStarted.Mode.CHAT) {
            return ChatSession.hold(call, driver);
        }
        try (Signals signals = new Signals(driver::interrupt);
                driver;
                Keyboard keyboard = Keyboard.plain(call.host());
                Display display = call.host().display()) {
            TerminalRunListener watcher =
                    new TerminalRunListener(call.err(), display, keyboard, driver.runEnvironment());
            watcher.introduce(driver.state());
            call.err().line("");
            return driver.start(watcher).join();
        }
    }

    static int driveAndReport(Invocation call, RunDriver driver) throws IOException, InterruptedException {
        return report(call, drive(call, driver));
    }

    /** The result goes to standard output, and advice on what to do next to standard error. */
    static int report(Invocation call, RunState state) {
        RunView run = RunView.of(state, false, call.repository().refs().runBranches());
        RunText text = new RunText(run);
        if (call.json()) {
            call.out().json(RunJson.of(run, true));
            call.err().line("\n" + text.heading());
        } else if (state.start().mode() == RunStarted.Mode.RUN) {
            call.err().line("");
            call.out().line(text.report());
        } else {
            if (run.isInvestigation() && !text.answer().isBlank()) {
                call.err().line("");
                call.out().line(text.answer());
            }
            call.err()
                    .line("\n" + text.heading() + " "
                            + RunText.usage(state.agents().usage()) + ".");
        }
        if ((call.json() || state.start().mode() != RunStarted.Mode.RUN)
                && !text.warnings().isEmpty()) {
            call.err().line("\n" + text.warnings());
        }
        call.err().line("\n" + NextSteps.of(run, call.suffix()));
        return ExitCode.of(state);
    }
}
