package dev.troupe.coordinator.launch;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.agent.context.Instructions;
import dev.troupe.agent.loop.AgentRules;
import dev.troupe.agent.model.http.KeyCommands;
import dev.troupe.agent.runtime.SecretFiles;
import dev.troupe.config.models.ModelCatalogue;
import dev.troupe.config.models.Models;
import dev.troupe.config.settings.ApprovalMode;
import dev.troupe.config.settings.Configuration;
import dev.troupe.config.settings.Directories;
import dev.troupe.config.settings.McpServerConfig;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.SandboxMode;
import dev.troupe.config.settings.Secrets;
import dev.troupe.config.settings.Settings;
import dev.troupe.config.settings.Setup;
import dev.troupe.coordinator.machine.PlanApproval;
import dev.troupe.coordinator.machine.RunRules;
import dev.troupe.coordinator.plan.PlanConstraints;
import dev.troupe.coordinator.plan.PlanParams;
import dev.troupe.coordinator.plan.PlanReader;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.RunState;
import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Json;
import dev.troupe.support.io.Lazy;
import dev.troupe.support.io.Threads;
import dev.troupe.support.log.Unawaited;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.shell.Sandbox;
import dev.troupe.workspace.shell.SandboxOpenings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The repository, the settings and the machine that a run is driven with, and the checks that they can work. */
public final class RunEnvironment {
    private final Repository repository;
    private final Settings settings;
    private final ModelCatalogue catalogue;
    private final List<McpServerConfig> mcpServers;
    private final boolean attended;
    private final Models models;
    private final KeyCommands keyCommands;
    private final Supplier<SecretFiles> secretFiles;
    private final Supplier<Map<String, String>> roles;
    private @Nullable Sandbox sandbox;

    /** @param attended whether a person is at a terminal */
    public RunEnvironment(
            Repository repository,
            Settings given,
            ModelCatalogue catalogue,
            List<McpServerConfig> mcpServers,
            boolean attended) {
        this(repository, given, catalogue, mcpServers, attended, null);
    }

    /** @param shared the key commands of the environment that this one copies, so that none of them runs twice */
    private RunEnvironment(
            Repository repository,
            Settings given,
            ModelCatalogue catalogue,
            List<McpServerConfig> mcpServers,
            boolean attended,
            @Nullable KeyCommands shared) {
        Map<String, String> environment = repository.environment();
        this.repository = repository;
        this.catalogue = catalogue;
        this.mcpServers = mcpServers;
        this.attended = attended;
        this.models = Configuration.models(environment, given, catalogue);
        String model = models.defaultModel();
        // A run keeps the model that its keys chose, whichever keys are set when it is resumed.
        this.settings = model == null || given.isSet(Option.MODEL) ? given : given.with(Option.MODEL, model);
        KeyCommands commands = shared == null ? new KeyCommands(models, environment) : shared;
        this.keyCommands = commands;
        this.secretFiles = Lazy.of(() -> new SecretFiles(repository, commands.secrets(given.texts(Option.ENV))));
        this.roles = Lazy.of(() -> {
            Map<String, String> texts = new TreeMap<>(Instructions.roles(repository));
            texts.replaceAll((role, text) -> secrets().redact(text));
            return texts;
        });
    }

    /** Returns a copy of this environment with one more flag. */
    public RunEnvironment with(Option option, String value) {
        return with(settings.with(option, value));
    }

    public RunEnvironment with(Settings other) {
        return new RunEnvironment(repository, other, catalogue, mcpServers, attended, keyCommands);
    }

    public Repository repository() {
        return repository;
    }

    public Settings settings() {
        return settings;
    }

    public Models models() {
        return models;
    }

    KeyCommands keyCommands() {
        return keyCommands;
    }

    public Secrets secrets() {
        return secretFiles.get().including(settings.texts(Option.COPY));
    }

    /** Returns the secrets, including those in the files that this plan copies. */
    Secrets secrets(Plan plan) {
        secretFiles.get().including(requireNonNullElse(plan.copy(), List.of()));
        return secrets();
    }

    /** Returns the secrets, including those in the files that any plan of this run copies. */
    public Secrets secrets(RunState run) {
        run.planning().all().forEach(this::secrets);
        return secrets();
    }

    /**
     * Refuses a command that holds a secret. Commands are journalled and shown to agents, and redacting one would
     * change what it does.
     */
    void checkNoSecretIn(String place, Stream<@Nullable String> commands) {
        if (commands.anyMatch(command -> command != null && secrets().occurIn(command))) {
            throw new UserError(
                    place + " holds a secret, which would reach the journal and the model. Have the command read"
                            + " it from a copied file, or from a variable that --env NAME lets through.");
        }
    }

    void checkNoSecretInOptions() {
        checkNoSecretIn(Option.VERIFY.flag(), settings.texts(Option.VERIFY).stream());
        checkNoSecretIn(Option.SETUP.flag(), Stream.ofNullable(settings.setup()).map(Setup::run));
    }

    public Sandbox sandbox() {
        return sandbox(Folders::delete);
    }

    /**
     * Tries the sandbox on another thread, since that is mostly waiting for processes. {@link #sandbox()} then waits
     * for the verdict alone. The future completes later, once the trial's files are gone.
     */
    CompletableFuture<Void> trySandboxAhead() {
        Runnable trial = () -> {
            List<Path> litter = new ArrayList<>();
            sandbox(litter::add);
            litter.forEach(Folders::delete);
        };
        return CompletableFuture.runAsync(trial, task -> Threads.start("troupe-sandbox", task))
                .exceptionally(failure -> {
                    Unawaited.log("The sandbox trial", failure);
                    return null;
                });
    }

    private synchronized Sandbox sandbox(Consumer<Path> discard) {
        if (sandbox == null) {
            Map<String, String> environment = repository.environment();
            sandbox = settings.sandbox() == SandboxMode.OFF
                    ? Sandbox.none()
                    : Sandbox.detect(
                                    Sandbox.withCluster(environment, settings.cluster()),
                                    new Directories(environment).state(),
                                    discard)
                            .opening(SandboxOpenings.of(settings));
        }
        return sandbox;
    }

    ModelCatalogue catalogue() {
        return models.catalogue();
    }

    /**
     * Commands that a planner or the repository proposes go unasked where this machine has a sandbox. That consent
     * must not carry over to a node that has none.
     *
     * @return null if a node may do without
     */
    @Nullable
    String whyNodesNeedSandbox(boolean planned) {
        if (settings.sandbox() == SandboxMode.ON) {
            return "the run has --sandbox on";
        }
        boolean proposed = planned || settings.origin(Option.SETUP) == Settings.Origin.REPOSITORY;
        return proposed && settings.approve() != ApprovalMode.AUTO && sandbox().active()
                ? "the run has commands that nobody approved"
                : null;
    }

    List<McpServerConfig> mcpServers() {
        return mcpServers;
    }

    boolean attended() {
        return attended;
    }

    RunRules rules(List<AgentRules.ExternalTool> externalTools) {
        return new RunRules(
                settings,
                sandbox().active(),
                attended,
                roles.get(),
                models.defaultModel(),
                models::info,
                this::checkModel,
                externalTools);
    }

    /** Returns what a person will be asked to approve before the run's proposed plan starts, if it has one. */
    public List<ApprovalRequested.Item> approvalsOfPlan(RunState run) {
        return run.planning().proposed() == null ? List.of() : PlanApproval.pending(run, rules(List.of()));
    }

    /** Reads a person's plan. */
    public Plan readPlan(PlanParams file, String goal, Set<String> done, boolean hasVerify) {
        return readPlan(file, goal, done, hasVerify, false);
    }

    /** @param mayKeepChanges whether it is a person's edit of a plan that keeps the planner's changes */
    public Plan readPlan(PlanParams file, String goal, Set<String> done, boolean hasVerify, boolean mayKeepChanges) {
        PlanConstraints constraints = new PlanConstraints(
                goal, done, roles.get().keySet(), null, false, hasVerify || settings.isSet(Option.VERIFY), model -> {});
        Plan plan = file.read(new PlanReader(constraints, mayKeepChanges));
        Secrets secrets = secrets(plan);
        checkNoSecretIn("the plan's setup", Stream.ofNullable(plan.setup()).map(Setup::run));
        checkNoSecretIn("the plan's verify", Stream.ofNullable(plan.verify()).flatMap(List::stream));
        plan.tasks()
                .forEach(task ->
                        checkNoSecretIn("a command of the task " + task.id(), Stream.of(task.run(), task.check())));
        plan.tasks()
                .forEach(task -> checkNoSecretIn("the each of the task " + task.id(), task.eachCommands().stream()));
        checkNoSecretIn(
                "the plan's params", Stream.ofNullable(plan.params()).flatMap(params -> params.values().stream()));
        // A key that was pasted into a prompt must not reach the journal or the model.
        String json = Json.MAPPER.valueToTree(plan).toString();
        String redacted = secrets.redact(json);
        return redacted.equals(json) ? plan : Json.MAPPER.convertValue(Json.parse(redacted), Plan.class);
    }

    /** Refuses a model with no key or address, or with no price when a cost limit is given. */
    void checkModel(String model) {
        models.endpoint(model);
        checkCostLimits(model);
    }

    void checkCostLimits(String model) {
        costLimits().forEach(limit -> checkPriced(model, limit.flag()));
    }

    boolean limitsCost() {
        return costLimits().findAny().isPresent();
    }

    private Stream<Option> costLimits() {
        return Stream.of(Option.AGENT_COST, Option.MAX_COST)
                .filter(limit -> settings.isSet(limit) && settings.origin(limit) != Settings.Origin.REPOSITORY);
    }

    void checkPriced(String model, String limit) {
        if (!models.hasCosts(model)) {
            throw new UserError("the price of " + model + " is not known, so " + limit
                    + " cannot be kept to. Give its prices under 'models' in "
                    + new Directories(repository.environment()).configFile() + ", or limit tokens instead.");
        }
    }
}
