package dev.troupe.coordinator.machine;

import dev.troupe.config.Approve;
import dev.troupe.state.AgentEvent.ApprovalAnswered;
import dev.troupe.state.AgentEvent.ApprovalRequested;
import dev.troupe.state.Plan;
import dev.troupe.state.run.Planning;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gets waiting requests answered: by the run's policy, by the person at the terminal, or not yet. */
final class Approvals {
    private Approvals() {}

    static void advance(Deliberation now) {
        Approve policy = now.rules().settings().approve();
        for (Map.Entry<String, ApprovalRequested> waiting :
                now.state().approvals().entrySet()) {
            ApprovalRequested request = waiting.getValue();
            if (policy != Approve.ASK) {
                answer(now, request.id(), policy == Approve.AUTO);
            } else if (now.rules().attended()) {
                now.want(new Job.Ask(waiting.getKey(), request, planOf(now, request)));
                return;
            }
        }
    }

    private static @Nullable Plan planOf(Deliberation now, ApprovalRequested request) {
        Planning planning = now.state().planning();
        return planning.proposed() != null && request.equals(planning.approval())
                ? new PlanApproval(now, planning.proposed())
                        .terms()
                        .writtenInto(planning.proposed().plan())
                : null;
    }

    /** An answer to a request that no longer waits is dropped. */
    static void answer(Deliberation now, String id, boolean granted) {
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
