package dev.troupe.app.cli;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.app.service.RunStarter;
import dev.troupe.config.document.Documents;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.state.model.Plan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the plan that {@code --plan} names, from a file or from standard input. */
record PlanOption(Invocation invocation) implements RunStarter.PlanSource {
    static final String FLAG = "--plan";

    /** @param goal is used if the plan names none. If it is null, a goal is made from the file's name. */
    @Override
    public Plan read(RunEnvironment runEnvironment, @Nullable String goal, Set<String> done, boolean hasVerify)
            throws IOException {
        String name = invocation.option(FLAG).text();
        if (name.equals(TextArguments.STANDARD_INPUT)) {
            return runEnvironment.readPlan(
                    Documents.parse(TextArguments.input(invocation), "standard input"),
                    "Carry out the plan",
                    done,
                    hasVerify);
        }
        return runEnvironment.readPlan(
                Documents.read(invocation.path(name), name),
                requireNonNullElse(goal, "Carry out " + Path.of(name).getFileName()),
                done,
                hasVerify);
    }
}
