package dev.troupe.state.run;

import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * The tasks that failed and start once more on {@code --stronger-model}. Such a task goes straight back to pending and
 * does not end in between, so the tasks that need it go on waiting.
 *
 * @param specs each such task as it was then. A plan that rewrites the task starts it on its own model again.
 */
public record Escalations(PMap<String, Plan.Task> specs) {
    static final Escalations NONE = new Escalations(HashTreePMap.empty());

    public boolean has(TaskState task) {
        return task.spec().equals(specs.get(task.id()));
    }

    /** Whether a task that has just ended in this way gets a second try. */
    boolean isDue(TaskState ended, @Nullable AgentView agent, Map<String, Settings.Value> options) {
        Settings.Value stronger = options.get(Option.STRONGER_MODEL.key());
        if (stronger == null
                || agent == null
                || (ended.status() != TaskStatus.FAILED && ended.status() != TaskStatus.LIMIT)) {
            return false;
        }
        AgentEvent.AgentEnded end = agent.ended();
        boolean isModelsFailure = ended.spec().prompt() != null
                && (agent.steps() > 0 || ended.spec().run() == null)
                && end != null
                && !end.lacksTools();
        return isModelsFailure
                && !has(ended)
                && !AgentIds.isRepair(ended.id())
                && !List.of(AgentIds.CHAT, AgentIds.ANSWER, AgentIds.PLANNER).contains(ended.id())
                && !stronger.value().asText().equals(agent.assignment().model());
    }

    Escalations plus(TaskState task) {
        return new Escalations(specs.plus(task.id(), task.spec()));
    }

    /** A task that has ended and is retried gets both of its tries again. */
    Escalations retried(TaskTable tasks) {
        return new Escalations(specs.minusAll(specs.keySet().stream()
                .filter(id -> tasks.get(id).isUnfinished())
                .toList()));
    }
}
