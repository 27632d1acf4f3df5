package dev.troupe.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.app.service.DiffRange;
import dev.troupe.app.service.RunService;
import dev.troupe.app.view.RunJson;
import dev.troupe.app.view.RunView;
import dev.troupe.state.model.FileChange;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Serves the changes of a run, or of one of its agents. */
final class DiffApi {
    static final int MAX_PATCH_BYTES = 256 << 10;

    private final RunService service;

    DiffApi(RunService service) {
        this.service = service;
    }

    JsonNode files(RunView run, ApiRequest request) {
        DiffRange range = range(run, request.text("agent"));
        String search = requireNonNullElse(request.text("search"), "").toLowerCase(Locale.ROOT);
        List<FileChange> changes = service.changes(range).stream()
                .filter(change -> change.path().toLowerCase(Locale.ROOT).contains(search))
                .toList();
        ObjectNode json = Json.object().put("total", changes.size());
        return json.set("files", RunJson.files(request.page(changes)));
    }

    JsonNode patch(RunView run, ApiRequest request) {
        DiffRange range = range(run, request.text("agent"));
        String path = request.query("path").text();
        FileChange change = service.changes(range).stream()
                .filter(known -> known.path().equals(path))
                .findFirst()
                .orElseThrow(() -> ApiError.notFound(
                        "'" + Text.line(path, 200) + "' has not changed. Pick a file from the list of changes."));
        byte[] patch = service.repository()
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

    private DiffRange range(RunView run, @Nullable String agent) {
        return ApiError.orNotFound(() -> service.diffRange(run, agent));
    }
}
