package dev.troupe.coordinator.plan;

import dev.troupe.config.settings.Allowance;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.config.settings.Setup;
import dev.troupe.state.event.RunEvent.Author;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.PlanningState.Authored;
import dev.troupe.support.io.Records;
import dev.troupe.workspace.script.ScriptFiles;
import dev.troupe.workspace.shell.Sandbox;
import dev.troupe.workspace.worktree.ProvisionSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The run-wide rules in force, from its settings and its plans.
 *
 * <p>A flag or variable wins, then the newest plan that a person wrote, then config files. The planner only sets what
 * none of those has set. The first value that it gives is kept, so a replan cannot weaken a check. The allowances of
 * all sources are added together.
 *
 * @param verifyNetwork whether the verify commands may use the network
 * @param unvouched what a repository or the planner proposed, as lines for a person to approve
 */
public record RunPolicy(
        ProvisionSpec provision,
        List<String> verify,
        Author verifyBy,
        boolean verifyNetwork,
        List<Allowance> allow,
        List<String> protect,
        boolean keepGreen,
        Unvouched unvouched) {

    /** A policy is made for each decision, so its commands are parsed once for the whole process. */
    private static final Map<Map.Entry<List<String>, Map<String, String>>, List<String>> VERIFY_SCRIPTS =
            new ConcurrentHashMap<>();

    /** The two are kept apart because a sandbox makes commands harmless, while copied files still need approval. */
    public record Unvouched(List<String> commands, List<String> copies) {}

    private record Choice<T>(T value, Author by) {}

    /** @param proposals whether to include what a repository or the planner proposes. It is false until that can be approved. */
    public static RunPolicy of(Settings settings, List<Authored> plans, boolean proposals) {
        Sources sources = new Sources(settings, plans, proposals);
        Optional<Choice<Setup>> setup = sources.choose(Option.SETUP, settings.setup(), Plan::setup);
        Optional<Choice<List<String>>> copy = sources.choose(Option.COPY, settings.texts(Option.COPY), Plan::copy);
        Choice<List<String>> verify = sources.choose(Option.VERIFY, settings.texts(Option.VERIFY), Plan::verify)
                .orElse(new Choice<>(List.of(), Author.USER));
        long commandMillis = sources.choose(
                        Option.COMMAND_TIME, settings.amount(Option.COMMAND_TIME), Plan::commandMillis)
                .map(choice -> choice.by() == Author.PLANNER
                        ? Math.min(choice.value(), settings.amount(Option.COMMAND_TIME))
                        : choice.value())
                .orElse(settings.amount(Option.COMMAND_TIME));
        List<String> protect = sources.persons(Plan::protect)
                .orElseGet(() -> sources.planners(Plan::protect)
                        .flatMap(List::stream)
                        .distinct()
                        .toList());
        boolean keepGreen = sources.persons(Plan::keepGreen)
                .or(() -> sources.planners(Plan::keepGreen).findFirst())
                .orElse(false);

        List<Allowance> allow = Stream.of(
                        settings.allowances().stream(),
                        sources.persons(Plan::allow).stream().flatMap(List::stream),
                        sources.planners(Plan::allow).flatMap(List::stream))
                .flatMap(Function.identity())
                .distinct()
                .sorted()
                .toList();
        List<String> commands = new ArrayList<>();
        setup.filter(choice -> choice.by() != Author.USER)
                .ifPresent(choice -> commands.add(choice.value().run()));
        commands.addAll(verify.by() == Author.USER ? List.of() : verify.value());
        return new RunPolicy(
                new ProvisionSpec(
                        setup.map(Choice::value).orElse(null),
                        setup.map(sources::networkOfSetup).orElse(false),
                        copy.map(Choice::value).orElse(List.of()),
                        commandMillis,
                        settings.flag(Option.NETWORK),
                        sources.variables()),
                verify.value(),
                verify.by(),
                sources.network(verify.by()),
                allow,
                protect,
                keepGreen && !verify.value().isEmpty(),
                new Unvouched(
                        commands,
                        copy.filter(choice -> choice.by() != Author.USER)
                                .map(Choice::value)
                                .orElse(List.of())));
    }

    /** Returns the scripts that verify executes, as paths and globs. */
    public List<String> verifyScripts() {
        return VERIFY_SCRIPTS.computeIfAbsent(
                Map.entry(verify, provision.variables()), key -> ScriptFiles.of(key.getKey(), key.getValue()));
    }

    /** Whether the user wrote the setup command, or there is none. */
    public boolean isSetupVouched() {
        return provision.setup() == null
                || !unvouched.commands().contains(provision.setup().run());
    }

    /** The plan with the setup, the copied files and the verify commands of this policy written into it. */
    public Plan writtenInto(Plan plan) {
        Plan written = Records.with(plan, "setup", provision.setup());
        written = Records.with(written, "copy", provision.copy().isEmpty() ? null : provision.copy());
        return Records.with(written, "verify", verify.isEmpty() ? null : verify);
    }

    private record Sources(Settings settings, List<Authored> plans, boolean proposals) {
        <T> Optional<Choice<T>> choose(Option option, @Nullable T setting, Function<Plan, @Nullable T> field) {
            Optional<T> person = persons(field);
            Settings.Origin origin = settings.origin(option);
            boolean outranksPlan = origin == Settings.Origin.FLAG || origin == Settings.Origin.VARIABLE;
            if (person.isPresent() && !outranksPlan) {
                return Optional.of(new Choice<>(person.get(), Author.USER));
            }
            if (setting != null
                    && origin != Settings.Origin.DEFAULT
                    && (proposals || origin != Settings.Origin.REPOSITORY)) {
                return Optional.of(
                        new Choice<>(setting, origin == Settings.Origin.REPOSITORY ? Author.REPOSITORY : Author.USER));
            }
            return planners(field)
                    .filter(value -> proposals)
                    .findFirst()
                    .map(value -> new Choice<>(value, Author.PLANNER));
        }

        <T> Optional<T> persons(Function<Plan, @Nullable T> field) {
            return written(Author.USER, field).reduce((older, newer) -> newer);
        }

        <T> Stream<T> planners(Function<Plan, @Nullable T> field) {
            return written(Author.PLANNER, field);
        }

        private <T> Stream<T> written(Author by, Function<Plan, @Nullable T> field) {
            return plans.stream()
                    .filter(plan -> plan.by() == by)
                    .flatMap(plan -> Stream.ofNullable(field.apply(plan.plan())));
        }

        boolean networkOfSetup(Choice<Setup> setup) {
            Boolean own = setup.value().network();
            return own == null ? network(setup.by()) : own || settings.flag(Option.NETWORK);
        }

        Map<String, String> variables() {
            Map<String, String> variables = new TreeMap<>();
            written(Author.USER, Plan::params).forEach(variables::putAll);
            persons(Plan::folder).ifPresent(folder -> variables.put(Sandbox.PLAN_DIR, folder));
            return variables;
        }

        boolean network(Author by) {
            return settings.flag(Option.NETWORK)
                    || persons(Plan::network)
                            .orElse(by == Author.USER || planners(Plan::network).anyMatch(asked -> asked));
        }
    }
}
