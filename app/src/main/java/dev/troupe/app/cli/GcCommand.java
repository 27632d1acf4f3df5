package dev.troupe.app.cli;

import dev.troupe.app.service.GarbageCollector;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

final class GcCommand implements Command {

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Free disk: idle worktrees, and the branches and snapshots of merged runs.")
                .argument("RUN", "0..*", "Delete this run whole: its journal, its branch and its unmerged work.")
                .examples("gc", "gc k3f9");
    }

    @Override
    public int run(Invocation invocation) throws IOException {

        List<RunFolder> named = invocation.arguments().stream()
                .map(invocation.service()::find)
                .distinct()
                .toList();
        GarbageCollector.Result result = new GarbageCollector(
                        invocation.repository(), notice -> invocation.err().line("troupe: " + notice))
                .collect(named);
        List<String> tidied = result.tidied();
        List<String> removed = named.stream().map(RunFolder::id).toList();
        invocation.print(
                Json.object()
                        .put("freed_bytes", result.freedBytes())
                        .putPOJO("removed", removed)
                        .putPOJO("tidied", tidied),
                String.format(Locale.ROOT, "Freed %.1f MB.", (double) result.freedBytes() / 1e6)
                        + (removed.isEmpty() ? "" : " Deleted " + Text.some(removed, 10) + ".")
                        + (tidied.isEmpty()
                                ? ""
                                : " Removed the branch and snapshots of " + Text.count(tidied.size(), "merged run")
                                        + "; their journals stay."));
        return ExitCode.OK;
    }
}
