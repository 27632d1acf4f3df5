package dev.troupe.app.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.app.service.Spawner;
import dev.troupe.app.view.RunJson;
import dev.troupe.state.sql.SqlService;
import dev.troupe.support.io.Json;
import dev.troupe.support.io.Resources;
import dev.troupe.workspace.git.Repository;
import java.util.List;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;

/** The routes. Each is a promise, and {@code openapi.yaml} describes it. */
final class Api implements AutoCloseable {
    private static final String RUN = "/api/runs/{run}";

    private final RunCache cache;
    private final List<Route> routes;

    Api(Repository repository, Spawner spawner) {
        cache = new RunCache(repository);
        RunActionsApi actions = new RunActionsApi(cache, spawner, repository);
        DiffApi diffs = new DiffApi(repository);
        KnowledgeApi knowledge = new KnowledgeApi(repository);
        EventStreams streams = new EventStreams(cache);
        routes = List.of(
                Route.get("/api/openapi.json", call -> document()),
                Route.get(
                        "/api/runs",
                        call -> cache.list(
                                call.number("offset", 0),
                                call.query("limit").isPresent() ? call.limit() : Integer.MAX_VALUE),
                        "offset",
                        "limit"),
                Route.post("/api/runs", actions::start),
                Route.get(RUN, call -> RunJson.of(cache.view(cache.find(call)), true)),
                new Route("GET", RUN + "/events", List.of(), streams::send),
                Route.get(RUN + "/overview", call -> RunOverview.of(run(call), cache.branches())),
                Route.get(
                        RUN + "/agents",
                        call -> AgentTree.page(run(call), call),
                        "parent",
                        "search",
                        "status",
                        "order",
                        "offset",
                        "limit"),
                Route.get(RUN + "/transcript", call -> TranscriptApi.page(run(call), call), "agent", "offset", "limit"),
                Route.get(
                        RUN + "/journal",
                        call -> JournalApi.page(run(call), call),
                        "agent",
                        "kind",
                        "search",
                        "before",
                        "limit"),
                Route.get(RUN + "/journal/{seq}", call -> JournalApi.one(run(call), call)),
                Route.get(
                        RUN + "/changes",
                        call -> diffs.files(run(call).state(), call),
                        "agent",
                        "search",
                        "offset",
                        "limit"),
                Route.get(RUN + "/diff", call -> diffs.patch(run(call).state(), call), "agent", "path"),
                Route.get(RUN + "/notes", call -> knowledge.notes(run(call), call), "offset", "limit"),
                Route.post(RUN + "/approve", call -> actions.answer(call, true)),
                Route.post(RUN + "/deny", call -> actions.answer(call, false)),
                Route.post(RUN + "/tell", actions::tell),
                Route.post(RUN + "/cancel", actions::cancel),
                Route.post(RUN + "/resume", actions::resume),
                Route.get("/api/memories", knowledge::memories, "offset", "limit"),
                Route.get("/api/sql", call -> Json.object().put("schema", SqlService.schema())),
                Route.post("/api/sql", knowledge::query));
    }

    List<Route> routes() {
        return routes;
    }

    private TrackedRun run(ApiRequest call) {
        return cache.track(cache.find(call));
    }

    private static JsonNode document() {
        LoaderOptions options = new LoaderOptions();
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        Object document = new Yaml(options).load(Resources.text(Api.class, "openapi.yaml"));
        return Json.MAPPER.valueToTree(document);
    }

    @Override
    public void close() {
        cache.close();
    }
}
