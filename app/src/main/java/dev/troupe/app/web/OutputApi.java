package dev.troupe.app.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.app.service.RunLogs;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.io.Json;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** Serves the whole output of a run's commands, as {@code troupe logs} prints it, a page at a time. */
final class OutputApi {
    private final RunCache cache;

    OutputApi(RunCache cache) {
        this.cache = cache;
    }

    JsonNode list(ApiRequest request) {
        String search = request.text("search");
        List<String> tasks = RunLogs.tasksWithOutput(cache.find(request)).stream()
                .filter(task -> search == null || task.contains(search.strip().toLowerCase(Locale.ROOT)))
                .toList();
        ObjectNode json = Json.object().put("total", tasks.size());
        request.page(tasks).forEach(json.putArray("tasks")::add);
        return json;
    }

    void page(ApiRequest request) throws IOException {
        RunFolder run = cache.find(request);
        int number = request.query("page").isPresent()
                ? (int) request.query("page").whole(1, Integer.MAX_VALUE)
                : Integer.MAX_VALUE;
        String task = request.text("task");
        RunLogs.Page page = ApiError.orNotFound(
                        () -> new RunLogs(run, task, () -> cache.track(run).state()))
                .page(number);
        request.reply(Json.object()
                .put("task", page.agent())
                .put("page", page.content().number())
                .put("pages", page.content().count())
                .put("running", page.inCommand() && run.isLive())
                .put("text", RunLogs.withPlainLineEnds(page.content().text())));
    }
}
