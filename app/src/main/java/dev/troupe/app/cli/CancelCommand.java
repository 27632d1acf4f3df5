package dev.troupe.app.cli;

import dev.troupe.state.journal.RunFolder;

final class CancelCommand implements Command {
    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(
                        this, "Stop one task, or a whole run. What has landed stays, and partial work is kept.")
                .requiredRun()
                .argument("TASK", "0..1", "A task or a shard. Default: the whole run.")
                .examples("cancel latest callers.7", "cancel k3f9");
    }

    @Override
    public int run(Invocation invocation) {
        RunFolder run = invocation.run();
        String task = invocation.arguments().size() > 1 ? invocation.argument(1, "") : null;
        invocation.service().cancel(run, task);
        return SteeringReply.print(
                invocation, run, "Cancelled " + (task == null ? "the run " + run.id() : task) + ".", task != null);
    }
}
