package dev.troupe.coordinator.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.agent.loop.AgentMachine;
import dev.troupe.agent.loop.AgentRules;
import dev.troupe.agent.model.HttpModelClient;
import dev.troupe.agent.runtime.AgentActor;
import dev.troupe.agent.runtime.AgentEffects;
import dev.troupe.agent.runtime.Bulletin;
import dev.troupe.agent.runtime.LocalAgents;
import dev.troupe.agent.runtime.ModelGate;
import dev.troupe.agent.runtime.Workshop;
import dev.troupe.agent.workspace.Provision;
import dev.troupe.config.Catalogue;
import dev.troupe.config.Models;
import dev.troupe.config.Option;
import dev.troupe.config.Secrets;
import dev.troupe.config.UserError;
import dev.troupe.coordinator.cluster.Message.Begin;
import dev.troupe.coordinator.cluster.Message.Start;
import dev.troupe.state.Assignment;
import dev.troupe.state.RunFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that a node sets up for one run: its mirror, worktrees, commands and model client. Opening and closing block. */
final class Outpost implements AutoCloseable {
    /** Other tasks may still run here. */
    static final class Declined extends RuntimeException {
        Declined(UserError cause) {
            super(cause.getMessage(), cause);
        }
    }

    private final Begin terms;
    private final Link link;
    private final Parcels parcels;
    private final Bulletin bulletin;
    private final boolean sandboxed;
    private final Models models;
    private final Mirror mirror;
    private final Workshop workshop;
    private final HttpModelClient client;
    private final LocalAgents agents;
    private final Map<String, Integer> attempts = new ConcurrentHashMap<>();

    Outpost(NodeSite site, Begin terms, Path folder, Link link, Parcels parcels, Bulletin bulletin) throws IOException {
        this.sandboxed = site.sandbox().active();
        if (terms.sandboxReason() != null && !sandboxed) {
            throw new UserError("it has no sandbox, and " + terms.sandboxReason() + ". Its sandbox: "
                    + site.sandbox().description());
        }
        Layout layout = terms.layout();
        this.terms = terms;
        this.link = link;
        this.parcels = parcels;
        this.bulletin = bulletin;
        this.models = site.models(Catalogue.of(terms.catalogue()), terms.model());
        this.client = new HttpModelClient(models, site.environment());
        // Some builds take their name from their folder's.
        Path name = requireNonNullElse(Path.of(layout.checkout()).getFileName(), Path.of("root"));
        this.mirror =
                Mirror.open(layout, terms.run(), folder.resolve("checkout").resolve(name), site, link, parcels);
        RemoteServices services = new RemoteServices(link, terms.externalTools());
        Secrets secrets = new Secrets(site.environment(), site.settings().texts(Option.ENV));
        secrets.add(terms.secrets());
        this.workshop = Workshop.open(
                        mirror.repository(),
                        new RunFolder(terms.run(), folder),
                        secrets,
                        site.sandbox(),
                        services,
                        services)
                .standingFor(Path.of(layout.checkout()));
        ModelGate gate = new RemoteGate(link, agent -> attempts.getOrDefault(agent, 0));
        this.agents = new LocalAgents(
                workshop, client, gate, bulletin, layout.commit(), terms.attended(), (agent, text) -> {});
    }

    @Nullable
    String ownModel() {
        return models.defaultModel();
    }

    AgentActor.Wiring prepare(Start start, Consumer<AgentActor.Report> supervisor) throws IOException {
        RemoteJournal journal = new RemoteJournal(start, link, parcels, mirror, workshop);
        Assignment assignment = journal.prefetch().assignment();
        String model = terms.model() == null ? models.defaultModel() : terms.model();
        if (assignment.brief() != null && assignment.commands().run() == null) {
            checkModel(assignment.model(), model);
        }
        Provision asked = start.provision();
        RemoteServices services = new RemoteServices(link, terms.externalTools(), start.agent(), start.attempt());
        AgentEffects effects = agents.of(
                start.agent(),
                new Provision(
                        asked.setup(),
                        asked.network(),
                        mirror.copy(asked.copy(), workshop.secrets()),
                        asked.commandMillis()),
                workshop.servedBy(services, services));
        Integer last = attempts.put(start.agent(), start.attempt());
        if (last != null && last != start.attempt() - 1) {
            // It has worked elsewhere since, so a worktree that was kept for it holds old files.
            effects.leave(null);
        }
        AgentRules rules = new AgentRules(
                start.approve(), sandboxed, model, models::info, start.contextTokens(), null, terms.externalTools());
        return new AgentActor.Wiring(start.agent(), journal, new AgentMachine(rules, bulletin), effects, supervisor);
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
        workshop.close();
        mirror.close();
    }
}
