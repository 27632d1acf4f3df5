package dev.troupe.app.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.troupe.agent.git.Repository;
import dev.troupe.app.spawn.Spawner;
import dev.troupe.app.view.RunJson;
import dev.troupe.config.Json;
import dev.troupe.config.Node;
import dev.troupe.config.UserError;
import dev.troupe.coordinator.runtime.Remote;
import dev.troupe.state.RunFolder;
import java.util.List;
import java.util.function.Consumer;

/** Starts and steers runs. Each action answers with the run as it then stands. */
final class Actions {
    private final RunCache cache;
    private final Spawner spawner;
    private final Repository repository;

    /** Steering a run at rest opens its journal, which another action on it would take for a live driver. */
    private final Object steering = new Object();

    Actions(RunCache cache, Spawner spawner, Repository repository) {
        this.repository = repository;
        this.cache = cache;
        this.spawner = spawner;
    }

    JsonNode start(Call call) {
        JsonNode body = call.body("goal", "questions", "plan");
        if (body.valueStream().filter(value -> !value.isNull()).count() != 1) {
            throw new UserError(
                    "a run starts from exactly one of goal, questions and plan, as in: {\"goal\": \"Replace OldLog with Log\"}");
        }
        ArrayNode notices = Json.MAPPER.createArrayNode();
        Spawner starter = spawner.telling(notices::add);
        RunFolder run;
        if (body.hasNonNull("goal")) {
            run = starter.run(Call.field(body, "goal").text());
        } else if (body.hasNonNull("plan")) {
            run = starter.plan(body.get("plan"));
        } else {
            List<String> questions = Call.field(body, "questions").texts();
            if (questions.isEmpty()) {
                throw new UserError("questions is empty. Give at least one.");
            }
            run = starter.investigate(questions);
        }
        call.context().header("Location", "/api/runs/" + run.id());
        return RunJson.of(cache.view(run), true).set("notices", notices);
    }

    JsonNode answer(Call call, boolean granted) {
        String id = Call.field(call.body("id"), "id").text();
        return steer(call, run -> new Remote(run).answer(id, granted));
    }

    JsonNode tell(Call call) {
        JsonNode body = call.body("agent", "text");
        String agent = Call.field(body, "agent").text();
        String text = Call.field(body, "text").text();
        return steer(call, run -> new Remote(run).tell(agent, text, repository));
    }

    JsonNode cancel(Call call) {
        String task = Call.field(call.body("task"), "task").ifPresent(Node::text);
        return steer(call, run -> new Remote(run).cancel(task));
    }

    JsonNode resume(Call call) {
        boolean retry = Call.field(call.body("retry"), "retry").flag();
        return steer(call, run -> spawner.resume(run, retry));
    }

    private JsonNode steer(Call call, Consumer<RunFolder> action) {
        RunFolder run = cache.find(call);
        synchronized (steering) {
            action.accept(run);
        }
        return RunJson.of(cache.view(run), true);
    }
}
