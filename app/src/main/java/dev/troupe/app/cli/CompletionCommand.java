package dev.troupe.app.cli;

import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

final class CompletionCommand implements Command {
    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Print a script that completes commands and options, for bash and zsh.")
                .argument("SHELL", "0..1", "bash or zsh. One script serves both.")
                .examples(
                        "completion > ~/.local/share/bash-completion/completions/troupe",
                        "completion zsh > ~/.troupe.zsh   # and source it from ~/.zshrc");
    }

    @Override
    public int run(Invocation invocation) {
        if (!List.of("bash", "zsh").contains(invocation.argument(0, "bash"))) {
            throw new UserError(
                    "there is no completion for '" + Text.line(invocation.argument(0, ""), 40) + "'. Use bash or zsh.");
        }
        CommandSpec troupe = CommandSpec.create().name("troupe").mixinStandardHelpOptions(true);
        Commands.ALL.forEach(command ->
                troupe.addSubcommand(command.name(), command.syntax().spec().name(command.name())));
        invocation.out().print(AutoComplete.bash("troupe", new CommandLine(troupe)));
        return ExitCode.OK;
    }
}
