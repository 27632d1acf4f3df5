package dev.troupe.state.run;

import dev.troupe.state.event.AgentEvent.PlanSubmitted;
import dev.troupe.state.event.Event;
import dev.troupe.state.model.Plan;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pcollections.HashTreePSet;
import org.pcollections.PSet;

/**
 * The {@code run} commands that the planner wrote. A plan counts as the user's once they hand it back edited, so its
 * author does not tell.
 *
 * @param tasks the ids of the tasks that had them
 */
public record DraftedCommands(PSet<String> commands, PSet<String> tasks) {
    static final DraftedCommands NONE = new DraftedCommands(HashTreePSet.empty(), HashTreePSet.empty());

    /** A command that an earlier plan had is only repeated, so it is not added. */
    DraftedCommands apply(Event event, PlanningState before) {
        if (!(event instanceof PlanSubmitted submitted)) {
            return this;
        }
        Set<String> known = before.all().stream()
                .flatMap(plan -> plan.tasks().stream())
                .flatMap(task -> Stream.ofNullable(task.run()))
                .collect(Collectors.toSet());
        DraftedCommands next = this;
        for (Plan.Task task : submitted.plan().tasks()) {
            if (task.run() != null && !known.contains(task.run())) {
                next = new DraftedCommands(next.commands.plus(task.run()), next.tasks.plus(task.id()));
            }
        }
        return next;
    }
}
