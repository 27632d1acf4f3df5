package dev.troupe.coordinator.plan;

import dev.troupe.state.model.Plan;
import dev.troupe.support.io.Json;
import dev.troupe.support.io.Records;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.shell.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what {@code $TROUPE_PLAN_DIR} is. Only a plan that names the variable gets it, because it opens a folder to
 * the sandbox, and a plan often lies among the untracked files of a checkout.
 */
public final class PlanFolder {
    private static final String VARIABLE = Sandbox.PLAN_DIR;

    private PlanFolder() {}

    /** Returns the plan with the real folder of the file that it was read from, if it needs that. */
    public static Plan locate(Plan plan, Path file) throws IOException {
        if (!isNamedIn(Json.MAPPER.valueToTree(plan).toString()) || !Files.isRegularFile(file)) {
            return plan;
        }
        return Records.with(plan, "folder", String.valueOf(file.toRealPath().getParent()));
    }

    static boolean isNamedIn(@Nullable String text) {
        return text != null && text.contains(VARIABLE);
    }

    /** Refuses a run whose commands would not find the folder. */
    public static void check(RunPolicy runPolicy, Stream<Plan.Task> tasks, boolean onCluster) {
        String folder = runPolicy.provision().variables().get(VARIABLE);
        if (folder == null) {
            return;
        }
        if (!Files.isDirectory(Path.of(folder))) {
            throw new UserError("the plan's folder " + folder + " is gone, and the plan uses it as $" + VARIABLE
                    + ". Put it back, or resume with --plan and the plan's new place.");
        }
        Stream<String> onNodes = Stream.concat(
                Stream.ofNullable(runPolicy.provision().setup()).map(setup -> setup.run()),
                tasks.flatMap(task ->
                        Stream.of(task.run(), task.check(), task.prompt()).filter(Objects::nonNull)));
        if (onCluster && onNodes.anyMatch(PlanFolder::isNamedIn)) {
            throw new UserError("nodes do not have $" + VARIABLE + ", so on a cluster only verify, each.from and"
                    + " each.order may use it. Commit the script to the repository, or run with --cluster off.");
        }
    }
}
