package dev.troupe.app.web;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.app.service.HandoverJob;
import dev.troupe.app.service.HandoverStatus;
import dev.troupe.app.service.Publisher;
import dev.troupe.app.service.RunChoices;
import dev.troupe.app.service.RunService;
import dev.troupe.app.service.SpawnRequest.Kind;
import dev.troupe.app.service.Splitter;
import dev.troupe.app.view.RunJson;
import dev.troupe.app.view.RunView;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.state.event.RunEvent.RunSplit.Piece;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes a run from its branch to pull requests. Whatever changes the run does so in a process of its own. */
final class HandoverApi {
    private static final String RUN = "/api/runs/{run}";

    private final RunCache cache;
    private final RunService service;

    HandoverApi(RunCache cache, RunService service) {
        this.cache = cache;
        this.service = service;
    }

    List<Route> routes() {
        return List.of(
                Route.post(RUN + "/redo", this::redo),
                Route.post(RUN + "/drop", request -> rework(request, Kind.DROP, text(request.body("task"), "task"))),
                Route.post(RUN + "/onto", request -> rework(request, Kind.ONTO, text(request.body("ref"), "ref"))),
                Route.get(RUN + "/report", this::report, "piece"),
                Route.get(RUN + "/handover", request -> describe(cache.find(request))),
                Route.post(RUN + "/split", this::split),
                Route.post(RUN + "/publish", this::publish),
                Route.post(RUN + "/handover/stop", this::stop));
    }

    private static String text(JsonNode body, String key) {
        return ApiRequest.field(body, key).text();
    }

    private static @Nullable String optionalText(JsonNode body, String key) {
        return ApiRequest.field(body, key).ifPresent(DocumentNode::text);
    }

    private JsonNode redo(ApiRequest request) {
        JsonNode body = request.body("task", "text");
        String advice = optionalText(body, "text");
        return advice == null
                ? rework(request, Kind.REDO, text(body, "task"))
                : rework(request, Kind.REDO, text(body, "task"), advice);
    }

    private JsonNode rework(ApiRequest request, Kind kind, String... arguments) {
        RunFolder run = cache.find(request);
        spawn(run, kind, List.of(arguments));
        return RunJson.of(cache.view(run), true);
    }

    private JsonNode split(ApiRequest request) {
        JsonNode body = request.body("by", "max_files");
        int maxFiles = body.hasNonNull("max_files")
                ? (int) DocumentNode.of("max_files", body.get("max_files")).whole(1, Splitter.MAX_FILES)
                : Integer.MAX_VALUE;
        Splitter.By by = ApiRequest.field(body, "by").choice(Splitter.By.class);
        return startJob(cache.find(request), Kind.SPLIT, new Splitter.Request(by, maxFiles));
    }

    private JsonNode publish(ApiRequest request) {
        JsonNode body = request.body("remote", "base", "whole");
        Publisher.Request options = new Publisher.Request(
                requireNonNullElse(optionalText(body, "remote"), "origin"),
                optionalText(body, "base"),
                ApiRequest.field(body, "whole").flag());
        return startJob(cache.find(request), Kind.PUBLISH, options);
    }

    private JsonNode startJob(RunFolder run, Kind kind, Record options) {
        spawn(run, kind, List.of(Json.MAPPER.valueToTree(options).toString()));
        return describe(run);
    }

    private void spawn(RunFolder run, Kind kind, List<String> arguments) {
        HandoverJob job = HandoverJob.read(run);
        if (job != null && job.state() == HandoverJob.State.RUNNING) {
            throw new UserError("a " + Text.label(job.kind()) + " of the run " + run.id()
                    + " is under way. Wait for it, or stop it first.");
        }
        service.spawnOn(run, kind, arguments, RunChoices.NONE);
    }

    private JsonNode stop(ApiRequest request) {
        request.body();
        RunFolder run = cache.find(request);
        HandoverJob.askToStop(run);
        return describe(run);
    }

    private JsonNode report(ApiRequest request) {
        RunFolder run = cache.find(request);
        HandoverStatus status = statusOf(run, cache.view(run));
        HandoverStatus.Description description = ApiError.orNotFound(() -> status.description(request.text("piece")));
        return Json.object()
                .put("run", run.id())
                .put("title", description.title())
                .put("body", description.body());
    }

    private HandoverStatus statusOf(RunFolder run, RunView view) {
        return new HandoverStatus(
                service.repository(), run, view, cache.track(run).handover());
    }

    private JsonNode describe(RunFolder run) {
        // The job is read before the journal, so that a job that has ended is never shown without its results.
        HandoverJob job = HandoverJob.read(run);
        RunView view = cache.view(run);
        HandoverStatus status = statusOf(run, view);
        String obstacle = status.obstacle();
        ObjectNode json = Json.object()
                .put("ready", obstacle == null)
                .put("reason", obstacle)
                .put("moved", status.hasMoved())
                .put("commit", view.tip())
                .put("gh", status.hasGh())
                .put("codeowners", status.hasOwners())
                .put("pieces_stale", status.piecesAreStale());
        json.set("remotes", Json.MAPPER.valueToTree(status.remotes()));
        json.set("published", json(status.whole()));
        ArrayNode pieces = json.putArray("pieces");
        status.pieces().forEach(piece -> pieces.add(json(piece)));
        return json.set("job", job == null || status.isOutdated(job) ? null : json(job));
    }

    private static JsonNode json(HandoverJob job) {
        ObjectNode json = Json.object().put("kind", Text.label(job.kind())).put("state", Text.label(job.state()));
        job.notices().forEach(json.putArray("notices")::add);
        job.problems().forEach(json.putArray("problems")::add);
        return json;
    }

    private static JsonNode json(HandoverStatus.PieceStatus status) {
        Piece piece = status.piece();
        ObjectNode json = Json.object()
                .put("branch", piece.branch())
                .put("title", piece.title())
                .put("files", piece.files().size())
                .put("verdict", Text.label(status.verdict()))
                .put("known_failures", status.knownFailures())
                .put("obstacle", status.obstacle())
                .put("failure", status.failure());
        piece.owners().forEach(json.putArray("owners")::add);
        piece.needs().forEach(json.putArray("needs")::add);
        return json.set("published", json(status.publication()));
    }

    private static JsonNode json(HandoverStatus.Publication publication) {
        return Json.object()
                .put("remote", publication.remote())
                .put("current", publication.current())
                .put("url", publication.url())
                .put("text", Objects.toString(publication.text(), null));
    }
}
