package dev.troupe.coordinator.machine;

import dev.troupe.config.settings.ApprovalMode;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.state.event.AgentEvent.ApprovalAnswered;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.run.PlanningState;
import java.util.Map;

/** Has each request for approval answered by the run's policy or at the terminal, or leaves it waiting. */
final class ApprovalStep {
    private ApprovalStep() {}

    static void advance(DecisionContext now) {
        ApprovalMode policy = now.rules().settings().approve();
        for (Map.Entry<String, ApprovalRequested> waiting :
                now.state().approvals().entrySet()) {
            ApprovalRequested request = waiting.getValue();
            if (policy != ApprovalMode.ASK) {
                answer(now, request.id(), policy == ApprovalMode.AUTO);
            } else if (now.rules().attended()) {
                now.want(ask(now, waiting.getKey(), request));
                return;
            }
        }
    }

    private static Job.Ask ask(DecisionContext now, String agent, ApprovalRequested request) {
        PlanningState planning = now.state().planning();
        PlanningState.Authored proposed = planning.proposed();
        if (proposed == null || !request.equals(planning.approval())) {
            return new Job.Ask(agent, request, null, null, now.state());
        }
        RunPolicy policy = new PlanApproval(now, proposed).runPolicy();
        return new Job.Ask(agent, request, policy.writtenInto(proposed.plan()), policy, now.state());
    }

    /** An answer to a request that no longer waits is dropped. */
    static void answer(DecisionContext now, String id, boolean granted) {
        ApprovalRequested ofPlan = now.state().planning().approval();
        if (ofPlan != null && ofPlan.id().equals(id)) {
            now.emit(null, new ApprovalAnswered(id, granted));
            return;
        }
        now.state().agents().approvals().forEach((agent, request) -> {
            if (request.id().equals(id)) {
                now.emit(agent, new ApprovalAnswered(id, granted));
            }
        });
    }
}
