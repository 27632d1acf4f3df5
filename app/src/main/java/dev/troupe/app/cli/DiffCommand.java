package dev.troupe.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.app.service.DiffRange;
import dev.troupe.app.service.RunService;
import dev.troupe.app.terminal.Printer;
import dev.troupe.app.view.RunJson;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;

final class DiffCommand implements Command {
    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Print what a run has changed.")
                .optionalRun()
                .flag("--stat", "Only the files, with counts of lines.")
                .examples("diff", "diff k3f9 --stat");
    }

    @Override
    public int run(Invocation invocation) {
        RunService service = invocation.service();
        DiffRange range = service.diffRange(service.view(service.findWithBranch(invocation.runName())), null);
        if (invocation.json()) {
            invocation.out().json(RunJson.files(service.changes(range)));
            return ExitCode.OK;
        }
        boolean terminal = invocation.process().outputIsTerminal();
        String form = invocation.has("--stat") ? "--stat" : terminal ? "--patch" : "--binary";
        invocation
                .repository()
                .git()
                .read(
                        patch -> copy(patch, invocation.out(), terminal),
                        "diff-tree",
                        "-r",
                        "-M",
                        form,
                        range.from(),
                        range.to());
        return ExitCode.OK;
    }

    /** A pipe gets the exact bytes, so that git apply takes them. */
    private static boolean copy(InputStream patch, Printer out, boolean terminal) throws IOException {
        if (terminal) {
            new BufferedReader(new InputStreamReader(patch, UTF_8)).lines().forEach(out::line);
        } else {
            patch.transferTo(out.raw());
            out.raw().flush();
        }
        return terminal;
    }
}
