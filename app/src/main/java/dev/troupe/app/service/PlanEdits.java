package dev.troupe.app.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.plan.PlanWriter;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.PlanningState;
import dev.troupe.state.run.RunState;
import dev.troupe.support.io.Hashes;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Refuses a change to a run's plan or verify that would silently undo another change. */
public final class PlanEdits {
    private static final int MAX_NAMED = 5;

    private PlanEdits() {}

    /** Returns a text that changes whenever the run's plan or its verify does. */
    public static String version(RunState run) {
        PlanningState.Authored newest = run.planning().newest();
        String plan = newest == null ? "" : PlanWriter.yaml(newest.plan());
        List<String> verify = Settings.defaults().resuming(run.options()).texts(Option.VERIFY);
        return Hashes.sha256((plan + "\0" + String.join("\0", verify)).getBytes(UTF_8));
    }

    /** @param basedOn the version that the edit began from, or null if its sender does not say */
    static void checkCurrent(RunState run, @Nullable String basedOn) {
        if (basedOn != null && !basedOn.equals(version(run))) {
            throw new UserError("the plan or its verify was changed after you began this edit, so nothing was saved."
                    + " Read the newer one first.");
        }
    }

    /** Returns the verify commands that a new plan brings, and that those of an option would keep from running. */
    static List<String> overriddenVerify(RunState run, Plan plan, Settings settings) {
        if (!settings.isGiven(Option.VERIFY)) {
            return List.of();
        }
        List<String> known = Stream.concat(verifyOfNewest(run).stream(), settings.texts(Option.VERIFY).stream())
                .map(String::strip)
                .toList();
        return verifyOf(plan).stream()
                .filter(command -> !known.contains(command.strip()))
                .toList();
    }

    /** Refuses a request that changes verify in its plan, and gives other verify commands beside the plan. */
    static void checkOneVerify(RunState run, Plan plan, Settings settings) {
        List<String> chosen = settings.texts(Option.VERIFY);
        Stream<String> removed = verifyOfNewest(run).stream()
                .filter(command ->
                        plan.verify() != null && !verifyOf(plan).contains(command) && chosen.contains(command));
        List<String> lost = Stream.concat(overriddenVerify(run, plan, settings).stream(), removed)
                .toList();
        if (!lost.isEmpty()) {
            throw new UserError("verify was changed both in the plan and in the verify commands beside it, and they"
                    + " disagree on " + named(lost)
                    + ". Nothing was saved. Make all changes to verify in one of the two.");
        }
    }

    static String named(List<String> commands) {
        return Text.some(
                commands.stream()
                        .map(command -> "'" + Text.line(command, 100) + "'")
                        .toList(),
                MAX_NAMED);
    }

    private static List<String> verifyOfNewest(RunState run) {
        PlanningState.Authored newest = run.planning().newest();
        return newest == null ? List.of() : verifyOf(newest.plan());
    }

    private static List<String> verifyOf(Plan plan) {
        return plan.verify() == null ? List.of() : plan.verify();
    }
}
