package dev.troupe.coordinator.machine;

import dev.troupe.config.settings.ApprovalMode;
import dev.troupe.state.event.AgentEvent.ApprovalAnswered;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.PlanningState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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
                now.want(new Job.Ask(waiting.getKey(), request, planOf(now, request)));
                return;
            }
        }
    }

    private static @Nullable Plan planOf(DecisionContext now, ApprovalRequested request) {
        PlanningState planning = now.state().planning();
        return planning.proposed() != null && request.equals(planning.approval())
                ? new PlanApproval(now, planning.proposed())
                        .runPolicy()
                        .writtenInto(planning.proposed().plan())
                : null;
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
