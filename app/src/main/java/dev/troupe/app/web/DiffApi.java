package dev.troupe.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.app.view.RunJson;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.Refs;
import dev.troupe.workspace.git.Repository;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a run, or one of its agents, has changed. */
final class DiffApi {
    static final int MAX_PATCH_BYTES = 256 << 10;

    private record Range(String from, String to) {}

    private final Repository repository;

    DiffApi(Repository repository) {
        this.repository = repository;
    }

    JsonNode files(RunState state, ApiRequest request) {
        Range range = range(state, request.text("agent"));
        String search = requireNonNullElse(request.text("search"), "").toLowerCase(Locale.ROOT);
        List<FileChange> changes = repository.commits().changes(range.from(), range.to()).stream()
                .filter(change -> change.path().toLowerCase(Locale.ROOT).contains(search))
                .toList();
        ObjectNode json = Json.object().put("total", changes.size());
        return json.set("files", RunJson.files(request.page(changes)));
    }

    JsonNode patch(RunState state, ApiRequest request) {
        Range range = range(state, request.text("agent"));
        String path = request.query("path").text();
        FileChange change = repository.commits().changes(range.from(), range.to()).stream()
                .filter(known -> known.path().equals(path))
                .findFirst()
                .orElseThrow(() -> ApiError.notFound(
                        "'" + Text.line(path, 200) + "' has not changed. Pick a file from the list of changes."));
        byte[] patch = repository
                .git()
                .read(
                        output -> output.readNBytes(MAX_PATCH_BYTES + 1),
                        "diff-tree",
                        "-r",
                        "-M",
                        "--patch",
                        range.from(),
                        range.to(),
                        "--",
                        ":(literal)" + path,
                        ":(literal)" + requireNonNullElse(change.from(), path));
        return RunJson.file(change)
                .put("patch", new String(patch, 0, Math.min(patch.length, MAX_PATCH_BYTES), UTF_8))
                .put("cut", patch.length > MAX_PATCH_BYTES);
    }

    private Range range(RunState state, @Nullable String agent) {
        Range range = agent == null ? ofRun(state) : ofAgent(state, agent);
        if (!repository.commits().exist(List.of(range.from(), range.to()))) {
            throw ApiError.notFound("these commits of the run " + state.id()
                    + " are no longer in the repository. Its journal still says what it did.");
        }
        return range;
    }

    private Range ofRun(RunState state) {
        Refs.Branch branch = repository.refs().branch(Refs.branchOf(state.id()));
        return new Range(
                state.start().base(), branch == null ? state.integration().tip() : branch.commit());
    }

    /** The commit that landed, or else the files as the agent has them now. */
    private static Range ofAgent(RunState state, String id) {
        TaskState task = state.tasks().find(id);
        String landed = task != null && task.isDone() ? task.landing().commit() : null;
        if (landed != null) {
            return new Range(landed + "^", landed);
        }
        AgentView agent = state.agents().find(id);
        if (agent == null) {
            throw ApiError.notFound("no agent '" + Text.line(id, 60) + "' has started in the run " + state.id()
                    + ". For a task with shards, name a shard.");
        }
        return new Range(agent.base(), agent.snapshot());
    }
}
