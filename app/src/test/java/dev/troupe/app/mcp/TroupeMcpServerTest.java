package dev.troupe.app.mcp;

import static dev.troupe.agent.model.FakeReply.hang;
import static dev.troupe.agent.model.FakeReply.say;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.mcp.FakeMcpServer;
import dev.troupe.agent.mcp.JsonRpcStream;
import dev.troupe.app.Main;
import dev.troupe.app.Project;
import dev.troupe.app.ProjectTest;
import dev.troupe.support.io.Json;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TroupeMcpServerTest extends ProjectTest {
    private static final String HELLO = """
            {"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
            {"jsonrpc":"2.0","method":"notifications/initialized"}
            """;

    private record Answer(String text, boolean error) {}

    /** The SDK's client, with {@code troupe mcp} as a process. */
    private McpSyncClient connect(String... flags) {
        List<String> line = new ArrayList<>(FakeMcpServer.commandLine());
        line.set(line.size() - 1, "-Dtroupe.native=" + System.getProperty("troupe.native"));
        line.addAll(List.of(Main.class.getName(), "mcp", "-C", project.repo.toString()));
        line.addAll(List.of(flags));
        ServerParameters parameters = ServerParameters.builder(line.get(0))
                .args(line.subList(1, line.size()))
                .env(project.environment)
                .build();
        StdioClientTransport transport = new StdioClientTransport(parameters, JsonRpcStream.MAPPER) {
            @Override
            protected ProcessBuilder getProcessBuilder() {
                ProcessBuilder builder = new ProcessBuilder();
                builder.environment().clear();
                return builder;
            }
        };
        McpSyncClient client = McpClient.sync(transport)
                .initializationTimeout(Duration.ofSeconds(90))
                .requestTimeout(Duration.ofSeconds(90))
                .build();
        client.initialize();
        return client;
    }

    private static String call(McpSyncClient client, String tool, Map<String, Object> arguments) {
        McpSchema.CallToolResult result = client.callTool(new McpSchema.CallToolRequest(tool, arguments, null));
        String text = ((McpSchema.TextContent) result.content().get(0)).text();
        assertThat(result.isError()).as(text).isFalse();
        return text;
    }

    private static String request(String tool, String arguments) {
        return "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"" + tool
                + "\",\"arguments\":" + arguments + "}}\n";
    }

    /** One call down a pipe that then closes. */
    private Answer piped(String tool, String arguments) {
        String out = project.typing(HELLO + request(tool, arguments), false, "mcp")
                .expect(0)
                .out();
        JsonNode result = Json.parse(out.lines().toList().get(1)).path("result");
        return new Answer(
                result.at("/content/0/text").asText(), result.path("isError").asBoolean());
    }

    @Test
    void aClientHandsOverAPlanAndFollowsItToAVerifiedBranch() {
        project.init().put("README.md", "Edited.\n");
        try (McpSyncClient client = connect("--verify", "test -f a.txt")) {
            assertThat(client.listTools().tools())
                    .extracting(tool -> tool.name() + " " + tool.annotations().readOnlyHint())
                    .containsExactly(
                            "run false",
                            "investigate false",
                            "status true",
                            "journal true",
                            "diff true",
                            "report true",
                            "sql true",
                            "cancel false");

            JsonNode started = Json.parse(call(client, "run", Map.of("plan", "tasks: {id: add, run: touch a.txt}")));
            assertThat(started.path("notices").toString()).contains("without your uncommitted changes");

            String run = started.path("run").asText();
            JsonNode ended = Json.parse(call(client, "status", Map.of("run", run, "wait", 600)));
            assertThat(ended.path("status").asText()).isEqualTo("succeeded");
            assertThat(ended.path("verified").asBoolean()).isTrue();
            assertThat(ended.path("next").asText()).contains("troupe apply " + run);
            assertThat(call(client, "diff", Map.of("by", "command", "paths", List.of("*.txt"))))
                    .isEqualTo("New and empty: a.txt");
            assertThat(call(client, "report", Map.of())).contains("## Checks", "test -f a.txt");
            assertThat(call(client, "journal", Map.of("kind", "run"))).startsWith("1 - run.started");
            assertThat(call(client, "sql", Map.of("query", "select task, path from file_changes")))
                    .isEqualTo("[\"task\",\"path\"]\n[\"add\",\"a.txt\"]");
        }
    }

    @Test
    void anInvestigationReturnsItsAnswerAndTheCitationsThatAreWrong() {
        project.init().serve().on("q.", say("Seen.")).on("answer", say("See README.md:1 and README.md:9."));
        try (McpSyncClient client = connect()) {
            JsonNode run =
                    Json.parse(call(client, "investigate", Map.of("questions", List.of("-Why?", "How?"), "wait", 45)));
            assertThat(run.path("summary").asText()).startsWith("See README.md:1");
            assertThat(run.path("invalid_citations").findValuesAsText("line")).containsExactly("9");
        }
    }

    @Test
    void aRunOutlivesTheServerWhichExitsWithItsInputAndAnotherCancelsIt() throws Exception {
        project.init().serve().on("planner", hang());
        Process server = project.start("mcp");
        server.getOutputStream().write((HELLO + request("run", "{\"goal\":\"--help\",\"wait\":45}")).getBytes(UTF_8));
        server.getOutputStream().close();
        assertThat(project.finish(server).expect(0).out().lines().map(Json::parse))
                .hasSize(2);
        try {
            Project.await("the planner", () -> !project.model.requests().isEmpty());
            assertThat(piped("status", "{}").text()).contains("\"status\":\"running\"", "\"goal\":\"--help\"");
        } finally {
            assertThat(piped("cancel", "{\"run\":\"latest\"}").error()).isFalse();
        }
        Project.await(
                "the end",
                () -> project.troupe("status", "--json").text("status").equals("cancelled"));
    }

    @Test
    void aMistakeIsAToolErrorWithItsCure() {
        project.init();
        assertThat(List.of(
                        piped("run", "{}"),
                        piped("run", "{\"goal\":\"Go.\",\"wait\":\"soon\"}"),
                        piped("run", "{\"plan\":{\"tasks\":[{\"id\":\"a\",\"promt\":\"Go.\"}]}}"),
                        piped("status", "{\"runs\":\"a\"}"),
                        piped("cancel", "null"),
                        piped("sql", "{\"query\":\"delete from tasks\"}")))
                .allMatch(Answer::error)
                .extracting(Answer::text)
                .satisfiesExactly(
                        text -> assertThat(text).contains("either 'goal' or 'plan'"),
                        text -> assertThat(text).startsWith("run.wait"),
                        text -> assertThat(text).startsWith("plan, line").contains("Did you mean 'prompt'?"),
                        text -> assertThat(text).contains("Did you mean 'run'?"),
                        text -> assertThat(text).contains("\"run\" is missing"),
                        text -> assertThat(text).isNotBlank());
        assertThat(project.troupe("runs", "--json").json()).isEmpty();
    }

    @Test
    void aRequestBeforeTheHandshakeIsAnsweredAtOnceAndTheClientCanFallBack() {
        project.init();
        String input = "{\"jsonrpc\":\"2.0\",\"id\":\"a\",\"method\":\"tools/list\"}\n" + HELLO
                + request("sql", "{\"query\":\"select 41 + 1 as n\"}");
        assertThat(project.typing(input, false, "mcp").expect(0).out().lines())
                .hasSize(3)
                .satisfies(lines -> assertThat(lines.get(0)).contains("\"id\":\"a\"", "-32022", "2025-11-25"))
                .last()
                .asString()
                .contains("[42]");
    }

    @Test
    void aLineThatIsNoMessageIsRefusedAndTheSessionGoesOn() {
        project.init();
        String input = "hello\n[]\n" + HELLO + request("sql", "{\"query\":\"select 41 + 1 as n\"}");
        assertThat(project.typing(input, false, "mcp").expect(0).out().lines())
                .hasSize(4)
                .satisfies(lines -> assertThat(lines.get(0)).contains("-32700", "\"id\":null"))
                .last()
                .asString()
                .contains("[42]");
    }

    @Test
    void tasksAndEventsComeInPages() {
        String tasks = IntStream.range(0, JournalPage.MAX_EVENTS)
                .mapToObj(i -> "{id: t" + i + ", needs: first, run: 'true'}")
                .collect(joining(", "));
        project.init()
                .runPlan("tasks: [{id: first, run: 'false'}, " + tasks + "]")
                .expect(1);
        int events = project.journal().size();

        JsonNode first = Json.parse(piped("status", "{}").text());
        assertThat(first.path("tasks")).hasSize(StatusPage.MAX_TASKS);
        assertThat(first.path("task_counts")).isEqualTo(Json.parse("{\"failed\":1,\"skipped\":100}"));
        assertThat(first.path("next_offset").asInt()).isEqualTo(StatusPage.MAX_TASKS);
        assertThat(Json.parse(piped("status", "{\"offset\":81}").text()).has("next_offset"))
                .isFalse();

        assertThat(piped("journal", "{}").text())
                .hasLineCount(JournalPage.MAX_EVENTS + 1)
                .endsWith("since 100.]");
        assertThat(piped("journal", "{\"since\":" + (events - 1) + "}").text())
                .startsWith(events + " - run.ended")
                .endsWith("has stopped.]");
    }

    @Test
    void rowsAreBoundedInNumberAndSize() {
        project.init();
        String rows =
                "{\"query\":\"with recursive n(i) as (select 1 union all select i + 1 from n limit %d) select %s from n\"}";
        assertThat(piped("sql", rows.formatted(RowsPage.MAX_ROWS, "i")).text()).endsWith("[200]");
        assertThat(piped("sql", rows.formatted(RowsPage.MAX_ROWS + 1, "i")).text())
                .contains("[200]\n[Cut after 200 rows.");
        assertThat(piped("sql", rows.formatted(2, "hex(zeroblob(20000))")).text())
                .hasSizeLessThan(RowsPage.MAX_CHARACTERS + 200)
                .contains("This row was cut", "Cut after 1 row.");
    }
}
