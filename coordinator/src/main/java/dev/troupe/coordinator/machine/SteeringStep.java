package dev.troupe.coordinator.machine;

import static java.util.Objects.requireNonNull;

import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.DelegationAsked;
import dev.troupe.state.event.RunEvent.CancelAsked;
import dev.troupe.state.event.RunEvent.TaskClosed;
import dev.troupe.state.event.RunEvent.UserTold;
import dev.troupe.state.journal.Inbox;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.TaskState;
import dev.troupe.state.run.TaskState.Phase;
import dev.troupe.support.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a message from another terminal into events. */
final class SteeringStep {
    private static final String CANCELLED = "The user cancelled it.";

    private SteeringStep() {}

    static void take(DecisionContext now, Inbox.Message message) {
        String target = message.target();
        if (message.action() == Inbox.Action.APPROVE || message.action() == Inbox.Action.DENY) {
            ApprovalStep.answer(now, requireNonNull(target), message.action() == Inbox.Action.APPROVE);
        } else if (now.state().hasHeard(message.id())) {
            return;
        } else if (message.action() == Inbox.Action.TELL) {
            tell(now, requireNonNull(target), message);
        } else {
            now.emit(target, new CancelAsked(message.id()));
            cancel(now, target);
        }
        if (now.state().isCancelled() || now.state().status(false).isFinal()) {
            now.warnOfUnreadMessages();
            PlannersWork.warnOfDiscarded(now);
        }
    }

    private static void tell(DecisionContext now, String target, Inbox.Message message) {
        now.emit(target, new UserTold(message.id(), message.text()));
        List<String> finished = now.state().tasks().listed().stream()
                .filter(task -> task.shard() != null && task.spec().id().equals(target))
                .filter(task -> task.isDone() || task.phase() == Phase.QUEUED || task.phase() == Phase.STAGED)
                .map(TaskState::id)
                .toList();
        if (!finished.isEmpty()) {
            now.warn("Your message to " + target + " came too late for " + Text.some(finished, 5) + ": "
                    + Text.line(message.text(), 200));
        }
    }

    /** It is too late to cancel work that is already on its way to the branch, or a run that has ended. */
    private static void cancel(DecisionContext now, @Nullable String target) {
        if (now.state().status(false).isFinal()) {
            return;
        }
        if (target == null && now.state().agents().find(AgentIds.PLANNER) != null) {
            endFamily(now, AgentIds.PLANNER);
        }
        for (TaskState task : now.state().tasks().listed()) {
            if (target == null
                    || target.equals(task.id())
                    || target.equals(task.spec().id())) {
                if (task.phase() == Phase.WORKING) {
                    endFamily(now, task.id());
                } else if (task.phase() == Phase.PENDING || task.phase() == Phase.RETURNED) {
                    now.emit(task.id(), new TaskClosed(TaskStatus.CANCELLED, CANCELLED));
                }
            }
        }
    }

    private static void endFamily(DecisionContext now, String id) {
        AgentView agent = now.state().agents().get(id);
        if (agent.ended() != null) {
            return;
        }
        now.emit(id, new AgentEnded(TaskStatus.CANCELLED, null, CANCELLED, ""));
        for (DelegationAsked.Child child : agent.delegation() == null
                ? List.<DelegationAsked.Child>of()
                : agent.delegation().children()) {
            if (!now.state().agents().unborn().contains(child.id())) {
                endFamily(now, child.id());
            }
        }
    }
}
