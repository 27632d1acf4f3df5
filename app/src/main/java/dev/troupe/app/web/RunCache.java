package dev.troupe.app.web;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.troupe.app.view.RunJson;
import dev.troupe.app.view.RunView;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.state.run.BranchTip;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Refs;
import dev.troupe.workspace.git.Repository;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The runs that were asked for last, each folded once and then followed. Thread-safe. */
final class RunCache implements AutoCloseable {
    /** Each holds its state in memory and its journal open. */
    static final int MAX_TRACKED_RUNS = 12;

    /** @param json null if the journal cannot be read */
    private record Summary(String stamp, @Nullable JsonNode json) {}

    private final Repository repository;
    private final RunFolders runs;
    private final Map<String, TrackedRun> tracked = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<String, Summary> summaries = new ConcurrentHashMap<>();

    RunCache(Repository repository) {
        this.repository = repository;
        this.runs = repository.runs();
    }

    RunFolder find(ApiRequest request) {
        try {
            return runs.find(request.segment("run"));
        } catch (UserError e) {
            throw ApiError.notFound(String.valueOf(e.getMessage()));
        }
    }

    Map<String, BranchTip> branches() {
        return repository.refs().runBranches();
    }

    RunView view(RunFolder folder) {
        return track(folder).view(branches());
    }

    /** The run, up to date with its journal. */
    TrackedRun track(RunFolder folder) {
        TrackedRun run;
        TrackedRun dropped = null;
        synchronized (tracked) {
            run = tracked.computeIfAbsent(folder.id(), id -> new TrackedRun(folder));
            if (tracked.size() > MAX_TRACKED_RUNS) {
                dropped = tracked.remove(tracked.keySet().iterator().next());
            }
        }
        // Both wait for that run's readers, so neither may hold up the other runs.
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

    /** Newest first. A run whose journal cannot be read is left out, and says why when it is asked for. */
    JsonNode list(int offset, int limit) {
        List<RunFolder> all = runs.list();
        summaries.keySet().retainAll(all.stream().map(RunFolder::id).collect(toSet()));
        Map<String, BranchTip> branches = branches();
        ArrayNode json = Json.MAPPER.createArrayNode();
        all.stream()
                .map(folder -> summary(folder, branches).json())
                .filter(Objects::nonNull)
                .skip(offset)
                .limit(limit)
                .forEach(json::add);
        return json;
    }

    private Summary summary(RunFolder folder, Map<String, BranchTip> branches) {
        String stamp = folder.isLive() + " " + JournalReader.stamp(folder.journal()) + " "
                + branches.get(Refs.branchOf(folder.id()));
        Summary summary = summaries.get(folder.id());
        if (summary == null || !summary.stamp().equals(stamp)) {
            try {
                summary = new Summary(stamp, RunJson.of(track(folder).view(branches), false));
            } catch (UserError e) {
                summary = new Summary(stamp, null);
            }
            summaries.put(folder.id(), summary);
        }
        return summary;
    }

    @Override
    public void close() {
        synchronized (tracked) {
            tracked.values().forEach(TrackedRun::close);
            tracked.clear();
        }
    }
}
