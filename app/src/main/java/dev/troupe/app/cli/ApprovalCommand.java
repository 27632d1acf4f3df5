package dev.troupe.app.cli;

import dev.troupe.state.journal.RunFolder;

/** Implements both {@code approve} and {@code deny}. */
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
        invocation.service().answer(run, id, granted);
        return SteeringReply.print(invocation, run, (granted ? "Approved " : "Denied ") + id + ".", true);
    }
}
