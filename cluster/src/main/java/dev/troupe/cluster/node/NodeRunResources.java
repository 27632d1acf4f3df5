package dev.troupe.cluster.node;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.agent.loop.AgentRules;
import dev.troupe.agent.model.http.HttpModelClient;
import dev.troupe.agent.model.http.KeyCommands;
import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.agent.runtime.AgentEffects;
import dev.troupe.agent.runtime.JournalNoteFeed;
import dev.troupe.agent.runtime.LocalAgents;
import dev.troupe.agent.runtime.ModelGate;
import dev.troupe.agent.runtime.RunResources;
import dev.troupe.cluster.protocol.CheckoutSettings;
import dev.troupe.cluster.protocol.FileTransfer;
import dev.troupe.cluster.protocol.Link;
import dev.troupe.cluster.protocol.Message.OpenSession;
import dev.troupe.cluster.protocol.Message.StartAgent;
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
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** All that a node sets up for one run: its mirror, worktrees, commands and model client. Opening and closing block. */
final class NodeRunResources implements AutoCloseable {
    /** This node cannot call the model that one task names. It can still run other tasks. */
    static final class Declined extends RuntimeException {
        Declined(UserError cause) {
            super(cause.getMessage(), cause);
        }
    }

    private final Logs.Registration logRedaction;
    private final OpenSession session;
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
            NodeEnvironment node,
            OpenSession session,
            Path folder,
            Link link,
            FileTransfer fileTransfer,
            JournalNoteFeed noteFeed)
            throws IOException {
        this.sandboxed = node.sandbox().active();
        if (session.sandboxReason() != null && !sandboxed) {
            throw new UserError("it has no sandbox, and " + session.sandboxReason() + ". Its sandbox: "
                    + node.sandbox().description());
        }
        CheckoutSettings checkoutSettings = session.checkoutSettings();
        this.session = session;
        this.link = link;
        this.fileTransfer = fileTransfer;
        this.noteFeed = noteFeed;
        this.models = node.models(session.catalogue(), session.model());
        // The checkout gets the same name as the user's, because some builds take a project's name from its folder.
        Path name = requireNonNullElse(Path.of(checkoutSettings.checkout()).getFileName(), Path.of("root"));
        this.mirror = RepositoryMirror.open(
                checkoutSettings, session.run(), folder.resolve("checkout").resolve(name), node, link, fileTransfer);
        RemoteServices services = new RemoteServices(link, session.externalTools());
        KeyCommands keyCommands = new KeyCommands(models, node.environment());
        Secrets secrets = keyCommands.secrets(node.settings().texts(Option.ENV));
        this.client = new HttpModelClient(models, node.environment(), keyCommands);
        secrets.add(session.secrets());
        logRedaction = Logs.redactWith(secrets::redact);
        this.resources = RunResources.open(
                        mirror.repository(),
                        new RunFolder(session.run(), folder),
                        secrets,
                        node.sandbox(),
                        services,
                        services,
                        new RemoteCommandObserver(link))
                .standingFor(Path.of(checkoutSettings.checkout()));
        ModelGate gate = new RemoteGate(link, agent -> attempts.getOrDefault(agent, 0));
        this.agents = new LocalAgents(
                resources, client, gate, noteFeed, checkoutSettings.commit(), session.attended(), (agent, text) -> {});
    }

    @Nullable
    String ownModel() {
        return models.defaultModel();
    }

    AgentActor.Wiring prepare(StartAgent start) throws IOException {
        RemoteJournal journal = new RemoteJournal(start, link, fileTransfer, mirror, resources);
        Assignment assignment = journal.prefetch().assignment();
        String model = session.model() == null ? models.defaultModel() : session.model();
        if (assignment.brief() != null && assignment.commands().run() == null) {
            checkModel(assignment.model(), model);
        }
        ProvisionSpec asked = start.provision();
        RemoteServices services = new RemoteServices(link, session.externalTools(), start.agent(), start.attempt());
        AgentEffects effects = agents.of(
                start.agent(),
                new ProvisionSpec(
                        asked.setup(),
                        asked.network(),
                        mirror.copy(asked.copy(), resources.secrets()),
                        asked.commandMillis(),
                        asked.networkForTasks(),
                        asked.portableVariables()),
                resources.servedBy(services, services));
        Integer last = attempts.put(start.agent(), start.attempt());
        if (last != null && last != start.attempt() - 1) {
            // The agent has run on another node since, so the worktree that was kept for it here is out of date.
            effects.leave(null);
        }
        AgentRules rules = new AgentRules(
                start.approve(),
                sandboxed,
                model,
                models::info,
                start.contextTokens(),
                List.of(),
                session.externalTools());
        return new AgentActor.Wiring(start.agent(), journal, rules, noteFeed, effects);
    }

    private void checkModel(@Nullable String taskModel, @Nullable String runModel) {
        if (taskModel != null) {
            try {
                models.endpoint(taskModel);
            } catch (UserError e) {
                throw new Declined(e);
            }
        } else if (runModel != null) {
            models.endpoint(runModel);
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
