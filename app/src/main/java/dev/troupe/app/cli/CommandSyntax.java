package dev.troupe.app.cli;

import dev.troupe.config.settings.Option;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** The arguments and options that a command accepts. They are not annotations, because reading those slows a start. */
public final class CommandSyntax {
    static final String REPOSITORY = "-C";
    private static final int HELP_WIDTH = 110;
    private static final Set<String> PROSE_LABELS = Set.of("GOAL", "QUESTION");

    private final CommandSpec spec = CommandSpec.create();
    private final String name;
    private final String summary;

    CommandSyntax(Command command, String summary) {
        this.name = command.name();
        this.summary = summary;
        spec.name("troupe " + name).interpolateVariables(false);
        spec.parser().expandAtFiles(false).overwrittenOptionsAllowed(true).posixClusteredShortOptionsAllowed(true);
        spec.usageMessage()
                .description(summary)
                .sortOptions(false)
                .abbreviateSynopsis(true)
                .width(HELP_WIDTH)
                .longOptionsMaxWidth(30);
    }

    /** @param arity such as 1, 0..1 or 1..* */
    CommandSyntax argument(String label, String arity, String help) {
        int index = spec.positionalParameters().size();
        boolean repeats = arity.endsWith("*");
        spec.addPositional(PositionalParamSpec.builder()
                .paramLabel(label)
                .arity(arity)
                .index(repeats ? index + "..*" : "" + index)
                .required(arity.startsWith("1"))
                .type(repeats ? List.class : String.class)
                .auxiliaryTypes(String.class)
                .description(help)
                .build());
        return this;
    }

    CommandSyntax optionalRun() {
        return argument("RUN", "0..1", "A run's id, a unique start of it, or latest (the default).");
    }

    CommandSyntax requiredRun() {
        return argument("RUN", "1", "A run's id, a unique start of it, or latest.");
    }

    CommandSyntax flag(String flag, String help) {
        spec.addOption(
                OptionSpec.builder(flag).type(boolean.class).description(help).build());
        return this;
    }

    CommandSyntax option(String flag, String label, String help) {
        spec.addOption(OptionSpec.builder(flag)
                .paramLabel(label)
                .type(String.class)
                .description(help)
                .build());
        return this;
    }

    CommandSyntax settings(Set<Option> options) {
        for (Option option : options) {
            if (option.isSwitch()) {
                flag(option.flag(), option.help());
            } else {
                option(option.flag(), option.label(), option.help());
            }
        }
        return this;
    }

    /** Adds the settings of a command that drives a run, except for those that this command does not use. */
    CommandSyntax runSettings(Option... unused) {
        Set<Option> options = EnumSet.complementOf(EnumSet.of(Option.JSON, unused));
        options.remove(Option.SLOTS);
        return settings(options);
    }

    /** Adds the examples and the options that every command takes. Call it last. */
    CommandSyntax examples(String... lines) {
        option(REPOSITORY, "DIR", "The repository. Default: the one that you are in.");
        settings(EnumSet.of(Option.JSON));
        spec.addOption(OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build());
        spec.usageMessage()
                .footerHeading("%nExamples:%n")
                .footer(Stream.of(lines)
                        .map(line -> "  troupe " + line.replace("%", "%%"))
                        .toArray(String[]::new));
        return this;
    }

    CommandSpec spec() {
        return spec;
    }

    public String summary() {
        return summary;
    }

    public List<String> flags() {
        return spec.options().stream().map(OptionSpec::longestName).toList();
    }

    public String help() {
        return new CommandLine(spec)
                .setSeparator(" ")
                .getUsageMessage(CommandLine.Help.Ansi.OFF)
                .stripTrailing();
    }

    /**
     * Refuses {@code --switch false}. The parser would turn the switch on, and take the word for a goal or a run's id.
     */
    private void refuseValuesAfterSwitches(List<String> arguments) {
        boolean takesProse =
                spec.positionalParameters().stream().anyMatch(argument -> PROSE_LABELS.contains(argument.paramLabel()));
        String values = takesProse ? "(?i)true|false|yes|no|on|off|0|1" : "(?i)true|false";
        for (int i = 0; i + 1 < arguments.size() && !arguments.get(i).equals("--"); i++) {
            OptionSpec option = spec.optionsMap().get(arguments.get(i));
            if (option != null
                    && option.typeInfo().isBoolean()
                    && arguments.get(i + 1).matches(values)) {
                throw new UserError(arguments.get(i) + " is a switch, and takes no '" + arguments.get(i + 1)
                        + "'. Give it alone to turn it on. To turn it off, leave it out, or write " + arguments.get(i)
                        + "=false.");
            }
        }
    }

    public CommandLine.ParseResult parse(List<String> arguments) {
        refuseValuesAfterSwitches(arguments);
        try {
            return new CommandLine(spec).parseArgs(arguments.toArray(String[]::new));
        } catch (CommandLine.UnmatchedArgumentException e) {
            String first = e.getUnmatched().get(0);
            throw new UserError(
                    first.startsWith("-")
                            ? name + " has no option " + Text.line(first, 60) + "." + Text.suggestion(first, flags())
                                    + " See: troupe " + name + " --help"
                            : "'" + Text.line(first, 60)
                                    + "' is one argument too many. Put text with spaces in quotes. See: troupe " + name
                                    + " --help",
                    e);
        } catch (CommandLine.ParameterException e) {
            throw new UserError(e.getMessage() + ". See: troupe " + name + " --help", e);
        }
    }
}
