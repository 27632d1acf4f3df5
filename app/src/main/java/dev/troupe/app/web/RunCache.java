package dev.troupe.app.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.troupe.app.service.RunService;
import dev.troupe.app.view.RunView;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.io.Json;
import java.util.LinkedHashMap;
import java.util.Map;

/** Keeps the state of the runs that were asked for last, so that only their new events are read. It is thread-safe. */
final class RunCache implements AutoCloseable {
    /** Each tracked run holds its state in memory and keeps its journal open. */
    static final int MAX_TRACKED_RUNS = 12;

    private final RunService service;
    private final Map<String, TrackedRun> tracked = new LinkedHashMap<>(16, 0.75f, true);

    RunCache(RunService service) {
        this.service = service;
    }

    RunFolder find(ApiRequest request) {
        return ApiError.orNotFound(() -> service.find(request.segment("run")));
    }

    RunView view(RunFolder folder) {
        return track(folder).view(service.branches());
    }

    /** Returns the run, brought up to date with its journal. */
    TrackedRun track(RunFolder folder) {
        TrackedRun run;
        TrackedRun dropped = null;
        synchronized (tracked) {
            run = tracked.computeIfAbsent(folder.id(), id -> new TrackedRun(folder, service));
            if (tracked.size() > MAX_TRACKED_RUNS) {
                dropped = tracked.remove(tracked.keySet().iterator().next());
            }
        }
        // Closing and catching up both wait for that run's readers, so they happen outside the lock that all runs
        // share.
        if (dropped != null) {
            dropped.close();
        }
        run.catchUp();
        return run;
    }

    int trackedRuns() {
        synchronized (tracked) {
            return tracked.size();
        }
    }

    /**
     * Lists the runs, newest first. One whose journal cannot be read is left out, and asking for it gives the reason.
     */
    JsonNode list(int offset, int limit) {
        ArrayNode json = Json.MAPPER.createArrayNode();
        service.list((folder, branches) -> track(folder).view(branches), problem -> {})
                .skip(offset)
                .limit(limit)
                .forEach(summary -> json.add(summary.json()));
        return json;
    }

    @Override
    public void close() {
        synchronized (tracked) {
            tracked.values().forEach(TrackedRun::close);
            tracked.clear();
        }
    }
}
