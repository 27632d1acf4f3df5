package dev.troupe.app.view;

import dev.troupe.state.event.RunEvent.PlanTried;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that failed when the planner's plan was tried, as a person reads it.
 *
 * @param advice how to judge it, or null if it speaks for itself
 * @param output what the commands printed, which may be empty
 */
record TrialProblem(String summary, @Nullable String advice, String output) {
    private static final String RED_BASE = "The plan's verify is red before any change";
    private static final String RED_BASE_ADVICE =
            "A check that searches for leftovers of the old code is rightly red until"
                    + " the work is done. If something else fails, such as a missing tool, mend verify before you start.";

    static List<TrialProblem> of(@Nullable PlanTried trial) {
        return trial == null
                ? List.of()
                : trial.problems().stream().map(TrialProblem::parse).toList();
    }

    /** The journal has each problem as the planner was told it: one line, and then any output. */
    private static TrialProblem parse(String problem) {
        String[] parts = problem.split("\n", 2);
        return new TrialProblem(
                parts[0].replaceFirst(":$", "."),
                parts[0].startsWith(RED_BASE) ? RED_BASE_ADVICE : null,
                parts.length > 1 ? parts[1] : "");
    }
}
