package dev.troupe.app.cli;

import dev.troupe.coordinator.launch.RunControl;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.io.Json;

/** {@code approve} and {@code deny}. */
final class ApprovalCommand implements Command {
    private final boolean granted;

    ApprovalCommand(boolean granted) {
        this.granted = granted;
    }

    @Override
    public String name() {
        return granted ? "approve" : "deny";
    }

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, (granted ? "Grant" : "Refuse") + " a request that waits for approval.")
                .requiredRun()
                .argument("ID", "1", "The request, as troupe status shows it.")
                .examples(name() + " latest 3fa81c07");
    }

    @Override
    public int run(Invocation invocation) {
        RunFolder run = invocation.run();
        String id = invocation.argument(1, "");
        new RunControl(run).answer(id, granted);
        return steered(invocation, run, (granted ? "Approved " : "Denied ") + id + ".", true);
    }

    /** Says what was sent to a run, and how it goes on if nothing drives it. */
    static int steered(Invocation invocation, RunFolder run, String what, boolean goesOn) {
        boolean live = run.isLive();
        if (invocation.json()) {
            invocation.out().json(Json.object().put("run", run.id()).put("live", live));
        } else {
            invocation
                    .out()
                    .line(what
                            + (live || !goesOn
                                    ? ""
                                    : " The run goes on with: troupe resume " + run.id() + invocation.suffix()));
        }
        return ExitCode.OK;
    }
}
