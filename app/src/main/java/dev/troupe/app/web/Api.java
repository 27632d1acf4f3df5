package dev.troupe.app.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.app.service.RunService;
import dev.troupe.app.view.RunJson;
import dev.troupe.app.view.RunView;
import dev.troupe.state.sql.SqlService;
import dev.troupe.support.io.Json;
import dev.troupe.support.io.Resources;
import java.util.List;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;

/** Lists the routes of the HTTP API. Users rely on them, and {@code openapi.yaml} describes each one. */
final class Api implements AutoCloseable {
    private static final String RUN = "/api/runs/{run}";

    private final RunCache cache;
    private final List<Route> routes;

    Api(RunService service) {
        cache = new RunCache(service);
        RunActionsApi actions = new RunActionsApi(cache, service);
        DiffApi diffs = new DiffApi(cache, service);
        KnowledgeApi knowledge = new KnowledgeApi(service);
        PlanApi plans = new PlanApi(service.previews());
        EventStreams streams = new EventStreams(cache);
        NextStepsJson steps = new NextStepsJson(service);
        OutputApi output = new OutputApi(cache);
        List<Route> listed = List.of(
                Route.get("/api/openapi.json", request -> document()),
                Route.get(
                        "/api/runs",
                        request -> cache.list(
                                request.number("offset", 0),
                                request.query("limit").isPresent() ? request.limit() : Integer.MAX_VALUE),
                        "offset",
                        "limit"),
                Route.post("/api/runs", actions::start),
                Route.get("/api/settings", request -> plans.settingsOfNewRun()),
                Route.get(
                        RUN + "/settings",
                        request -> plans.settings(run(request).state())),
                Route.get(RUN + "/plan", request -> plans.plan(run(request).state(), request), "offset", "limit"),
                Route.get(RUN, request -> RunJson.of(view(request), true)),
                new Route("GET", RUN + "/events", List.of(), streams::send),
                Route.get(RUN + "/overview", request -> RunOverview.of(run(request), service.branches(), steps)),
                Route.get(
                        RUN + "/agents",
                        request -> AgentTree.page(run(request), request),
                        "parent",
                        "search",
                        "status",
                        "order",
                        "reverse",
                        "offset",
                        "limit"),
                Route.get(
                        RUN + "/transcript",
                        request -> TranscriptApi.page(run(request), request),
                        "agent",
                        "last",
                        "offset",
                        "limit"),
                Route.get(RUN + "/failures", request -> FailuresApi.page(view(request), request), "offset", "limit"),
                Route.get(RUN + "/outputs", output::list, "search", "offset", "limit"),
                new Route("GET", RUN + "/output", List.of("task", "page"), output::page),
                Route.get(
                        RUN + "/journal",
                        request -> JournalApi.page(run(request), request),
                        "agent",
                        "under",
                        "failed",
                        "kind",
                        "search",
                        "before",
                        "limit"),
                Route.get(RUN + "/journal/{seq}", request -> JournalApi.one(run(request), request)),
                Route.get(RUN + "/notes", request -> knowledge.notes(run(request), request), "offset", "limit"),
                Route.post(RUN + "/approve", request -> actions.answer(request, true)),
                Route.post(RUN + "/deny", request -> actions.answer(request, false)),
                Route.post(RUN + "/tell", actions::tell),
                Route.post(RUN + "/cancel", actions::cancel),
                Route.post(RUN + "/resume", actions::resume),
                Route.get("/api/memories", knowledge::memories, "offset", "limit"),
                Route.get("/api/sql", request -> Json.object().put("schema", SqlService.schema())),
                Route.post("/api/sql", knowledge::query));
        routes = Stream.of(listed, new HandoverApi(cache, service).routes(), diffs.routes())
                .flatMap(List::stream)
                .toList();
    }

    List<Route> routes() {
        return routes;
    }

    private RunView view(ApiRequest request) {
        return cache.view(cache.find(request));
    }

    private TrackedRun run(ApiRequest request) {
        return cache.track(cache.find(request));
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
