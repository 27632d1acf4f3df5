package dev.troupe.app.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.troupe.app.service.Spawner;
import dev.troupe.app.view.RunJson;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.coordinator.launch.RunControl;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Repository;
import java.util.List;
import java.util.function.Consumer;

/** Starts and steers runs. Each action answers with the run as it then stands. */
final class RunActionsApi {
    private final RunCache cache;
    private final Spawner spawner;
    private final Repository repository;

    /** Steering a run at rest opens its journal, which another action on it would take for a live driver. */
    private final Object steering = new Object();

    RunActionsApi(RunCache cache, Spawner spawner, Repository repository) {
        this.repository = repository;
        this.cache = cache;
        this.spawner = spawner;
    }

    JsonNode start(ApiRequest request) {
        JsonNode body = request.body("goal", "questions", "plan");
        if (body.valueStream().filter(value -> !value.isNull()).count() != 1) {
            throw new UserError(
                    "a run starts from exactly one of goal, questions and plan, as in: {\"goal\": \"Replace OldLog with Log\"}");
        }
        ArrayNode notices = Json.MAPPER.createArrayNode();
        Spawner starter = spawner.telling(notices::add);
        RunFolder run;
        if (body.hasNonNull("goal")) {
            run = starter.run(ApiRequest.field(body, "goal").text());
        } else if (body.hasNonNull("plan")) {
            run = starter.plan(body.get("plan"));
        } else {
            List<String> questions = ApiRequest.field(body, "questions").texts();
            if (questions.isEmpty()) {
                throw new UserError("questions is empty. Give at least one.");
            }
            run = starter.investigate(questions);
        }
        request.context().header("Location", "/api/runs/" + run.id());
        return RunJson.of(cache.view(run), true).set("notices", notices);
    }

    JsonNode answer(ApiRequest request, boolean granted) {
        String id = ApiRequest.field(request.body("id"), "id").text();
        return steer(request, run -> new RunControl(run).answer(id, granted));
    }

    JsonNode tell(ApiRequest request) {
        JsonNode body = request.body("agent", "text");
        String agent = ApiRequest.field(body, "agent").text();
        String text = ApiRequest.field(body, "text").text();
        return steer(request, run -> new RunControl(run).tell(agent, text, repository));
    }

    JsonNode cancel(ApiRequest request) {
        String task = ApiRequest.field(request.body("task"), "task").ifPresent(DocumentNode::text);
        return steer(request, run -> new RunControl(run).cancel(task));
    }

    JsonNode resume(ApiRequest request) {
        boolean retry = ApiRequest.field(request.body("retry"), "retry").flag();
        return steer(request, run -> spawner.resume(run, retry));
    }

    private JsonNode steer(ApiRequest request, Consumer<RunFolder> action) {
        RunFolder run = cache.find(request);
        synchronized (steering) {
            action.accept(run);
        }
        return RunJson.of(cache.view(run), true);
    }
}
