package dev.troupe.app.view;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.config.settings.Setup;
import dev.troupe.coordinator.launch.DryRun;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.coordinator.plan.PlanWriter;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.coordinator.runtime.ShardCounts;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.PlanningState;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Json;
import dev.troupe.support.io.Records;
import dev.troupe.support.text.Text;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows a run's newest plan, with the rules that are in force for it and the counts of its tasks. */
public final class PlanView {
    private final RunState state;
    private final RunEnvironment environment;
    private final @Nullable ShardCounts counts;
    private final PlanningState.@Nullable Authored newest;
    private final RunPolicy policy;

    /** @param counts those of the tasks that have no shards yet, or null if they are not known so far */
    public PlanView(RunState state, RunEnvironment environment, @Nullable ShardCounts counts) {
        this.state = state;
        this.environment = environment;
        this.counts = counts;
        this.newest = state.planning().newest();
        this.policy = DryRun.policyOf(environment, state);
    }

    /** Says how far planning has come, in a few fields that are cheap to make. */
    public static ObjectNode summary(RunState state) {
        PlanningState.Authored plan = state.planning().newest();
        return Json.object()
                .put("state", plan == null ? "none" : state.planning().proposed() == null ? "accepted" : "proposed")
                .put("tasks", plan == null ? 0 : plan.plan().tasks().size())
                .put("plan_only", state.planOnly());
    }

    public ObjectNode settings() {
        return new SettingsView(environment).json(newest, policy);
    }

    /** Returns the plan as a text to edit, without the verify commands that others have replaced. Null if there is none. */
    public @Nullable String yaml() {
        if (newest == null || state.start().mode() != RunEvent.RunStarted.Mode.RUN) {
            return null;
        }
        List<String> verify = Stream.ofNullable(newest.plan().verify())
                .flatMap(List::stream)
                .filter(policy.verify()::contains)
                .toList();
        Plan plan = Records.with(newest.forEditing(), "verify", verify.isEmpty() ? null : verify);
        return PlanWriter.yaml(Records.with(plan, "keepChanges", false));
    }

    /** @param page picks the tasks to show */
    public ObjectNode json(UnaryOperator<List<Plan.Task>> page) {
        ObjectNode json = summary(state).put("counting", counts == null);
        json.set("settings", settings());
        json.set("plan", newest == null ? null : plan(newest, page));
        return json;
    }

    private ObjectNode plan(PlanningState.Authored authored, UnaryOperator<List<Plan.Task>> page) {
        Plan plan = authored.plan();
        Setup setup = policy.provision().setup();
        ObjectNode json = Json.object()
                .put("by", Text.label(authored.by()))
                .put("goal", plan.goal())
                .put("guide", plan.guide() == null ? state.planning().guide() : plan.guide())
                .put("keep_changes", plan.keepChanges())
                .put("keep_green", policy.keepGreen());
        json.set("setup", Json.MAPPER.valueToTree(setup));
        json.set("params", Json.MAPPER.valueToTree(plan.params()));
        state.planning().assumptions().forEach(json.putArray("assumptions")::add);
        policy.provision().copy().forEach(json.putArray("copy")::add);
        policy.protect().forEach(json.putArray("protect")::add);
        ArrayNode allow = json.putArray("allow");
        policy.allow().forEach(allowance -> allow.add(allowance.label()));
        json.set("needs_approval", Json.MAPPER.valueToTree(environment.approvalsOfPlan(state)));
        RunEvent.PlanTried trial = state.planning().trial();
        json.set("trial", Json.MAPPER.valueToTree(TrialProblem.of(trial)));
        AgentView planner = state.agents().find(AgentIds.PLANNER);
        json.put("trial_seen", state.planning().heardTrial() && planner != null && planner.ended() != null);
        json.set("totals", totals(plan));
        ArrayNode warnings = json.putArray("warnings");
        // Once a task has been listed, the run itself holds its warnings.
        if (counts != null && state.planning().proposed() != null) {
            counts.warnings().forEach(warnings::add);
        }
        ArrayNode tasks = json.putArray("tasks");
        page.apply(plan.tasks()).forEach(task -> tasks.add(task(task)));
        return json;
    }

    /** Sums up all of the plan's tasks, whichever page of them is shown. Only tasks with no shards yet have their files counted. */
    private ObjectNode totals(Plan plan) {
        List<Plan.Task> tasks = plan.tasks();
        Set<String> sharded = tasks.stream()
                .filter(task -> task.each() != null)
                .map(Plan.Task::id)
                .collect(toSet());
        List<ShardCounts.Task> counted = (counts == null ? List.<ShardCounts.Task>of() : counts.tasks())
                .stream()
                        .filter(task -> sharded.contains(task.id()) && task.shards() != null)
                        .toList();
        return Json.object()
                .put(
                        "files",
                        counted.stream()
                                .mapToLong(task -> requireNonNullElse(task.files(), 0))
                                .sum())
                .put(
                        "shards",
                        counted.stream()
                                .mapToLong(task -> requireNonNullElse(task.shards(), 0))
                                .sum())
                .put("uncounted", sharded.size() - counted.size())
                .put(
                        "need_model",
                        tasks.stream().filter(task -> task.run() == null).count())
                .put(
                        "may_need_model",
                        tasks.stream()
                                .filter(task -> task.run() != null && task.prompt() != null)
                                .count());
    }

    private ObjectNode task(Plan.Task task) {
        ObjectNode json = Json.MAPPER.valueToTree(PlanWriter.fields(task));
        List<TaskState> shards =
                state.planning().proposed() == null ? state.tasks().shardsOf(task.id()) : List.of();
        ShardCounts.Task counted = shards.isEmpty()
                ? countOf(task)
                : new ShardCounts.Task(task.id(), shards.size(), filesIn(shards), null);
        json.put("shards", counted == null ? null : counted.shards())
                .put("files", counted == null ? null : counted.files())
                .put("uncounted", counted == null ? null : ShardCountsView.whyUnknown(counted));
        String command = state.learning().of(task).command();
        json.set("learnt", command == null ? null : learnt(command, shards));
        json.set("ran", ran(task));
        return json;
    }

    /** Returns the earlier version of a task whose result is on the branch, or null if the plan has not changed it since. */
    private @Nullable ObjectNode ran(Plan.Task task) {
        List<TaskState> done = state.changedTasks().doneOtherwise(state.tasks(), task.id());
        if (done.isEmpty()) {
            return null;
        }
        TaskState first = done.get(0);
        return Json.object()
                .put("shards", first.shard() == null ? null : Integer.valueOf(done.size()))
                .put(
                        "yaml",
                        PlanWriter.yaml(Plan.of(state.start().goal(), List.of(first.spec())))
                                .replaceFirst("(?sm).*?^tasks:\\n", ""));
    }

    private ShardCounts.@Nullable Task countOf(Plan.Task task) {
        return counts == null
                ? null
                : counts.tasks().stream()
                        .filter(counted -> counted.id().equals(task.id()))
                        .findFirst()
                        .orElse(null);
    }

    private static int filesIn(List<TaskState> shards) {
        return shards.stream()
                .mapToInt(shard ->
                        shard.shard() == null ? 0 : shard.shard().files().size())
                .sum();
    }

    /** Counts the shards that the learnt command finished alone, and the files that landed with and without a model. */
    private ObjectNode learnt(String command, List<TaskState> shards) {
        int alone = 0;
        int byModel = 0;
        int byCommand = 0;
        for (TaskState shard : shards.stream().filter(TaskState::isDone).toList()) {
            AgentView agent = state.agents().find(shard.id());
            alone += agent != null && agent.assignment().commands().learnt() && agent.steps() == 0 ? 1 : 0;
            for (FileChange change : shard.landing().changes()) {
                if (state.authorship().isByModel(shard.id(), change)) {
                    byModel++;
                } else {
                    byCommand++;
                }
            }
        }
        return Json.object()
                .put("run", command)
                .put("shards", alone)
                .put("files_by_command", byCommand)
                .put("files_by_model", byModel);
    }
}
