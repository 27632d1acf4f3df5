package dev.troupe.app.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.app.view.RunView;
import dev.troupe.app.view.TaskFailure;
import dev.troupe.app.view.VerifyFailureText;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Json;
import java.util.List;

/** Serves the explanations of a red verify and of the tasks that did not finish. */
final class FailuresApi {
    private FailuresApi() {}

    static JsonNode page(RunView run, ApiRequest request) {
        List<TaskState> unfinished = TaskFailure.causesFirst(run.state());
        ObjectNode json = Json.object().put("total", unfinished.size());
        json.set("verify", VerifyFailureText.toJson(run));
        ArrayNode tasks = json.putArray("tasks");
        request.page(unfinished).forEach(task -> tasks.add(new TaskFailure(run.state(), task).toJson()));
        return json;
    }
}
