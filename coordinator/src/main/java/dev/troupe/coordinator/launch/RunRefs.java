package dev.troupe.coordinator.launch;

import static java.util.Objects.requireNonNull;

import dev.troupe.state.event.RunEvent.PlanTried.Discarded;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.PlannersChanges;
import dev.troupe.state.run.RefNames;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.workspace.git.Refs;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Works out from the journal which refs a run should have. A crash can leave a ref one snapshot ahead of the journal,
 * and a fork starts with no refs.
 */
final class RunRefs {
    private RunRefs() {}

    static Map<String, String> of(RunState state, String run) {
        Map<String, String> pins = new TreeMap<>();
        pins.put(Refs.pin(run, "base"), state.start().base());
        state.agents().views().forEach((id, agent) -> {
            TaskState task = state.tasks().find(id);
            if (task != null && !task.spec().readOnly() && (agent.hasWork() || agent.ended() == null)) {
                pins.put(Refs.work(run, id, agent.attempt()), agent.snapshot());
            }
        });
        AgentView planner = state.agents().find(AgentIds.PLANNER);
        if (planner != null && planner.hasWork() && !state.tasks().done().contains(AgentIds.PLANNER)) {
            pins.put(Refs.work(run, AgentIds.PLANNER, planner.attempt()), planner.snapshot());
            if (state.plannerKeepsItsFiles()) {
                // The next attempt has these changes even if it makes none of its own.
                pins.put(Refs.work(run, AgentIds.PLANNER, planner.attempt() + 1), planner.snapshot());
            }
        }
        Stream.concat(
                        state.plannersChanges().forgotten().stream().map(PlannersChanges.Forgotten::snapshot),
                        Stream.ofNullable(state.planning().trial())
                                .flatMap(trial -> Stream.ofNullable(trial.discarded()))
                                .map(Discarded::snapshot))
                .forEach(snapshot -> pins.put(RefNames.discarded(run, snapshot), snapshot));
        state.rework().oldTips().forEach((seq, tip) -> pins.put(Refs.pin(run, "before/" + seq), tip));
        List<String> staged = state.integration().staged();
        pins.put(
                Refs.pin(run, "staged"),
                staged.isEmpty()
                        ? state.integration().tip()
                        : requireNonNull(state.tasks()
                                .get(staged.get(staged.size() - 1))
                                .landing()
                                .commit()));
        for (TaskState task : state.tasks().in(TaskState.Phase.RETURNED)) {
            pins.put(
                    Refs.pin(run, "returned/" + task.id()),
                    requireNonNull(task.landing().returned()).snapshot());
        }
        return pins;
    }
}
