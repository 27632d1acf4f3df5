package dev.troupe.app.cli;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.app.terminal.Printer;
import dev.troupe.app.terminal.ProcessContext;
import dev.troupe.app.view.RunView;
import dev.troupe.cluster.coordinator.Fleet;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.settings.Configuration;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.launch.Launcher;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.state.run.BranchTip;
import dev.troupe.state.run.RunState;
import dev.troupe.support.io.Lazy;
import dev.troupe.workspace.git.Refs;
import dev.troupe.workspace.git.Repository;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** One call of a command: its arguments, and what they lead to. Nothing is opened before it is asked for. */
public final class Invocation {
    private final ProcessContext process;
    private final CommandLine.ParseResult parsed;
    private final Supplier<Repository> repository;
    private final Supplier<Configuration> configuration;
    private final Supplier<Boolean> json;

    public Invocation(ProcessContext process, CommandLine.ParseResult parsed) {
        this.process = process;
        this.parsed = parsed;
        this.repository = Lazy.of(() -> Repository.find(folder(), process.environment()));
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

    /** Whether a flag was given. A switch that was given as {@code --flag=false} was not. */
    boolean has(String flag) {
        return parsed.hasMatchedOption(flag)
                && !Boolean.FALSE.equals(parsed.matchedOption(flag).<Object>getValue());
    }

    /** Every value that a flag was given, in order. */
    List<String> values(String flag) {
        return has(flag) ? parsed.matchedOption(flag).originalStringValues() : List.of();
    }

    /** A flag's last value, which knows its flag for errors. */
    DocumentNode option(String flag) {
        List<String> values = values(flag);
        return DocumentNode.scalar(flag, values.isEmpty() ? null : values.get(values.size() - 1));
    }

    List<String> arguments() {
        return parsed.commandSpec().positionalParameters().stream()
                .flatMap(argument -> argument.originalStringValues().stream())
                .toList();
    }

    String argument(int index, String fallback) {
        return index < arguments().size() ? arguments().get(index) : fallback;
    }

    /** A path that the user typed. A shell completes it from where they stand, so -C does not move it. */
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

    /** What a suggested command must end in to find this repository. */
    String suffix() {
        return has(CommandSyntax.REPOSITORY) ? " -C " + quoted(folder().toString()) : "";
    }

    /** A word as a shell needs it. */
    static String quoted(String word) {
        return word.matches("[\\w./@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    Repository repository() {
        return repository.get();
    }

    RunFolders runs() {
        return repository().runs();
    }

    /** The run that the first argument names, or the latest. */
    RunFolder run() {
        return runs().find(argument(0, RunFolders.LATEST));
    }

    /** As {@link #run}, but the latest is the newest that has a branch, if any has. */
    RunFolder runWithBranch() {
        if (!argument(0, RunFolders.LATEST).equals(RunFolders.LATEST)) {
            return run();
        }
        Map<String, BranchTip> branches = repository().refs().runBranches();
        return runs().list().stream()
                .filter(run -> branches.containsKey(Refs.branchOf(run.id())))
                .findFirst()
                .orElseGet(this::run);
    }

    RunView view(RunFolder run) {
        return RunView.read(run, repository().refs().runBranches());
    }

    /** @param checkout null to leave the repository's own config out */
    Configuration load(@Nullable Path checkout) {
        return Configuration.load(settingValues(), process.environment(), checkout);
    }

    /** The settings on this command line, less --json, for the command line of another process. */
    List<String> settingFlags() {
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

    /** A repository's config cannot set this, so a mistake there never keeps a person from reading a run. */
    boolean json() {
        return json.get();
    }

    RunEnvironment runEnvironment() {
        return runEnvironment(configuration.get().settings());
    }

    /** The site of a run that is taken up again. */
    RunEnvironment environmentOf(RunState run) {
        return runEnvironment(configuration.get().settings().resuming(run.options()));
    }

    /** The same for a server, whose own options must not replace the run's. */
    RunEnvironment unchangedEnvironmentOf(RunState run) {
        return runEnvironment(configuration.get().settings().resumingUnchanged(run.options()));
    }

    private RunEnvironment runEnvironment(Settings settings) {
        String cluster = settings.cluster();
        // The run keeps its options, and may be resumed from another folder.
        return new RunEnvironment(
                repository(),
                cluster == null
                        ? settings
                        : settings.with(Option.CLUSTER, path(cluster).toString()),
                configuration.get().catalogue(),
                configuration.get().mcpServers(),
                process.attended());
    }

    Launcher launcher(RunEnvironment runEnvironment) {
        // A method reference would load the cluster's classes for a run on one machine too.
        return new Launcher(
                runEnvironment,
                (folder, settings, known, notice) -> Fleet.join(folder, settings, known, notice),
                process.err()::line);
    }
}
