package dev.troupe.cluster.node;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.agent.loop.AgentMachine;
import dev.troupe.agent.loop.AgentRules;
import dev.troupe.agent.model.http.HttpModelClient;
import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.agent.runtime.AgentEffects;
import dev.troupe.agent.runtime.JournalNoteFeed;
import dev.troupe.agent.runtime.LocalAgents;
import dev.troupe.agent.runtime.ModelGate;
import dev.troupe.agent.runtime.RunResources;
import dev.troupe.cluster.protocol.CheckoutSettings;
import dev.troupe.cluster.protocol.FileTransfer;
import dev.troupe.cluster.protocol.Link;
import dev.troupe.cluster.protocol.Message.Begin;
import dev.troupe.cluster.protocol.Message.Start;
import dev.troupe.config.models.ModelCatalogue;
import dev.troupe.config.models.Models;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Secrets;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.Assignment;
import dev.troupe.support.log.Logs;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.worktree.ProvisionSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** All that a node sets up for one run: its mirror, worktrees, commands and model client. Opening and closing block. */
final class NodeRunResources implements AutoCloseable {
    /** Other tasks may still run here. */
    static final class Declined extends RuntimeException {
        Declined(UserError cause) {
            super(cause.getMessage(), cause);
        }
    }

    private final Logs.Registration logRedaction;
    private final Begin runPolicy;
    private final Link link;
    private final FileTransfer fileTransfer;
    private final JournalNoteFeed noteFeed;
    private final boolean sandboxed;
    private final Models models;
    private final RepositoryMirror mirror;
    private final RunResources resources;
    private final HttpModelClient client;
    private final LocalAgents agents;
    private final Map<String, Integer> attempts = new ConcurrentHashMap<>();

    NodeRunResources(
            NodeEnvironment runEnvironment,
            Begin runPolicy,
            Path folder,
            Link link,
            FileTransfer fileTransfer,
            JournalNoteFeed noteFeed)
            throws IOException {
        this.sandboxed = runEnvironment.sandbox().active();
        if (runPolicy.sandboxReason() != null && !sandboxed) {
            throw new UserError("it has no sandbox, and " + runPolicy.sandboxReason() + ". Its sandbox: "
                    + runEnvironment.sandbox().description());
        }
        CheckoutSettings layout = runPolicy.layout();
        this.runPolicy = runPolicy;
        this.link = link;
        this.fileTransfer = fileTransfer;
        this.noteFeed = noteFeed;
        this.models = runEnvironment.models(ModelCatalogue.of(runPolicy.catalogue()), runPolicy.model());
        this.client = new HttpModelClient(models, runEnvironment.environment());
        // Some builds take their name from their folder's.
        Path name = requireNonNullElse(Path.of(layout.checkout()).getFileName(), Path.of("root"));
        this.mirror = RepositoryMirror.open(
                layout, runPolicy.run(), folder.resolve("checkout").resolve(name), runEnvironment, link, fileTransfer);
        RemoteServices services = new RemoteServices(link, runPolicy.externalTools());
        Secrets secrets = new Secrets(
                runEnvironment.environment(), runEnvironment.settings().texts(Option.ENV));
        secrets.add(runPolicy.secrets());
        logRedaction = Logs.redactWith(secrets::redact);
        this.resources = RunResources.open(
                        mirror.repository(),
                        new RunFolder(runPolicy.run(), folder),
                        secrets,
                        runEnvironment.sandbox(),
                        services,
                        services)
                .standingFor(Path.of(layout.checkout()));
        ModelGate gate = new RemoteGate(link, agent -> attempts.getOrDefault(agent, 0));
        this.agents = new LocalAgents(
                resources, client, gate, noteFeed, layout.commit(), runPolicy.attended(), (agent, text) -> {});
    }

    @Nullable
    String ownModel() {
        return models.defaultModel();
    }

    AgentActor.Wiring prepare(Start start) throws IOException {
        RemoteJournal journal = new RemoteJournal(start, link, fileTransfer, mirror, resources);
        Assignment assignment = journal.prefetch().assignment();
        String model = runPolicy.model() == null ? models.defaultModel() : runPolicy.model();
        if (assignment.brief() != null && assignment.commands().run() == null) {
            checkModel(assignment.model(), model);
        }
        ProvisionSpec asked = start.provision();
        RemoteServices services = new RemoteServices(link, runPolicy.externalTools(), start.agent(), start.attempt());
        AgentEffects effects = agents.of(
                start.agent(),
                new ProvisionSpec(
                        asked.setup(),
                        asked.network(),
                        mirror.copy(asked.copy(), resources.secrets()),
                        asked.commandMillis()),
                resources.servedBy(services, services));
        Integer last = attempts.put(start.agent(), start.attempt());
        if (last != null && last != start.attempt() - 1) {
            // It has worked elsewhere since, so a worktree that was kept for it holds old files.
            effects.leave(null);
        }
        AgentRules rules = new AgentRules(
                start.approve(),
                sandboxed,
                model,
                models::info,
                start.contextTokens(),
                null,
                runPolicy.externalTools());
        return new AgentActor.Wiring(start.agent(), journal, new AgentMachine(rules, noteFeed), effects);
    }

    private void checkModel(@Nullable String tasks, @Nullable String runs) {
        if (tasks != null) {
            try {
                models.endpoint(tasks);
            } catch (UserError e) {
                throw new Declined(e);
            }
        } else if (runs != null) {
            models.endpoint(runs);
        } else {
            throw new UserError(
                    "neither it nor the run has a model. Give either --model, or give the node a provider's key.");
        }
    }

    @Override
    public void close() throws IOException {
        client.close();
        resources.close();
        mirror.close();
        logRedaction.close();
    }
}
