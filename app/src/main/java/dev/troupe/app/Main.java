package dev.troupe.app;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.git.GitFailure;
import dev.troupe.app.view.Table;
import dev.troupe.config.Text;
import dev.troupe.config.UserError;
import dev.troupe.config.Version;
import dev.troupe.state.JournalFailure;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.List;
import picocli.CommandLine;

/** The entry point. */
public final class Main {
    static final List<Command> COMMANDS = List.of(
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
            new AnswerCommand(true),
            new AnswerCommand(false),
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
            code = execute(Host.ofProcess(), List.of(arguments));
        }
        Signals.finished();
        System.exit(code);
    }

    static int execute(Host host, List<String> arguments) {
        return explainingFailure(host, () -> dispatch(host, arguments));
    }

    /** Work that ends in an exit code. */
    interface Work {
        int run() throws IOException, InterruptedException;
    }

    static int explainingFailure(Host host, Work work) {
        try {
            return work.run();
        } catch (UserError | JournalFailure | GitFailure e) {
            host.err().line("troupe: " + e.getMessage());
            return Exit.BAD_INPUT;
        } catch (IOException | UncheckedIOException | InvalidPathException e) {
            Throwable cause = e instanceof UncheckedIOException ? requireNonNull(e.getCause()) : e;
            host.err()
                    .line("troupe: a file could not be used: " + cause
                            + ". Check its name, its permissions and the free space on its disk.");
            return Exit.BAD_INPUT;
        } catch (InterruptedException | RuntimeException e) {
            StringWriter trace = new StringWriter();
            e.printStackTrace(new PrintWriter(trace));
            host.err()
                    .line("troupe: this is a bug in Troupe. A run that it stopped can go on with: troupe resume\n"
                            + trace);
            return Exit.BUG;
        }
    }

    private static int dispatch(Host host, List<String> arguments) throws IOException, InterruptedException {
        String name = arguments.isEmpty() ? "help" : arguments.get(0);
        if (name.equals("--version") || name.equals("-V")) {
            host.out().line("troupe " + Version.number());
            return Exit.OK;
        }
        if (List.of("help", "--help", "-h").contains(name)) {
            host.out()
                    .line(arguments.size() > 1 ? find(arguments.get(1)).syntax().help() : overview());
            return Exit.OK;
        }
        Command command = find(name);
        Syntax syntax = command.syntax();
        CommandLine.ParseResult parsed = syntax.parse(arguments.subList(1, arguments.size()));
        if (parsed.isUsageHelpRequested()) {
            host.out().line(syntax.help());
            return Exit.OK;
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
        Table table = new Table();
        COMMANDS.forEach(command -> table.row(command.name(), command.syntax().summary()));
        return "Troupe splits a large refactor or an investigation among bounded agents,\nand returns a verified git branch or a cited answer.\n\nUsage: troupe COMMAND [OPTIONS]\n\n"
                + table.toString().indent(2)
                + "\nStart with: troupe demo\nEach command has its options and examples under: troupe COMMAND --help";
    }
}
