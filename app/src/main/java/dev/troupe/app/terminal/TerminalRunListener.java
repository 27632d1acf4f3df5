package dev.troupe.app.terminal;

import dev.troupe.app.view.EventText;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.machine.RunInput;
import dev.troupe.coordinator.runtime.RunListener;
import dev.troupe.coordinator.runtime.ShardCounts;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.run.RunState;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Shows a run's progress on standard error, and puts its requests for approval to the person there. */
public class TerminalRunListener implements RunListener {
    private final Printer err;
    private final Display display;
    private final TerminalApprover approver;
    private final RunEnvironment runEnvironment;

    public TerminalRunListener(Printer err, Display display, Keyboard keyboard, RunEnvironment runEnvironment) {
        this.err = err;
        this.display = display;
        this.approver = new TerminalApprover(err, display, keyboard, runEnvironment);
        this.runEnvironment = runEnvironment;
    }

    public void introduce(RunState state) {
        new RunIntroduction(runEnvironment).print(err, state);
    }

    @Override
    public void heard(RunState state, JournalEntry entry) {
        display.show(state, entry);
    }

    @Override
    public void warned(String warning) {
        err.line("  Warning: " + warning);
    }

    @Override
    public void verifying(VerifyFinished.Purpose purpose) {
        display.say("verifying " + EventText.subject(purpose));
    }

    @Override
    public RunInput answer(Job.Ask ask, @Nullable ShardCounts counts) throws IOException, InterruptedException {
        return approver.answer(ask, counts);
    }
}
