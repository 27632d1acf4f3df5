package dev.troupe.coordinator.machine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.context.PromptTemplate;
import dev.troupe.agent.tool.PlanHelpTool;
import dev.troupe.agent.tool.SubmitPlanTool;
import dev.troupe.agent.tool.Tool;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.settings.ApprovalMode;
import dev.troupe.config.settings.Option;
import dev.troupe.coordinator.plan.PlanConstraints;
import dev.troupe.coordinator.plan.PlanHelp;
import dev.troupe.coordinator.plan.PlanReader;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.event.AgentEvent.ApprovalRequested.Item;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.Author;
import dev.troupe.state.event.RunEvent.PlanAccepted;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.PlanningState;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes a run from its goal to an accepted plan. It runs the planner, tries the plan, and seeks approval for the
 * commands that the planner or the repository proposes.
 */
final class PlanningStep {

    private final DecisionContext now;
    private final PlanningState planning;
    private final @Nullable AgentView planner;

    PlanningStep(DecisionContext now) {
        this.now = now;
        this.planning = now.state().planning();
        this.planner = now.state().agents().find(AgentIds.PLANNER);
    }

    /** Moves planning on. Returns whether there is a plan and nothing to do but carry it out. */
    boolean isSettled() {
        PlanningState.Authored proposed = planning.proposed();
        if (planner != null && planner.ended() == null) {
            if (proposed != null && proposed.by() == Author.USER) {
                now.emit(
                        AgentIds.PLANNER,
                        new AgentEnded(TaskStatus.CANCELLED, null, "A plan was given in its place.", ""));
            } else {
                new DelegationStep(now).advance(AgentIds.PLANNER).forEach(now::want);
            }
        } else if (proposed != null) {
            consider(proposed);
        } else if (!planning.accepted().isEmpty()) {
            return true;
        } else if (planning.denied()) {
            now.end(RunStatus.CANCELLED, "The plan was not approved.");
        } else if (planning.exhausted() && planner != null && planner.ended() != null) {
            String work = PlannersWork.describeUnsubmitted(now.state());
            now.end(
                    RunStatus.FAILED,
                    "The planner made no plan. " + planner.ended().reason() + cure(planner.ended())
                            + (work.isEmpty() ? "" : " " + work + " A retry goes on from them."));
        } else {
            String files =
                    now.state().plannerKeepsItsFiles() ? requireNonNull(planner).snapshot() : null;
            now.emit(AgentIds.PLANNER, new AgentAssigned(new AssignmentBuilder(now).planner(), files));
        }
        return false;
    }

    /** Returns advice for a user whose planner failed. A model that cannot plan may still be able to do a task. */
    private String cure(AgentEnded ending) {
        if (ending.status() == TaskStatus.CANCELLED) {
            return "";
        } else if (ending.limit() != null) {
            return " Resume with --retry and a higher --agent-" + ending.limit() + ".";
        }
        return " If the model is too weak to plan, name another with --planner-model, or "
                + (now.isInvestigation()
                        ? "ask two or more questions, which need no plan."
                        : "write the plan yourself and give it with --plan.");
    }

    private void consider(PlanningState.Authored proposed) {
        PlanApproval approval = new PlanApproval(now, proposed);
        if (planning.approval() != null || (proposed.by() == Author.PLANNER && !hasBeenTried(proposed, approval))) {
            return;
        }
        if (now.state().planOnly()) {
            now.end(RunStatus.PLANNED, null);
            return;
        }
        ApprovalMode policy = now.rules().settings().approve();
        Set<Item> concerns = approval.concerns(
                planning.trial() == null ? List.of() : planning.trial().scripts());
        boolean shown = policy == ApprovalMode.ASK
                && now.rules().attended()
                && proposed.by() == Author.PLANNER
                && planning.accepted().isEmpty()
                && !now.isInvestigation();
        if (!planning.approved() && (shown || (policy != ApprovalMode.AUTO && !concerns.isEmpty()))) {
            now.emit(
                    null,
                    new ApprovalRequested(
                            "plan-" + now.state().seq(),
                            concerns.isEmpty() ? "(the plan)" : lines(concerns, "\n"),
                            approval.why(),
                            List.copyOf(concerns)));
        } else {
            accept(proposed);
        }
    }

    private static String lines(Set<Item> items, String separator) {
        return items.stream()
                .map(item -> item.command() ? item.text() : item.line())
                .distinct()
                .collect(joining(separator));
    }

    /**
     * Tries the plan, and tells the planner once what failed. Commands that need approval are tried only after they are
     * approved.
     */
    private boolean hasBeenTried(PlanningState.Authored proposed, PlanApproval approval) {
        RunEvent.PlanTried trial = planning.trial();
        ApprovalMode policy = now.rules().settings().approve();
        boolean mayRun = policy == ApprovalMode.AUTO
                || planning.approved()
                || approval.concernsOfTrial().isEmpty();
        // A planner that has heard of a trial can change more files and let its plan stand.
        AgentView author = requireNonNull(planner);
        Job.Changes changes = new Job.Changes(author.base(), author.snapshot());
        boolean keeps = proposed.plan().keepChanges();
        String snapshot = keeps || author.hasWork() ? author.snapshot() : null;
        if (trial == null || (trial.commandsWait() && mayRun) || !Objects.equals(snapshot, trial.snapshot())) {
            boolean hasCommands = !approval.newCommands().isEmpty();
            Job.Verify commands =
                    new Job.Verify(now.state().start().base(), VerifyFinished.Purpose.BASE, approval.runPolicy(), null);
            now.want(new Job.TryPlan(
                    proposed.plan(),
                    approval.runPolicy(),
                    now.state().integration().tip(),
                    hasCommands && mayRun ? commands : null,
                    !approval.commandsOfTrial().isEmpty() && !mayRun,
                    keeps ? changes : null,
                    !keeps && author.hasWork() ? changes : null));
            return false;
        }
        List<String> problems = new ArrayList<>(trial.problems());
        if (policy == ApprovalMode.NEVER && !trial.scripts().isEmpty()) {
            problems.add("This run approves nothing, so no task may change a script of verify: "
                    + Text.some(trial.scripts(), 10));
        }
        if (problems.isEmpty() || planning.heardTrial()) {
            return true;
        }
        String message = PromptTemplate.named("plan-tried").fill("problems", String.join("\n\n", problems));
        now.emit(
                AgentIds.PLANNER,
                new AgentEvent.AgentReopened(author.base(), author.snapshot(), message, List.of(), null));
        return false;
    }

    private void accept(PlanningState.Authored proposed) {
        Set<String> kept = proposed.plan().tasks().stream().map(Plan.Task::id).collect(toSet());
        List<TaskState> open = now.state().tasks().planned().stream()
                .filter(task -> !task.isDone() && !kept.contains(task.spec().id()))
                .filter(task -> !(proposed.plan().keepChanges() && task.id().equals(AgentIds.PLANNER)))
                .toList();
        now.emit(null, new PlanAccepted(proposed.plan().tasks().size(), proposed.by()));
        open.stream()
                .filter(task -> now.state().tasks().get(task.id()).status().hasEnded())
                .map(task -> task.spec().id())
                .distinct()
                .forEach(id -> now.warn((proposed.by() == Author.PLANNER ? "The planner's" : "Your")
                        + " new plan dropped the task '" + id + "', which had not finished."));
    }

    /** Weak models, and servers that read calls from XML, give a list as a string that holds its JSON. */
    private static JsonNode unquoted(JsonNode arguments) {
        ObjectNode plan = arguments.deepCopy();
        for (String key : List.of("tasks", "verify", "protect", "copy", "allow", "assumptions")) {
            String text = plan.path(key).asText().strip();
            try {
                if (text.matches("(?s)\\[\\s*[\\]{\"].*")) {
                    plan.set(key, Json.MAPPER.readTree(text));
                }
            } catch (JsonProcessingException e) {
                // A shell test also starts with a bracket, so text that is not JSON is kept as it is.
            }
        }
        return plan;
    }

    /** A planner that cannot do the work itself must write tasks, so its prompt already says how. */
    static List<Tool> tools(DecisionContext now) {
        return PlannersWork.isAllowed(now)
                ? List.of(new PlanHelpTool(PlanHelp.text()), submitTool(now))
                : List.of(submitTool(now));
    }

    /**
     * Returns the tool with which the planner submits a plan. It rejects at once a plan that would be refused later.
     */
    private static SubmitPlanTool submitTool(DecisionContext now) {
        RunRules rules = now.rules();
        DecisionContext then = new DecisionContext(now.state(), rules);
        return new SubmitPlanTool(PlanHelp.schema(), (arguments, caller) -> {
            RunState state = then.state();
            boolean hasVerify = rules.settings().isSet(Option.VERIFY)
                    || !then.runPolicy().verify().isEmpty();
            PlanConstraints checks = new PlanConstraints(
                    state.start().goal(),
                    state.tasks().done(),
                    rules.roles().keySet(),
                    rules.settings().agentLimits(),
                    then.isInvestigation(),
                    hasVerify,
                    rules.modelCheck());
            PlannersWork.check(state.agents().get(AgentIds.PLANNER), caller, unquoted(arguments));
            Plan plan = new PlanReader(checks).read(DocumentNode.of("plan", unquoted(arguments)));
            if (!plan.keepChanges() && plan.tasks().stream().map(Plan.Task::id).allMatch(checks.done()::contains)) {
                throw new UserError(
                        "Each of these tasks is done already, so this plan would drop the unfinished work. Add a task for it, or call give_up.");
            }
            Set<Item> concerns =
                    new PlanApproval(then, new PlanningState.Authored(plan, Author.PLANNER)).concerns(List.of());
            if (rules.settings().approve() == ApprovalMode.NEVER && !state.planOnly() && !concerns.isEmpty()) {
                throw new UserError(
                        "This run approves nothing, so leave these out: " + Text.clip(lines(concerns, "; "), 600));
            }
            return plan;
        });
    }
}
