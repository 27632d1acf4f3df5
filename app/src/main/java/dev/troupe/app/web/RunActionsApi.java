package dev.troupe.app.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.troupe.app.service.RunChoices;
import dev.troupe.app.service.RunService;
import dev.troupe.app.service.SpawnRequest;
import dev.troupe.app.service.Spawner;
import dev.troupe.app.view.RunJson;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.UserError;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Starts and steers runs. Each action answers with the run as it then stands. */
final class RunActionsApi {
    private final RunCache cache;
    private final RunService service;

    RunActionsApi(RunCache cache, RunService service) {
        this.cache = cache;
        this.service = service;
    }

    JsonNode start(ApiRequest request) {
        JsonNode body = request.body("goal", "questions", "plan", "plan_only", "options", "params");
        if (Stream.of("goal", "questions", "plan").filter(body::hasNonNull).count() != 1) {
            throw new UserError(
                    "a run starts from exactly one of goal, questions and plan, as in: {\"goal\": \"Replace OldLog with Log\"}");
        }
        ArrayNode notices = Json.MAPPER.createArrayNode();
        RunChoices choices = ChoicesReader.read(body);
        if (choices.planOnly() && body.hasNonNull("questions")) {
            throw new UserError("plan_only goes with a goal or a plan. Questions change nothing, and start at once.");
        }
        Spawner spawner = service.spawner(notices::add).choosing(choices);
        RunFolder run;
        if (body.hasNonNull("goal")) {
            run = spawner.run(ApiRequest.field(body, "goal").text());
        } else if (body.hasNonNull("plan")) {
            run = spawner.plan(body.get("plan"));
        } else {
            List<String> questions = ApiRequest.field(body, "questions").texts();
            if (questions.isEmpty()) {
                throw new UserError("questions is empty. Give at least one.");
            }
            run = spawner.investigate(questions);
        }
        request.context().header("Location", "/api/runs/" + run.id());
        return RunJson.of(cache.view(run), true).set("notices", notices);
    }

    JsonNode answer(ApiRequest request, boolean granted) {
        String id = ApiRequest.field(request.body("id"), "id").text();
        return steer(request, run -> service.answer(run, id, granted));
    }

    JsonNode tell(ApiRequest request) {
        JsonNode body = request.body("agent", "text");
        String agent = ApiRequest.field(body, "agent").text();
        String text = ApiRequest.field(body, "text").text();
        return steer(request, run -> service.tell(run, agent, text));
    }

    JsonNode cancel(ApiRequest request) {
        String task = ApiRequest.field(request.body("task"), "task").ifPresent(DocumentNode::text);
        return steer(request, run -> service.cancel(run, task));
    }

    JsonNode resume(ApiRequest request) {
        JsonNode body = request.body("retry", "plan", "plan_only", "options", "params", "based_on");
        boolean retry = ApiRequest.field(body, "retry").flag();
        RunChoices choices = ChoicesReader.read(body);
        List<String> plan = body.hasNonNull("plan") ? List.of(Spawner.textOf(body.get("plan"))) : List.of();
        SpawnRequest.Kind kind = retry ? SpawnRequest.Kind.RETRY : SpawnRequest.Kind.RESUME;
        return steer(request, run -> service.spawnOn(run, kind, plan, choices));
    }

    private JsonNode steer(ApiRequest request, Consumer<RunFolder> action) {
        RunFolder run = cache.find(request);
        action.accept(run);
        return RunJson.of(cache.view(run), true);
    }
}
