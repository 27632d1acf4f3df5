package dev.troupe.app.view;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** A task's command that made some of a run's changes. */
public record AppliedCommand(String task, String text, Origin origin) {
    public enum Origin {
        GIVEN_PLAN,
        PLANNER,
        /** The planner wrote a command for this task, and the user changed it. */
        EDITED,
        LEARNT
    }

    /** Returns each command once, in plan order, from the done tasks and shards that are {@code wanted}. */
    public static List<AppliedCommand> list(RunState state, Predicate<TaskState> wanted) {
        Set<AppliedCommand> commands = new LinkedHashSet<>();
        for (TaskState task : state.tasks().listed()) {
            String learnt = state.learning().of(task.spec()).command();
            String text =
                    requireNonNullElse(learnt, requireNonNullElse(task.spec().run(), ""));
            if (!text.isEmpty() && task.isDone() && landedCommandsWork(state, task) && wanted.test(task)) {
                commands.add(new AppliedCommand(
                        task.spec().id(), text, learnt == null ? originOf(state, task, text) : Origin.LEARNT));
            }
        }
        return List.copyOf(commands);
    }

    private static boolean landedCommandsWork(RunState state, TaskState task) {
        return !task.landing().changes().isEmpty()
                && (!state.authorship().hasModelChanges(task.id())
                        || state.authorship().stretches(task.id()).stream().anyMatch(stretch -> !stretch.byModel()));
    }

    private static Origin originOf(RunState state, TaskState task, String text) {
        if (state.drafted().commands().contains(text)) {
            return Origin.PLANNER;
        }
        return state.drafted().tasks().contains(task.spec().id()) ? Origin.EDITED : Origin.GIVEN_PLAN;
    }

    boolean isByModel() {
        return origin != Origin.GIVEN_PLAN;
    }
}
