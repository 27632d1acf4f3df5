package dev.troupe.app.cli;

import dev.troupe.app.terminal.ProcessContext;
import dev.troupe.app.view.TextTable;
import dev.troupe.support.io.Version;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine;

/** Lists the subcommands, and runs the one that a command line names. */
public final class Commands {
    /** Help shows them in this order. Every start constructs all of them, so their constructors must do no work. */
    public static final List<Command> ALL = List.of(
            new RunCommand(),
            new InvestigateCommand(),
            new ChatCommand(),
            new ResumeCommand(),
            new RedoCommand(),
            new DropCommand(),
            new ForkCommand(),
            new RunsCommand(),
            new StatusCommand(),
            new DiffCommand(),
            new ReportCommand(),
            new SplitCommand(),
            new PublishCommand(),
            new ApplyCommand(),
            new JournalCommand(),
            new LogsCommand(),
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

    private Commands() {}

    /** Runs a command line, and returns its exit code. */
    public static int execute(ProcessContext process, List<String> arguments) {
        return Failures.explain(process, () -> dispatch(process, arguments));
    }

    private static int dispatch(ProcessContext process, List<String> arguments)
            throws IOException, InterruptedException {
        String name = arguments.isEmpty() ? "help" : arguments.get(0);
        if (name.equals("--version") || name.equals("-V")) {
            process.out().line("troupe " + Version.number());
            return ExitCode.OK;
        }
        if (List.of("help", "--help", "-h").contains(name)) {
            process.out()
                    .line(arguments.size() > 1 ? find(arguments.get(1)).syntax().help() : overview());
            return ExitCode.OK;
        }
        Command command = find(name);
        CommandSyntax syntax = command.syntax();
        CommandLine.ParseResult parsed = syntax.parse(arguments.subList(1, arguments.size()));
        if (parsed.isUsageHelpRequested()) {
            process.out().line(syntax.help());
            return ExitCode.OK;
        }
        return command.run(new Invocation(process, parsed));
    }

    private static Command find(String name) {
        return ALL.stream()
                .filter(command -> command.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new UserError(
                        name.startsWith("-")
                                ? "options follow the command, as in: troupe status " + Text.line(name, 40) + " ..."
                                : "there is no command '" + Text.line(name, 40) + "'."
                                        + Text.suggestion(
                                                name,
                                                ALL.stream().map(Command::name).toList())
                                        + " List them with: troupe --help"));
    }

    private static String overview() {
        TextTable table = new TextTable();
        ALL.forEach(command -> table.row(command.name(), command.syntax().summary()));
        return "Troupe splits a large refactor or an investigation among bounded agents,\nand returns a verified git branch or a cited answer.\n\nUsage: troupe COMMAND [OPTIONS]\n\n"
                + table.toString().indent(2)
                + "\nStart with: troupe demo\nEach command has its options and examples under: troupe COMMAND --help";
    }
}
