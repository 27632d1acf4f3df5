package dev.troupe.agent.runtime;

import dev.troupe.agent.context.Instructions;
import dev.troupe.agent.loop.AgentEffect;
import dev.troupe.agent.loop.AgentState;
import dev.troupe.agent.model.ModelClient;
import dev.troupe.agent.tool.Tool;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.support.io.Lazy;
import dev.troupe.workspace.git.GitRevision;
import dev.troupe.workspace.git.Revision;
import dev.troupe.workspace.worktree.ProvisionSpec;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Carries out agents' effects on this machine. */
public final class LocalAgents {

    private final RunResources resources;
    private final ModelCalls modelCalls;
    private final ContextGatherer briefing;
    private final boolean attended;
    private final Map<String, WorktreeLease> leases = new ConcurrentHashMap<>();

    /**
     * @param base the commit whose rules the agents follow
     * @param attended whether a person answers approvals at once, so that a waiting agent should keep its worktree
     */
    public LocalAgents(
            RunResources resources,
            ModelClient client,
            ModelGate gate,
            JournalNoteFeed noteFeed,
            String base,
            boolean attended,
            BiConsumer<String, String> streamed) {
        this.resources = resources;
        this.modelCalls = new ModelCalls(client, gate, streamed);
        this.attended = attended;
        this.briefing = new ContextGatherer(resources.repository(), resources.knowledge(), noteFeed, Lazy.of(() -> {
            Revision revision = new GitRevision(resources.repository(), base);
            return new Instructions(revision, revision.items());
        }));
    }

    public AgentEffects of(String agent, ProvisionSpec provision) {
        return of(agent, provision, resources);
    }

    /** @param own what this agent's tools use */
    public AgentEffects of(String agent, ProvisionSpec provision, RunResources own) {
        return new AgentEffects() {
            @Override
            public CompletableFuture<List<AgentEvent>> perform(AgentState state, AgentEffect effect) {
                if (effect instanceof AgentEffect.CallModel call) {
                    return modelCalls.call(agent, call);
                }
                WorktreeLease lease = leases.computeIfAbsent(agent, id -> new WorktreeLease(resources.pool()));
                Callable<List<AgentEvent>> work =
                        () -> unlessDiskIsFull(() -> lease.use(() -> carryOut(state, effect, lease, provision, own)));
                return isQuick(state, effect)
                        ? resources.workers().quickly(work)
                        : resources.workers().slowly(work);
            }

            @Override
            public void leave(@Nullable AgentState state) {
                boolean backSoon = state != null && (state.isDelegating() || (attended && state.awaitsApproval()));
                WorktreeLease lease = backSoon ? null : leases.remove(agent);
                if (lease != null) {
                    lease.close();
                }
            }
        };
    }

    private static boolean isQuick(AgentState state, AgentEffect effect) {
        if (effect instanceof AgentEffect.UseTool use) {
            return state.isReadOnly() && Toolbox.hasTrait(use.call().name(), Tool.Trait.QUICK);
        }
        return effect instanceof AgentEffect.Orient || effect instanceof AgentEffect.Listen;
    }

    private List<AgentEvent> carryOut(
            AgentState state, AgentEffect effect, WorktreeLease lease, ProvisionSpec provision, RunResources own)
            throws IOException, InterruptedException {
        resources.secretFiles().including(provision.copy(), state.base());
        if (effect instanceof AgentEffect.UseTool use) {
            return new ToolRunner(own, provision, lease, state, use).run();
        } else if (effect instanceof AgentEffect.RunCommand command) {
            return List.of(new TaskCommands(resources, provision).run(state, lease.toChange(state), command));
        } else if (effect instanceof AgentEffect.FindMarkers) {
            return List.of(new TaskCommands(resources, provision).findMarkers(state));
        }
        List<AgentTold> news = effect instanceof AgentEffect.Orient
                ? LessonDiffs.addedTo(briefing.orient(state), state.assignment().lesson(), resources)
                : briefing.listen(state);
        return news.stream()
                .<AgentEvent>map(told -> new AgentTold(
                        told.reason(), resources.secrets().redact(told.text()), told.heard(), told.coverage()))
                .toList();
    }

    private static List<AgentEvent> unlessDiskIsFull(Callable<List<AgentEvent>> work) throws Exception {
        try {
            return work.call();
        } catch (IOException | RuntimeException e) {
            if (Throwables.isDiskFull(e)) {
                return List.of(new AgentBlocked(Throwables.DISK_FULL, true));
            }
            throw e;
        }
    }
}
