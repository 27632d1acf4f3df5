package dev.troupe.coordinator.machine;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.loop.AgentRules;
import dev.troupe.agent.tool.Tool;
import dev.troupe.config.settings.ApprovalMode;
import dev.troupe.config.settings.Limits;
import dev.troupe.config.settings.Option;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentLimited;
import dev.troupe.state.event.AgentEvent.DelegationAnswered;
import dev.troupe.state.event.AgentEvent.DelegationAsked;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.model.Usage;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.AgentTable;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.TaskState;
import dev.troupe.state.run.TaskTable;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.List;

/** Starts the delegates that an agent asked for, gives it their reports, and finds which of them can run. */
final class DelegationStep {
    private static final int REPORT_CHARACTERS = 12_000;

    private final DecisionContext now;

    DelegationStep(DecisionContext now) {
        this.now = now;
    }

    /** Returns a job for each agent that should be running, among this one and its delegates. */
    List<Job> advance(String id) {
        AgentTable agents = now.state().agents();
        AgentView agent = agents.get(id);
        if (agent.ended() != null
                || agents.blocked().containsKey(id)
                || agents.approvals().containsKey(id)) {
            return List.of();
        }
        DelegationAsked delegation = agent.delegation();
        if (delegation == null) {
            return List.of(run(id, agent.assignment().duty()));
        }
        List<Job> jobs = new ArrayList<>();
        List<DelegationAsked.Child> born = new ArrayList<>();
        for (DelegationAsked.Child child : delegation.children()) {
            if (!agents.unborn().contains(child.id()) || start(id, agent, delegation, child)) {
                born.add(child);
                jobs.addAll(advance(child.id()));
            }
        }
        if (born.stream().allMatch(child -> now.state().agents().get(child.id()).ended() != null)) {
            answer(id, agent, born);
            return advance(id);
        }
        return jobs;
    }

    /**
     * Counts the tasks that only wait for an answer at the terminal. They keep their slots, as they will go on soon.
     */
    int beingAsked() {
        AgentTable agents = now.state().agents();
        return !now.rules().attended()
                ? 0
                : (int) agents.approvals().keySet().stream()
                        .map(AgentIds::root)
                        .distinct()
                        .filter(root -> !agents.moving().contains(root))
                        .count();
    }

    /** Applies limits that a resume has changed. A delegate keeps the share that its parent gave it. */
    private void updateLimits(String id) {
        if (AgentIds.depth(id) == 0) {
            TaskState task = now.state().tasks().find(id);
            Limits limits = (task == null ? Plan.Asks.NONE : task.spec().limits())
                    .over(now.rules().settings().agentLimits());
            if (!limits.equals(now.state().agents().get(id).assignment().limits())) {
                now.emit(id, new AgentLimited(limits));
            }
        }
    }

    private Job run(String id, Assignment.Duty duty) {
        updateLimits(id);
        RunRules rules = now.rules();
        List<Tool> planning = duty == Assignment.Duty.PLAN ? PlanningStep.tools(now) : List.of();
        return new Job.RunAgent(
                id,
                now.state().agents().get(id).attempt(),
                new AgentRules(
                        approvalMode(duty),
                        rules.sandboxed(),
                        rules.model(),
                        rules.catalogue(),
                        rules.contextTokens(duty),
                        planning,
                        rules.externalTools()),
                now.runPolicy().provision(),
                duty);
    }

    /** A finished run must not wait for a person to answer its reviewer. */
    private ApprovalMode approvalMode(Assignment.Duty duty) {
        ApprovalMode mode = now.rules().settings().approve();
        return duty == Assignment.Duty.REVIEW && mode == ApprovalMode.ASK ? ApprovalMode.NEVER : mode;
    }

    /** Starts a delegate, unless that would leave too little of {@code --max-agents} for the plan's own tasks. */
    private boolean start(String parentId, AgentView parent, DelegationAsked delegation, DelegationAsked.Child child) {
        int promised = now.state().tasks().in(TaskTable.Group.PROMISED).size();
        int max = now.rules().settings().count(Option.MAX_AGENTS);
        if (now.state().agents().enrolled().size() + promised >= max) {
            now.emit(
                    parentId,
                    new DelegationAnswered(
                            child.call(),
                            "This run may have no more than " + max + " agents. Do this yourself.",
                            true,
                            Usage.NONE,
                            0));
            return false;
        }
        now.emit(
                child.id(),
                new AgentAssigned(
                        new AssignmentBuilder(now).delegate(parent.assignment(), delegation.snapshot(), child)));
        return true;
    }

    /** The children ran side by side, so their parent is charged the time of the slowest, once. */
    private void answer(String id, AgentView parent, List<DelegationAsked.Child> children) {
        long millis = children.stream()
                .mapToLong(child -> now.state().agents().get(child.id()).millis())
                .max()
                .orElse(0);
        int share = now.rules()
                        .contextCharacters(
                                parent.assignment().duty(), parent.assignment().model())
                / 2
                / Math.max(1, children.size());
        for (DelegationAsked.Child child : children) {
            AgentView view = now.state().agents().get(child.id());
            AgentEnded end = requireNonNull(view.ended());
            boolean done = end.status() == TaskStatus.DONE;
            String text = (done ? "" : "The helper did not finish. " + end.reason() + "\n")
                    + Text.clipMiddle(end.report(), Math.max(300, Math.min(REPORT_CHARACTERS, share)));
            now.emit(id, new DelegationAnswered(child.call(), text.strip(), !done, view.usage(), millis));
            millis = 0;
        }
    }
}
