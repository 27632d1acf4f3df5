package dev.troupe.state.run;

import dev.troupe.state.event.AgentEvent.PlanSubmitted;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.RunEvent.PlanAccepted;
import dev.troupe.state.event.RunEvent.PlanTried;
import dev.troupe.state.event.RunEvent.TaskLanded;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedSet;
import org.pcollections.TreePSet;

/**
 * What the accepted plans did with the changes that the planner made itself.
 *
 * @param discardIsMeant whether the last submitted plan said {@code keep_changes: false} outright
 * @param kept the snapshot that a plan last kept, or null
 * @param forgotten the changes that plans left out without saying so
 */
public record PlannersChanges(
        boolean discardIsMeant, @Nullable String kept, List<Forgotten> forgotten) {
    static final PlannersChanges NONE = new PlannersChanges(false, null, List.of());

    /** @param paths the changed files that no task has changed since. There is at least one. */
    public record Forgotten(String snapshot, PSortedSet<String> paths) {}

    /** @param trial the trial of the plan that was proposed before this event */
    PlannersChanges apply(Event event, @Nullable PlanTried trial) {
        if (event instanceof PlanSubmitted submitted) {
            return new PlannersChanges(submitted.discards(), kept, forgotten);
        } else if (event instanceof PlanAccepted && trial != null) {
            return accepted(trial);
        } else if (event instanceof TaskLanded landed && !forgotten.isEmpty()) {
            List<String> paths = landed.changes().stream()
                    .flatMap(change -> Stream.concat(Stream.of(change.path()), Stream.ofNullable(change.from())))
                    .toList();
            return withForgotten(forgotten.stream()
                    .map(lost -> new Forgotten(lost.snapshot(), lost.paths().minusAll(paths))));
        }
        return this;
    }

    private PlannersChanges accepted(PlanTried trial) {
        PlanTried.Discarded discarded = trial.discarded();
        if (trial.kept() != null) {
            return new PlannersChanges(discardIsMeant, trial.kept(), forgotten);
        } else if (discarded == null || discardIsMeant) {
            return this;
        }
        return withForgotten(Stream.concat(
                forgotten.stream(), Stream.of(new Forgotten(discarded.snapshot(), TreePSet.from(discarded.paths())))));
    }

    private PlannersChanges withForgotten(Stream<Forgotten> all) {
        return new PlannersChanges(
                discardIsMeant,
                kept,
                all.filter(lost -> !lost.paths().isEmpty()).toList());
    }
}
