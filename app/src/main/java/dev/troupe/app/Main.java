package dev.troupe.app;

import static java.util.Objects.requireNonNull;

import dev.troupe.app.cli.ApplyCommand;
import dev.troupe.app.cli.ApprovalCommand;
import dev.troupe.app.cli.CancelCommand;
import dev.troupe.app.cli.ChatCommand;
import dev.troupe.app.cli.ClusterCommand;
import dev.troupe.app.cli.Command;
import dev.troupe.app.cli.CommandSyntax;
import dev.troupe.app.cli.CompletionCommand;
import dev.troupe.app.cli.DemoCommand;
import dev.troupe.app.cli.DiffCommand;
import dev.troupe.app.cli.DoctorCommand;
import dev.troupe.app.cli.ExitCode;
import dev.troupe.app.cli.ForkCommand;
import dev.troupe.app.cli.GcCommand;
import dev.troupe.app.cli.InvestigateCommand;
import dev.troupe.app.cli.Invocation;
import dev.troupe.app.cli.JournalCommand;
import dev.troupe.app.cli.McpCommand;
import dev.troupe.app.cli.MemoryCommand;
import dev.troupe.app.cli.NodeCommand;
import dev.troupe.app.cli.Preload;
import dev.troupe.app.cli.ResumeCommand;
import dev.troupe.app.cli.RunCommand;
import dev.troupe.app.cli.RunsCommand;
import dev.troupe.app.cli.ServeCommand;
import dev.troupe.app.cli.SqlCommand;
import dev.troupe.app.cli.StatusCommand;
import dev.troupe.app.cli.TellCommand;
import dev.troupe.app.cli.TranscriptCommand;
import dev.troupe.app.terminal.ProcessContext;
import dev.troupe.app.terminal.Signals;
import dev.troupe.app.view.TextTable;
import dev.troupe.state.journal.JournalFailure;
import dev.troupe.support.io.Version;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.GitFailure;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.List;
import picocli.CommandLine;

/** The entry point. */
public final class Main {
    public static final List<Command> COMMANDS = List.of(
            new RunCommand(),
            new InvestigateCommand(),
            new ChatCommand(),
            new ResumeCommand(),
            new ForkCommand(),
            new RunsCommand(),
            new StatusCommand(),
            new DiffCommand(),
            new ApplyCommand(),
            new JournalCommand(),
            new TranscriptCommand(),
            new SqlCommand(),
            new MemoryCommand(),
            new TellCommand(),
            new CancelCommand(),
            new ApprovalCommand(true),
            new ApprovalCommand(false),
            new ServeCommand(),
            new McpCommand(),
            new ClusterCommand(),
            new NodeCommand(),
            new DemoCommand(),
            new DoctorCommand(),
            new GcCommand(),
            new CompletionCommand());

    private Main() {}

    public static void main(String[] arguments) {
        int code;
        try (Preload preload = Preload.forCommand(List.of(arguments))) {
            code = execute(ProcessContext.ofProcess(), List.of(arguments));
        }
        Signals.finished();
        System.exit(code);
    }

    public static int execute(ProcessContext host, List<String> arguments) {
        return explainingFailure(host, () -> dispatch(host, arguments));
    }

    /** Work that ends in an exit code. */
    public interface Work {
        int run() throws IOException, InterruptedException;
    }

    public static int explainingFailure(ProcessContext host, Work work) {
        try {
            return work.run();
        } catch (UserError | JournalFailure | GitFailure e) {
            host.err().line("troupe: " + e.getMessage());
            return ExitCode.BAD_INPUT;
        } catch (IOException | UncheckedIOException | InvalidPathException e) {
            Throwable cause = e instanceof UncheckedIOException ? requireNonNull(e.getCause()) : e;
            host.err()
                    .line("troupe: a file could not be used: " + cause
                            + ". Check its name, its permissions and the free space on its disk.");
            return ExitCode.BAD_INPUT;
        } catch (InterruptedException | RuntimeException e) {
            StringWriter trace = new StringWriter();
            e.printStackTrace(new PrintWriter(trace));
            host.err()
                    .line("troupe: this is a bug in Troupe. A run that it stopped can go on with: troupe resume\n"
                            + trace);
            return ExitCode.BUG;
        }
    }

    private static int dispatch(ProcessContext host, List<String> arguments) throws IOException, InterruptedException {
        String name = arguments.isEmpty() ? "help" : arguments.get(0);
        if (name.equals("--version") || name.equals("-V")) {
            host.out().line("troupe " + Version.number());
            return ExitCode.OK;
        }
        if (List.of("help", "--help", "-h").contains(name)) {
            host.out()
                    .line(arguments.size() > 1 ? find(arguments.get(1)).syntax().help() : overview());
            return ExitCode.OK;
        }
        Command command = find(name);
        CommandSyntax syntax = command.syntax();
        CommandLine.ParseResult parsed = syntax.parse(arguments.subList(1, arguments.size()));
        if (parsed.isUsageHelpRequested()) {
            host.out().line(syntax.help());
            return ExitCode.OK;
        }
        return command.run(new Invocation(host, parsed));
    }

    private static Command find(String name) {
        return COMMANDS.stream()
                .filter(command -> command.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new UserError(
                        name.startsWith("-")
                                ? "options follow the command, as in: troupe status " + Text.line(name, 40) + " ..."
                                : "there is no command '" + Text.line(name, 40) + "'."
                                        + Text.suggestion(
                                                name,
                                                COMMANDS.stream()
                                                        .map(Command::name)
                                                        .toList()) + " List them with: troupe --help"));
    }

    private static String overview() {
        TextTable table = new TextTable();
        COMMANDS.forEach(command -> table.row(command.name(), command.syntax().summary()));
        return "Troupe splits a large refactor or an investigation among bounded agents,\nand returns a verified git branch or a cited answer.\n\nUsage: troupe COMMAND [OPTIONS]\n\n"
                + table.toString().indent(2)
                + "\nStart with: troupe demo\nEach command has its options and examples under: troupe COMMAND --help";
    }
}
