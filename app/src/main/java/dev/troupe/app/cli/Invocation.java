package dev.troupe.app.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.app.service.RunService;
import dev.troupe.app.service.RunStarter;
import dev.troupe.app.terminal.Printer;
import dev.troupe.app.terminal.ProcessContext;
import dev.troupe.app.view.NextSteps;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.settings.Configuration;
import dev.troupe.config.settings.Option;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.support.io.Lazy;
import dev.troupe.workspace.git.Repository;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** One use of a command: its parsed arguments, its repository and its settings. Each is opened only when needed. */
public final class Invocation {
    private final ProcessContext process;
    private final CommandLine.ParseResult parsed;
    private final Supplier<RunService> service;
    private final Supplier<Configuration> configuration;
    private final Supplier<Boolean> json;

    public Invocation(ProcessContext process, CommandLine.ParseResult parsed) {
        this.process = process;
        this.parsed = parsed;
        this.service = Lazy.of(() -> new RunService(Repository.find(folder(), process.environment()), settingFlags()));
        this.json = Lazy.of(() -> load(null).settings().flag(Option.JSON));
        this.configuration = Lazy.of(() -> {
            Configuration loaded = load(repository().checkout());
            loaded.warnings().forEach(process.err()::line);
            return loaded;
        });
    }

    ProcessContext process() {
        return process;
    }

    Printer out() {
        return process.out();
    }

    Printer err() {
        return process.err();
    }

    /** Returns whether a flag was given. A switch that was given as {@code --flag=false} counts as not given. */
    boolean has(String flag) {
        return parsed.hasMatchedOption(flag)
                && !Boolean.FALSE.equals(parsed.matchedOption(flag).<Object>getValue());
    }

    /** Returns every value that a flag was given, in order. */
    List<String> values(String flag) {
        return has(flag) ? parsed.matchedOption(flag).originalStringValues() : List.of();
    }

    /** Returns a flag's last value, as a node whose errors name the flag. */
    DocumentNode option(String flag) {
        List<String> values = values(flag);
        return DocumentNode.scalar(flag, values.isEmpty() ? null : values.get(values.size() - 1));
    }

    List<String> arguments() {
        return parsed.commandSpec().positionalParameters().stream()
                .flatMap(argument -> argument.originalStringValues().stream())
                .toList();
    }

    /** Returns the arguments that follow {@code --}. */
    List<String> argumentsAfterDashes() {
        List<String> all = parsed.originalArgs();
        return all.contains("--") ? all.subList(all.indexOf("--") + 1, all.size()) : List.of();
    }

    String argument(int index, String fallback) {
        return index < arguments().size() ? arguments().get(index) : fallback;
    }

    /**
     * Resolves a path that the user typed. It starts from the current folder and ignores -C, as a shell's completion
     * does.
     */
    Path path(String typed) {
        return process.directory().resolve(typed);
    }

    Path folder() {
        return path(requireNonNullElse(givenFolder(), "")).normalize();
    }

    private @Nullable String givenFolder() {
        return has(CommandSyntax.REPOSITORY)
                ? option(CommandSyntax.REPOSITORY).text()
                : process.environment().get("TROUPE_REPOSITORY");
    }

    /**
     * Returns the {@code -C DIR} that a suggested command needs in order to find this repository, or an empty string.
     */
    String repositoryFlag() {
        return has(CommandSyntax.REPOSITORY) ? " -C " + quoted(folder().toString()) : "";
    }

    /** Quotes a word for a shell, if it needs quoting. */
    static String quoted(String word) {
        return NextSteps.quoted(word);
    }

    Repository repository() {
        return service().repository();
    }

    RunService service() {
        return service.get();
    }

    /** Finds the run that the first argument names. With no argument, it finds the latest. */
    RunFolder run() {
        return service().find(runName());
    }

    String runName() {
        return argument(0, RunFolders.LATEST);
    }

    /** @param checkout null to leave the repository's own config out */
    Configuration load(@Nullable Path checkout) {
        return Configuration.load(settingValues(), process.environment(), checkout);
    }

    /** Returns the settings on this command line, except --json, as flags for another process. */
    private List<String> settingFlags() {
        return settingValues().entrySet().stream()
                .filter(given -> given.getKey() != Option.JSON)
                .flatMap(given ->
                        given.getValue().stream().map(value -> given.getKey().flag() + "=" + value))
                .toList();
    }

    private Map<Option, List<String>> settingValues() {
        Map<Option, List<String>> flags = new EnumMap<>(Option.class);
        for (Option option : Option.values()) {
            if (parsed.hasMatchedOption(option.flag())) {
                flags.put(
                        option,
                        option.isSwitch()
                                ? List.of(parsed.matchedOptionValue(option.flag(), true)
                                        .toString())
                                : values(option.flag()));
            }
        }
        return flags;
    }

    /**
     * Returns whether to print JSON. The repository's config is not read for this, so an error there cannot hide a run.
     */
    boolean json() {
        return json.get();
    }

    /** Prints a command's result on standard output, in the form that the user asked for. */
    void print(JsonNode asJson, String asText) {
        if (json()) {
            out().json(asJson);
        } else {
            out().line(asText);
        }
    }

    /** Starts or resumes a run in this process, with the settings of this command line. */
    RunStarter starter() {
        return service().starter(configuration, process.directory(), process.attended(), process.err()::line);
    }
}
