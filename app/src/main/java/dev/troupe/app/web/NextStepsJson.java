package dev.troupe.app.web;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.troupe.app.service.HeadDrift;
import dev.troupe.app.service.RunService;
import dev.troupe.app.view.NextStep;
import dev.troupe.app.view.NextSteps;
import dev.troupe.app.view.RunView;
import dev.troupe.state.model.RunStatus;
import dev.troupe.support.io.Json;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Lists a run's next steps, the main one first. They ask git about the checkout, so they are kept for a moment. */
final class NextStepsJson {
    private static final long MAX_AGE_NANOS = Duration.ofSeconds(3).toNanos();

    private record Key(String run, long seq, RunStatus status, String tip) {}

    private record Kept(long time, List<NextStep> steps) {}

    private final RunService service;
    private final Map<Key, Kept> kept = new ConcurrentHashMap<>();

    NextStepsJson(RunService service) {
        this.service = service;
    }

    ArrayNode of(RunView run) {
        long now = System.nanoTime();
        kept.values().removeIf(old -> now - old.time() > MAX_AGE_NANOS);
        Key key = new Key(run.state().id(), run.state().seq(), run.status(), run.tip());
        Kept found = kept.get(key);
        if (found == null) {
            found = new Kept(now, steps(run));
            kept.put(key, found);
        }
        ArrayNode json = Json.MAPPER.createArrayNode();
        found.steps().forEach(step -> json.add(step.toJson()));
        return json;
    }

    private List<NextStep> steps(RunView run) {
        Stream<NextStep> catchUp = run.status() == RunStatus.RUNNING
                ? Stream.empty()
                : HeadDrift.of(service.repository(), run).map(drift -> drift.step(run)).stream();
        return Stream.concat(NextSteps.list(run, service).stream(), catchUp)
                .sorted(Comparator.comparing(NextStep::kind))
                .toList();
    }
}
