package dev.troupe.app.service;

import dev.troupe.app.view.RunView;
import dev.troupe.coordinator.launch.Launcher;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.journal.Journal;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.run.RunState;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Repository;
import java.util.List;

/** A stopped run whose journal this process holds, so that nothing resumes, splits or publishes it meanwhile. */
record HeldRun(RunFolder folder, Journal journal, RunView view, HandoverState handover) implements AutoCloseable {
    static HeldRun open(Repository repository, RunFolder folder) {
        Journal journal = Journal.tryOpen(folder.journal()).orElseThrow(() -> Launcher.stillRunning(folder));
        try {
            RunView view = RunView.of(
                    RunState.replay(journal::replay), false, repository.refs().runBranches());
            if (view.branch() == null) {
                throw new UserError("the run " + folder.id() + " has no branch. List the runs with: troupe runs");
            }
            return new HeldRun(folder, journal, view, HandoverState.read(folder));
        } catch (RuntimeException e) {
            journal.close();
            throw e;
        }
    }

    void append(RunEvent event) {
        journal.appendNow(List.of(new EventDraft(null, event)));
        handover.apply(event);
    }

    @Override
    public void close() {
        journal.close();
    }
}
