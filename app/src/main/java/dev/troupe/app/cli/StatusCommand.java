package dev.troupe.app.cli;

import static java.util.Objects.requireNonNull;

import dev.troupe.app.service.RunJournal;
import dev.troupe.app.terminal.Display;
import dev.troupe.app.terminal.Signals;
import dev.troupe.app.view.NextSteps;
import dev.troupe.app.view.RunJson;
import dev.troupe.app.view.RunText;
import dev.troupe.app.view.RunView;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.run.RunState;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

final class StatusCommand implements Command {
    private static final String WATCH = "--watch";

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Show where a run and its tasks stand.")
                .optionalRun()
                .flag(WATCH, "Show the run live until it stops.")
                .examples("status", "status --watch", "status k3f9 --json");
    }

    @Override
    public int run(Invocation invocation) throws InterruptedException {
        RunFolder folder = invocation.run();
        if (invocation.has(WATCH) && folder.isLive()) {
            watch(invocation, folder);
        }
        RunView run = invocation.service().view(folder);
        if (invocation.json()) {
            invocation.out().json(RunJson.of(run, true));
        } else {
            invocation
                    .out()
                    .line(new RunText(run).report() + "\n\n"
                            + NextSteps.text(run, invocation.service(), invocation.repositoryFlag()));
        }
        OntoOption.suggest(invocation, run);
        return ExitCode.OK;
    }

    private static void watch(Invocation invocation, RunFolder folder) throws InterruptedException {
        AtomicReference<@Nullable RunState> state = new AtomicReference<>();
        Function<JournalEntry, RunState> fold =
                entry -> requireNonNull(state.updateAndGet(before -> RunState.fold(before, entry)));
        try (RunJournal journal = invocation.service().journal(folder);
                Display display = invocation.process().display();
                Signals signals = new Signals(() -> {
                    display.close();
                    Signals.finished();
                })) {
            long seq = journal.read(0, entry -> display.recall(fold.apply(entry), entry));
            journal.follow(seq, entry -> display.show(fold.apply(entry), entry), () -> true);
        }
    }
}
