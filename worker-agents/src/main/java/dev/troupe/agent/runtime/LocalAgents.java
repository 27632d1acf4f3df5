package dev.troupe.agent.runtime;

import dev.troupe.agent.git.GitRevision;
import dev.troupe.agent.git.Revision;
import dev.troupe.agent.loop.AgentEffect;
import dev.troupe.agent.loop.AgentState;
import dev.troupe.agent.model.ModelClient;
import dev.troupe.agent.workspace.Instructions;
import dev.troupe.agent.workspace.Provision;
import dev.troupe.config.Lazy;
import dev.troupe.state.AgentEvent;
import dev.troupe.state.AgentEvent.AgentBlocked;
import dev.troupe.state.AgentEvent.AgentTold;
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

    private final Workshop workshop;
    private final ModelCalls modelCalls;
    private final Briefing briefing;
    private final boolean attended;
    private final Map<String, Desk> desks = new ConcurrentHashMap<>();

    /**
     * @param base the commit whose rules the agents follow
     * @param attended whether a person answers approvals at once, so that a waiting agent should keep its worktree
     */
    public LocalAgents(
            Workshop workshop,
            ModelClient client,
            ModelGate gate,
            Bulletin bulletin,
            String base,
            boolean attended,
            BiConsumer<String, String> streamed) {
        this.workshop = workshop;
        this.modelCalls = new ModelCalls(client, gate, streamed);
        this.attended = attended;
        this.briefing = new Briefing(workshop.repository(), workshop.knowledge(), bulletin, Lazy.of(() -> {
            Revision revision = new GitRevision(workshop.repository(), base);
            return new Instructions(revision, revision.items());
        }));
    }

    public AgentEffects of(String agent, Provision provision) {
        return of(agent, provision, workshop);
    }

    /** @param own what this agent's tools use */
    public AgentEffects of(String agent, Provision provision, Workshop own) {
        return new AgentEffects() {
            @Override
            public CompletableFuture<List<AgentEvent>> perform(AgentState state, AgentEffect effect) {
                if (effect instanceof AgentEffect.CallModel call) {
                    return modelCalls.call(agent, call);
                }
                Desk desk = desks.computeIfAbsent(agent, id -> new Desk(workshop.pool()));
                Callable<List<AgentEvent>> work =
                        () -> unlessDiskIsFull(() -> desk.use(() -> carryOut(state, effect, desk, provision, own)));
                return isQuick(state, effect)
                        ? workshop.workers().quickly(work)
                        : workshop.workers().slowly(work);
            }

            @Override
            public void leave(@Nullable AgentState state) {
                boolean backSoon = state != null && (state.isDelegating() || (attended && state.awaitsApproval()));
                Desk desk = backSoon ? null : desks.remove(agent);
                if (desk != null) {
                    desk.close();
                }
            }
        };
    }

    private static boolean isQuick(AgentState state, AgentEffect effect) {
        if (effect instanceof AgentEffect.UseTool use) {
            return state.isReadOnly()
                    && List.of("read", "grep", "glob").contains(use.call().name());
        }
        return effect instanceof AgentEffect.Orient || effect instanceof AgentEffect.Listen;
    }

    private List<AgentEvent> carryOut(
            AgentState state, AgentEffect effect, Desk desk, Provision provision, Workshop own)
            throws IOException, InterruptedException {
        workshop.secretFiles().including(provision.copy());
        if (effect instanceof AgentEffect.UseTool use) {
            return new ToolRunner(own, provision, desk, state, use).run();
        } else if (effect instanceof AgentEffect.RunCommand command) {
            return List.of(new TaskCommands(workshop, provision).run(state, desk.toChange(state), command));
        } else if (effect instanceof AgentEffect.FindMarkers) {
            return List.of(new TaskCommands(workshop, provision).findMarkers(state));
        }
        List<AgentTold> news = effect instanceof AgentEffect.Orient ? briefing.orient(state) : briefing.listen(state);
        return news.stream()
                .<AgentEvent>map(
                        told -> new AgentTold(told.reason(), workshop.secrets().redact(told.text()), told.heard()))
                .toList();
    }

    private static List<AgentEvent> unlessDiskIsFull(Callable<List<AgentEvent>> work) throws Exception {
        try {
            return work.call();
        } catch (IOException | RuntimeException e) {
            if (Faults.isDiskFull(e)) {
                return List.of(new AgentBlocked(Faults.DISK_FULL, true));
            }
            throw e;
        }
    }
}
