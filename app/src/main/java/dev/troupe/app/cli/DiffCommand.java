package dev.troupe.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.app.service.ChangeQuery;
import dev.troupe.app.service.RunChanges;
import dev.troupe.app.service.RunService;
import dev.troupe.app.terminal.Printer;
import dev.troupe.app.view.PatternJson;
import dev.troupe.app.view.RunJson;
import dev.troupe.app.view.RunView;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.DiffPattern;
import dev.troupe.workspace.git.DiffSelection;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

final class DiffCommand implements Command {
    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Print what a run has changed.")
                .optionalRun()
                .argument("PATH", "0..*", "After --, only these files, folders or globs.")
                .flag("--stat", "Only the files, with counts of lines.")
                .flag("--patterns", "Group the lines that changed alike, and show one example of each.")
                .option("--task", "ID", "Only what this task or shard changed.")
                .option("--by", "model|command", "Only what a model wrote, or only what commands changed.")
                .examples("diff", "diff k3f9 --stat", "diff --patterns", "diff --by model -- src/billing");
    }

    @Override
    public int run(Invocation invocation) {
        List<String> paths = invocation.argumentsAfterDashes();
        List<String> before =
                invocation.arguments().subList(0, invocation.arguments().size() - paths.size());
        if (before.size() > 1) {
            throw new UserError("'" + Text.line(before.get(1), 60)
                    + "' is one argument too many. Paths follow two dashes, as in: troupe diff -- src");
        } else if (invocation.has("--stat") && invocation.has("--patterns")) {
            throw new UserError("give either --stat or --patterns.");
        }
        ChangeQuery query = new ChangeQuery(
                invocation.option("--task").ifPresent(DocumentNode::text),
                invocation.option("--by").ifPresent(by -> by.choice(ChangeQuery.Writer.class)),
                paths.stream().map(path -> fromRoot(invocation, path)).toList());
        RunService service = invocation.service();
        RunView run = service.view(service.findWithBranch(before.isEmpty() ? RunFolders.LATEST : before.get(0)));
        if (invocation.has("--patterns")) {
            printPatterns(invocation, service.patterns(run, query));
            return ExitCode.OK;
        }
        RunChanges changes = service.changesOf(run);
        DiffSelection selection = changes.select(query);
        if (invocation.json()) {
            invocation.out().json(RunJson.files(changes.files(selection)));
            return ExitCode.OK;
        }
        boolean terminal = invocation.process().outputIsTerminal();
        String form = invocation.has("--stat") ? "--stat" : terminal ? "--patch" : "--binary";
        selection.read(service.repository().git(), patch -> copy(patch, invocation.out(), terminal), form);
        return ExitCode.OK;
    }

    private static void printPatterns(Invocation invocation, List<DiffPattern> patterns) {
        if (invocation.json()) {
            invocation.out().json(PatternJson.of(patterns));
        } else if (!patterns.isEmpty()) {
            invocation.out().line(DiffPattern.text(patterns, Integer.MAX_VALUE));
        }
    }

    /** As in git, a path starts from the folder that the command runs in, and one with a colon first is a pathspec. */
    private static String fromRoot(Invocation invocation, String path) {
        if (path.startsWith(":")) {
            return path;
        }
        try {
            Path root = invocation.repository().checkout();
            Path file = invocation.folder().toRealPath().resolve(path).normalize();
            if (!file.startsWith(root)) {
                throw new UserError("'" + Text.line(path, 100) + "' is outside the repository " + root + ".");
            }
            return file.equals(root) ? "." : root.relativize(file).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
