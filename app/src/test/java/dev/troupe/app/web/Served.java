package dev.troupe.app.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.app.Project;
import dev.troupe.app.service.RunService;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.support.io.Json;
import dev.troupe.workspace.git.Repository;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A server on a project, and a client that holds every answer against the OpenAPI document. */
final class Served implements AutoCloseable {
    static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    record Answer(int status, JsonNode json) {
        JsonNode ok() {
            assertThat(status).as("%s", json).isEqualTo(200);
            return json;
        }

        String error(int expected) {
            assertThat(status).as("%s", json).isEqualTo(expected);
            return json.path("error").asText();
        }
    }

    final WebServer server;
    final String origin;
    final String token;
    private final RunFolders runs;
    private final Contract contract;
    private final List<String> log = Collections.synchronizedList(new ArrayList<>());

    Served(Project project, String... flags) {
        Repository repository = Repository.find(project.repo, Map.copyOf(project.environment));
        runs = new RunFolders(repository.gitDirectory());
        server = new WebServer(new RunService(repository, List.of(flags)), 0, log::add);
        origin = server.url().split("/\\?token=")[0];
        token = server.url().split("/\\?token=")[1];
        contract = new Contract(Json.parse(send(request("/api/openapi.json")).body()));
    }

    RunFolders runs() {
        return runs;
    }

    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(origin + path)).header("Authorization", "Bearer " + token);
    }

    static HttpResponse<String> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    Answer ask(HttpRequest.Builder request) {
        HttpResponse<String> response = send(request);
        assertThat(response.headers().firstValue("Content-Type").orElse(""))
                .as(response.body())
                .startsWith("application/json");
        Answer answer = new Answer(response.statusCode(), Json.parse(response.body()));
        contract.check(response.request().method(), response.uri().getRawPath(), answer.status(), answer.json());
        return answer;
    }

    Answer get(String path) {
        return ask(request("/api" + path));
    }

    Answer post(String path, String body) {
        return ask(request("/api" + path).POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    Answer post(String path, String key, String value) {
        return post(path, Json.object().put(key, value).toString());
    }

    /** The lines of the latest run's stream, as they come. */
    HttpResponse<Stream<String>> events(String lastEventId) {
        HttpRequest request = request("/api/runs/latest/events")
                .header("Last-Event-ID", lastEventId)
                .build();
        return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofLines()).join();
    }

    void awaitStatus(String status) throws InterruptedException {
        Project.await(
                "the status " + status,
                () -> get("/runs/latest/overview")
                        .json()
                        .path("status")
                        .asText()
                        .equals(status));
        if (!status.equals("running")) {
            Project.await(
                    "the run's process", () -> !runs.find(RunFolders.LATEST).isLive());
        }
    }

    static List<String> column(JsonNode rows, String field) {
        return rows.valueStream().map(row -> row.path(field).asText()).toList();
    }

    @Override
    public void close() {
        server.close();
        assertThat(log).as("what the server logged").isEmpty();
    }
}
