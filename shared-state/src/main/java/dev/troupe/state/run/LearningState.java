package dev.troupe.state.run;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.model.Plan;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.pcollections.OrderedPMap;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/** How far each task with {@code learn} has come towards a command. */
public record LearningState(OrderedPMap<String, Progress> byTask) {
    static final LearningState NONE = new LearningState(OrderedPMap.empty());

    /**
     * @param prompt what the examples were asked to do. A plan that changes the prompt starts the learning again.
     * @param examples the shards that go first
     * @param asked whether the agent that learns has been started
     * @param network whether the command was proved, and approved, with the network
     * @param command the accepted command, or null
     */
    public record Progress(
            String prompt,
            PVector<String> examples,
            boolean asked,
            boolean network,
            @Nullable String command) {}

    /** Returns the progress that applies to this version of a task. */
    public Progress of(Plan.Task spec) {
        Progress progress = byTask.get(spec.id());
        return progress != null && spec.learn() && progress.prompt().equals(spec.prompt())
                ? progress
                : new Progress(requireNonNullElse(spec.prompt(), ""), TreePVector.empty(), false, false, null);
    }

    /** Returns the accepted commands by task. */
    public Map<String, String> commands() {
        Map<String, String> commands = new LinkedHashMap<>();
        byTask.forEach((task, progress) -> {
            if (progress.command() != null) {
                commands.put(task, progress.command());
            }
        });
        return commands;
    }

    LearningState apply(String agent, Event event, TaskTable tasks) {
        if (event instanceof RunEvent.ShardsPicked picked && picked.examples()) {
            Progress old = of(tasks.get(picked.shards().get(0)).spec());
            return with(agent, new Progress(old.prompt(), old.examples().plusAll(picked.shards()), false, false, null));
        }
        Progress old = AgentIds.isLearner(agent) ? byTask.get(AgentIds.taskOfLearner(agent)) : null;
        if (old != null && event instanceof AgentEvent.AgentAssigned assigned) {
            boolean network = assigned.assignment().commands().network();
            return with(AgentIds.taskOfLearner(agent), new Progress(old.prompt(), old.examples(), true, network, null));
        } else if (old != null && old.asked() && event instanceof AgentEvent.CommandLearnt learnt) {
            return with(
                    AgentIds.taskOfLearner(agent),
                    new Progress(old.prompt(), old.examples(), true, old.network(), learnt.command()));
        }
        return this;
    }

    private LearningState with(String task, Progress progress) {
        return new LearningState(byTask.plus(task, progress));
    }
}
