package dev.troupe.coordinator.machine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.agent.context.PromptTemplate;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.config.settings.Limits;
import dev.troupe.config.settings.Option;
import dev.troupe.coordinator.plan.PlanHelp;
import dev.troupe.coordinator.plan.RunPolicy;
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
                plannersSystem(),
                new BriefWriter(now).planner(limits),
                state.start().goal(),
                PlannersWork.isAllowed(now) ? plannersBounds() : Bounds.NOTHING,
                Assignment.Commands.NONE,
                limits,
                now.rules().plannerModel(),
                null);
    }

    private String plannersSystem() {
        if (now.isInvestigation()) {
            return system("plan-investigation");
        }
        return PlannersWork.isAllowed(now) ? system("plan") : system("plan-only", "help", PlanHelp.text());
    }

    /** What the planner's own plan protects is not known yet. The plan's trial checks that. */
    private Bounds plannersBounds() {
        RunPolicy policy = RunPolicy.of(now.rules().settings(), List.of(), true);
        return new Bounds(List.of(), List.of("**"), policy.protect(), policy.verifyScripts(), false);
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
        String stronger = now.rules().settings().text(Option.STRONGER_MODEL);
        if (stronger != null
                && now.state().escalations().has(now.state().tasks().get(task.id()))) {
            model = stronger;
        }
        Assignment.Commands commands = new Assignment.Commands(
                spec.run(),
                spec.check(),
                task.shard() == null ? null : task.shard().folder(),
                task.network());
        List<String> scripts = spec.readOnly() ? List.of() : scriptsOf(spec, commands);
        Bounds bounds = new Bounds(
                filesOf(task), scope, now.runPolicy().protect(), scripts, !scripts.isEmpty() && isPlanners(spec));
        if (spec.prompt() == null) {
            return new Assignment(
                    duty, now.state().integration().tip(), "", null, "", bounds, commands, limits, model, null);
        }
        String topic = chat ? requireNonNull(now.state().said()).text() : spec.prompt();
        int room = now.rules().contextCharacters(duty, model);
        BriefWriter briefs = new BriefWriter(now);
        // A chat that the user has reset forgets the earlier run too.
        String brief = chat
                ? (now.state().agents().find(task.id()) == null ? briefs.earlierRun(room) : "") + topic
                : briefs.task(task, bounds, limits, room);
        String system = system(chat ? AgentIds.CHAT : Text.label(duty));
        Assignment assignment = new Assignment(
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
        return spec.read() == null && task.shard() == null
                ? assignment
                : assignment.withReading(new Assignment.Reading(
                        requireNonNullElse(spec.read(), List.of()),
                        spec.each() == null ? null : spec.each().grep(),
                        null,
                        roomForFiles(assignment)));
    }

    /** Returns the scripts of verify, and of the task's own check and {@code each.from}. */
    private List<String> scriptsOf(Plan.Task spec, Assignment.Commands commands) {
        List<String> own = Stream.concat(
                        Stream.ofNullable(spec.check()),
                        Stream.ofNullable(spec.each()).flatMap(each -> Stream.ofNullable(each.from())))
                .toList();
        RunPolicy policy = now.runPolicy();
        return Stream.concat(
                        policy.verifyScripts().stream(),
                        ScriptFiles.of(own, policy.provision().variablesWith(commands.variables())).stream())
                .distinct()
                .toList();
    }

    /** Files get a quarter of the context, and less if the agent would otherwise have no room to work. */
    int roomForFiles(Assignment assignment) {
        int room = now.rules().contextCharacters(assignment.duty(), assignment.model());
        int used = Toolbox.of(assignment).bytes()
                + assignment.system().length()
                + requireNonNull(assignment.brief()).length();
        return Math.max(0, Math.min(room / 4, (room - used) / 2));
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
    String system(String duty, Object... namesAndValues) {
        String guide = now.state().planning().guide();
        return PromptTemplate.named("system")
                .fill(
                        "duty",
                        PromptTemplate.named("duty-" + duty).fill(namesAndValues),
                        "workspace",
                        now.state().start().workspace().strip()
                                + (guide.isEmpty() ? "" : "\n\n# The guide to this run's tasks\n" + guide))
                .intern();
    }
}
