package dev.troupe.app.cli;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.app.service.RunStarter;
import dev.troupe.config.document.Documents;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.coordinator.plan.PlanFolder;
import dev.troupe.coordinator.plan.PlanParams;
import dev.troupe.state.model.Plan;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the plan that {@code --plan} names, from a file or from standard input. */
record PlanOption(Invocation invocation) implements RunStarter.PlanSource {
    static final String FLAG = "--plan";
    static final String SET = "--set";
    static final String SET_HELP = "Give one of the plan's params a value. Repeatable.";

    /** Returns the plan's source, or null if no plan is given. */
    static @Nullable PlanOption of(Invocation invocation) {
        if (invocation.has(SET) && !invocation.has(FLAG)) {
            throw new UserError(SET + " gives a value to a param of a plan, so it needs " + FLAG + " FILE.");
        }
        return invocation.has(FLAG) ? new PlanOption(invocation) : null;
    }

    /** @param goal is used if the plan names none. If it is null, a goal is made from the file's name. */
    @Override
    public Plan read(
            RunEnvironment runEnvironment,
            @Nullable String goal,
            Set<String> done,
            boolean hasVerify,
            Map<String, String> overrides)
            throws IOException {
        String name = invocation.option(FLAG).text();
        Map<String, String> given = PlanParams.parse(invocation.values(SET));
        if (name.equals(TextArguments.STANDARD_INPUT)) {
            return runEnvironment.readPlan(
                    new PlanParams(
                            Documents.parse(TextArguments.input(invocation), "standard input"), given, overrides),
                    "Carry out the plan",
                    done,
                    hasVerify);
        }
        Path file = invocation.path(name);
        Plan plan = runEnvironment.readPlan(
                new PlanParams(Documents.read(file, name), given, overrides),
                requireNonNullElse(goal, "Carry out " + Path.of(name).getFileName()),
                done,
                hasVerify);
        return PlanFolder.locate(plan, file);
    }
}
