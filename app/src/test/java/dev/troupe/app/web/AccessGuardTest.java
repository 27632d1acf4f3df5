package dev.troupe.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class AccessGuardTest extends ServedTest {
    @Test
    void everyRouteNeedsTheWholeTokenInItsHeader() {
        for (Route route : api.server.routes()) {
            URI address = URI.create(api.origin + route.path().replaceAll("\\{\\w+}", "1") + "?token=" + api.token);
            HttpRequest.Builder request =
                    HttpRequest.newBuilder(address).method(route.method(), HttpRequest.BodyPublishers.noBody());
            assertThat(api.ask(request).error(401)).contains("Authorization: Bearer");
        }
        for (String header : List.of(
                "Bearer",
                api.token,
                "Basic " + api.token,
                "Bearer " + api.token + "0",
                "Bearer " + api.token.substring(1))) {
            api.ask(api.request("/api/runs").setHeader("Authorization", header)).error(401);
        }
        api.ask(api.request("/api/runs").setHeader("Authorization", "bearer " + api.token))
                .ok();
    }

    @Test
    void onlyLoopbackNamesAreAnswered() throws IOException {
        for (String host : List.of("example.test", "127.0.0.1.example.test", "localhost.example.test:80")) {
            assertThat(raw("GET / HTTP/1.1", host)).startsWith("HTTP/1.1 403");
            assertThat(raw("GET /api/runs HTTP/1.1", host)).startsWith("HTTP/1.1 403");
        }
        assertThat(raw("GET /api/runs HTTP/1.1", "localhost:9000")).startsWith("HTTP/1.1 200");
    }

    @Test
    void aPageOfAnotherOriginIsRefusedEvenWithTheToken() {
        for (String origin :
                List.of("http://example.test", "null", "http://127.0.0.1:1", api.origin + ".example.test")) {
            assertThat(api.ask(api.request("/api/runs").header("Origin", origin))
                            .error(403))
                    .contains("another origin");
        }
        api.ask(api.request("/api/runs").header("Origin", api.origin)).ok();
    }

    @Test
    void thePageNeedsNoTokenHoldsNoneAndMayLoadOnlyItself() {
        HttpResponse<String> page = Served.send(HttpRequest.newBuilder(URI.create(api.origin + "/")));

        assertThat(page.body()).contains("/page/main.js").doesNotContain(api.token);
        assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
        assertThat(page.headers().firstValue("Referrer-Policy")).contains("no-referrer");
    }

    @Test
    void noOtherResourceIsServedAsPartOfThePage() throws IOException {
        for (String path : List.of(
                "/page/../openapi.yaml",
                "/page/..%2Fopenapi.yaml",
                "/page/types.d.ts",
                "/page/gone.js",
                "/page/../api/runs")) {
            assertThat(raw("GET " + path + " HTTP/1.1", "localhost")).as(path).startsWith("HTTP/1.1 4");
        }
    }

    @Test
    void aBodyMayBeAsLargeAsTheLimitAndNoLarger() {
        String query = "{\"query\": \"select 1\"}";
        String largest = query + " ".repeat(ApiRequest.MAX_BODY_BYTES - query.length());

        api.post("/sql", largest).ok();
        assertThat(api.post("/sql", largest + " ").error(413)).contains("1,048,576 bytes");
    }

    @Test
    void aBadBodyIsRefusedWithItsCause() {
        assertThat(api.post("/runs", "{").error(400)).contains("not JSON", "goal, questions, plan");
        assertThat(api.post("/runs", "[".repeat(5000)).error(400)).contains("not JSON");
        assertThat(api.post("/runs", "[]").error(400)).contains("not a JSON object");
        assertThat(api.post("/runs", "").error(400)).contains("exactly one");
        assertThat(api.post("/runs", "{\"goal\": \"a\", \"questions\": [\"b\"]}")
                        .error(400))
                .contains("exactly one");
        assertThat(api.post("/runs", "gaol", "a").error(400)).contains("Did you mean 'goal'?");
        assertThat(api.post("/runs", "goal", " ").error(400)).contains("goal: expected text");
        assertThat(api.post("/runs", "{\"goal\": 5}").error(400)).contains("goal");
        assertThat(api.post("/runs", "{\"questions\": []}").error(400)).contains("at least one");
        assertThat(api.post("/runs", "{\"questions\": [{}]}").error(400)).contains("questions[0]");
        assertThat(api.post("/runs", "{\"plan\": 5}").error(400)).contains("a plan is an object");
        assertThat(api.get("/runs").ok()).isEmpty();
    }

    @Test
    void aBadAddressIsRefusedWithItsCause() throws IOException {
        assertThat(api.get("/nothing").error(404)).contains("/api/openapi.json");
        assertThat(api.post("/memories", "{}").error(405)).contains("POST /api/memories");
        assertThat(api.get("/runs/latest").error(404)).contains("no runs yet");
        assertThat(api.get("/runs/zzz/events").error(404)).contains("no run 'zzz'");
        assertThat(api.get("/runs?limt=1").error(400)).contains("limt", "offset, limit");
        assertThat(api.get("/runs?offset=-1").error(400)).contains("offset: expected a whole number");
        assertThat(api.get("/runs?limit=" + (ApiRequest.MAX_PAGE_ITEMS + 1)).error(400))
                .contains("1 to 1,000");
        api.get("/runs?limit=" + ApiRequest.MAX_PAGE_ITEMS).ok();
        assertThat(raw("GET /api/runs/%zz HTTP/1.1", "localhost"))
                .startsWith("HTTP/1.1 400")
                .contains("{\"error\":");
        assertThat(raw("GET /api/runs?limit=%zz HTTP/1.1", "localhost")).doesNotStartWith("HTTP/1.1 5");
        assertThat(raw("GET /" + "a".repeat(9000) + " HTTP/1.1", "localhost"))
                .startsWith("HTTP/1.1 414")
                .contains("{\"error\":");
    }

    @Test
    void aPortThatIsTakenOrIsNoneIsAMistakeOfTheUser() {
        String port = String.valueOf(URI.create(api.origin).getPort());

        assertThat(project.troupe("serve", "--port", port).expect(2).err()).contains(port, "in use", "--port");
        assertThat(project.troupe("serve", "--port", "65536").expect(2).err()).contains("0 to 65,535");
    }

    @Test
    void theDocumentDescribesExactlyTheRoutesAndTheirParameters() {
        Contract contract = new Contract(api.get("/openapi.json").ok());
        List<String> described = new ArrayList<>();
        contract.document()
                .path("paths")
                .forEachEntry((path, item) -> item.forEachEntry((method, operation) -> {
                    if (!method.equals("parameters")) {
                        described.add(method.toUpperCase(Locale.ROOT) + " " + path + " "
                                + operation
                                        .path("parameters")
                                        .valueStream()
                                        .map(contract::resolved)
                                        .filter(parameter ->
                                                parameter.path("in").asText().equals("query"))
                                        .map(parameter -> parameter.path("name").asText())
                                        .toList());
                    }
                }));

        assertThat(api.server.routes().stream()
                        .map(route -> route.method() + " " + route.path() + " " + route.parameters()))
                .containsExactlyInAnyOrderElementsOf(described);
    }

    /** The JDK's client sends neither a Host of our choice nor a malformed address. */
    private String raw(String line, String host) throws IOException {
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(api.origin).getPort())) {
            String request = line + "\r\nHost: " + host + "\r\nAuthorization: Bearer " + api.token
                    + "\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
