package dev.troupe.app.cli;

import dev.troupe.app.Main;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

public final class CompletionCommand implements Command {
    @Override
    public String name() {
        return "completion";
    }

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Print a script that completes commands and options, for bash and zsh.")
                .argument("SHELL", "0..1", "bash or zsh. One script serves both.")
                .examples(
                        "completion > ~/.local/share/bash-completion/completions/troupe",
                        "completion zsh > ~/.troupe.zsh   # and source it from ~/.zshrc");
    }

    @Override
    public int run(Invocation call) {
        if (!List.of("bash", "zsh").contains(call.argument(0, "bash"))) {
            throw new UserError(
                    "there is no completion for '" + Text.line(call.argument(0, ""), 40) + "'. Use bash or zsh.");
        }
        CommandSpec troupe = CommandSpec.create().name("troupe").mixinStandardHelpOptions(true);
        Main.COMMANDS.forEach(command ->
                troupe.addSubcommand(command.name(), command.syntax().spec().name(command.name())));
        call.out().print(AutoComplete.bash("troupe", new CommandLine(troupe)));
        return ExitCode.OK;
    }
}
