package dev.troupe.coordinator.machine;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.context.PromptTemplate;
import dev.troupe.config.settings.Limits;
import dev.troupe.state.event.AgentEvent.DelegationAsked;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.Assignment.Bounds;
import dev.troupe.state.model.Assignment.Duty;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.PlanningState;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.script.ScriptFiles;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Puts together what each kind of agent starts with. */
final class AssignmentBuilder {
    private final DecisionContext now;

    AssignmentBuilder(DecisionContext now) {
        this.now = now;
    }

    Assignment planner() {
        RunState state = now.state();
        Limits limits = now.rules().settings().agentLimits();
        return new Assignment(
                Duty.PLAN,
                state.integration().tip(),
                system(now.isInvestigation() ? "plan-investigation" : "plan"),
                new BriefWriter(now).planner(limits),
                state.start().goal(),
                Bounds.NOTHING,
                Assignment.Commands.NONE,
                limits,
                now.rules().plannerModel(),
                null);
    }

    Assignment task(TaskState task) {
        Plan.Task spec = task.spec();
        boolean answer = task.id().equals(AgentIds.ANSWER);
        boolean chat = task.id().equals(AgentIds.CHAT);
        Duty duty = answer ? Duty.ANSWER : spec.readOnly() ? Duty.INVESTIGATE : Duty.EDIT;
        List<String> scope =
                spec.scope() == null ? (task.shard() == null ? List.of("**") : List.<String>of()) : spec.scope();

        Limits limits = spec.limits().over(now.rules().settings().agentLimits());
        String model = answer ? now.rules().plannerModel() : spec.model();
        Assignment.Commands commands = new Assignment.Commands(
                spec.run(),
                spec.check(),
                task.shard() == null ? null : task.shard().folder(),
                task.network());
        List<String> checks = Stream.of(
                        now.runPolicy().verify().stream(),
                        Stream.ofNullable(spec.check()),
                        Stream.ofNullable(spec.each()).flatMap(each -> Stream.ofNullable(each.from())))
                .flatMap(Function.identity())
                .toList();
        List<String> scripts = spec.readOnly() ? List.of() : ScriptFiles.of(checks, commands.variables());
        Bounds bounds = new Bounds(
                filesOf(task), scope, now.runPolicy().protect(), scripts, !scripts.isEmpty() && isPlanners(spec));
        if (spec.prompt() == null) {
            return new Assignment(
                    duty, now.state().integration().tip(), "", null, "", bounds, commands, limits, model, null);
        }
        String topic = chat ? requireNonNull(now.state().said()).text() : spec.prompt();
        String brief = chat
                ? topic
                : new BriefWriter(now).task(task, bounds, limits, now.rules().contextCharacters(duty, model));
        String system = system(chat ? AgentIds.CHAT : Text.label(duty));
        return new Assignment(
                duty,
                now.state().integration().tip(),
                system,
                brief,
                topic,
                bounds,
                commands,
                limits,
                model,
                spec.role());
    }

    boolean isPlanners(Plan.Task spec) {
        List<PlanningState.Authored> plans = now.state().planning().accepted();
        if (plans.stream().allMatch(plan -> plan.by() == RunEvent.Author.USER)) {
            return false;
        }
        return plans.stream()
                .filter(plan -> plan.plan().tasks().contains(spec))
                .reduce((older, newer) -> newer)
                .filter(plan -> plan.by() == RunEvent.Author.PLANNER)
                .isPresent();
    }

    Assignment delegate(Assignment parent, String snapshot, DelegationAsked.Child child) {
        String brief = PromptTemplate.named("brief-delegate")
                .fill("prompt", child.prompt(), "limits", BriefWriter.limits(child.limits()));
        String model = parent.duty() == Duty.PLAN || parent.duty() == Duty.ANSWER ? null : parent.model();
        return new Assignment(
                Duty.INVESTIGATE,
                snapshot,
                system("investigate"),
                brief,
                child.prompt(),
                Bounds.NOTHING,
                Assignment.Commands.NONE,
                child.limits(),
                model,
                parent.role());
    }

    /** Returns a shard's files by their current names, since other tasks may have moved them after the listing. */
    List<String> filesOf(TaskState task) {
        TaskState.Shard shard = task.shard();
        return shard == null ? List.of() : now.state().integration().moves().follow(shard.files(), shard.moves());
    }

    /** The system prompt is identical for all agents of one duty, so that a provider caches it once. */
    private String system(String duty) {
        return PromptTemplate.named("system")
                .fill(
                        "duty",
                        PromptTemplate.named("duty-" + duty).fill(),
                        "workspace",
                        now.state().start().workspace().strip())
                .intern();
    }
}
