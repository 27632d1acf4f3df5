package dev.troupe.coordinator.plan;

import dev.troupe.config.settings.Limits;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a plan is checked against besides itself.
 *
 * @param goal the goal to use if the plan names none
 * @param done the ids of done tasks, which a plan's tasks may need although the plan does not list them
 * @param ceiling for a model's plan, the limits that it may not exceed; null for a person's
 * @param readOnly whether every task is an investigation, whatever it says
 * @param hasVerify whether the run has a verify command from elsewhere
 * @param modelCheck throws a {@link UserError} for a model that cannot be used
 */
public record PlanConstraints(
        String goal,
        Set<String> done,
        Set<String> roles,
        @Nullable Limits ceiling,
        boolean readOnly,
        boolean hasVerify,
        Consumer<String> modelCheck) {}
