package dev.troupe.coordinator.simulation;

import dev.troupe.config.settings.Settings;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The referee's view of learnt commands, samples and the stronger model. */
final class Savings {
    private final Scenario scenario;
    private final Map<String, String> accepted = new HashMap<>();
    private final Set<String> approved = new HashSet<>();
    private final Map<String, Set<String>> started = new HashMap<>();
    private final Set<String> failed = new HashSet<>();

    Savings(Scenario scenario) {
        this.scenario = scenario;
    }

    void recorded(JournalEntry entry, RunState state) {
        String agent = entry.agent();
        TaskState task = agent == null ? null : state.tasks().find(agent);
        if (entry.event() instanceof AgentEvent.ToolStarted call && call.tool().equals("submit_command")) {
            // Such a start is journalled only once the call has its approval.
            approved.add(call.arguments().path("run").asText());
        } else if (entry.event() instanceof AgentEvent.CommandLearnt learnt) {
            Invariant.ONLY_AN_ACCEPTED_COMMAND_IS_REUSED.require(
                    scenario.sandboxed || approved.contains(learnt.command()), () -> learnt + " was not approved");
            accepted.put(agent, learnt.command());
        } else if (task != null && entry.event() instanceof AgentEvent.AgentAssigned assigned) {
            checkStart(task, assigned.assignment(), state);
        } else if (task != null && entry.event() instanceof AgentEvent.AgentEnded end && isFailure(end.status())) {
            failed.add(agent);
            AgentView view = state.agents().get(agent);
            boolean owed = state.options().containsKey("stronger-model")
                    && view.steps() > 0
                    && agent.matches("t\\d.*")
                    && !Scenario.STRONGER_MODEL.equals(view.assignment().model());
            Invariant.THE_STRONGER_MODEL_TAKES_WHAT_FAILED.require(
                    !owed || !isFailure(task.status()), () -> agent + " fails with no second try");
        } else if (entry.event() instanceof RunEvent.TaskClosed closed && isFailure(closed.status())) {
            failed.add(agent);
        }
    }

    private static boolean isFailure(TaskStatus status) {
        return status == TaskStatus.FAILED || status == TaskStatus.LIMIT;
    }

    private void checkStart(TaskState task, Assignment assignment, RunState state) {
        if (task.spec().learn() && assignment.commands().run() != null) {
            Invariant.ONLY_AN_ACCEPTED_COMMAND_IS_REUSED.require(
                    assignment.commands().run().equals(accepted.get(task.spec().id() + ".learn"))
                            && assignment.bounds().runByModel()
                            && assignment.commands().runOffline(),
                    () -> task.id() + " starts with " + assignment.commands());
        }
        Invariant.THE_STRONGER_MODEL_TAKES_WHAT_FAILED.require(
                !Scenario.STRONGER_MODEL.equals(assignment.model()) || failed.contains(task.id()),
                () -> task.id() + " has not failed");
        Settings.Value sample = state.options().get("sample");
        if (sample != null && task.shard() != null) {
            Set<String> shards = started.computeIfAbsent(task.spec().id(), id -> new HashSet<>());
            shards.add(task.id());
            Invariant.A_SAMPLE_HOLDS.require(shards.size() <= sample.value().asInt(), () -> shards + " have started");
        }
    }
}
