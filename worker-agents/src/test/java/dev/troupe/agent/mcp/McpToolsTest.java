package dev.troupe.agent.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.runtime.ExternalTools;
import dev.troupe.agent.runtime.ExternalTools.Outcome;
import dev.troupe.config.settings.McpServerConfig;
import dev.troupe.config.settings.Secrets;
import dev.troupe.support.io.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The tests share one server, since each must leave it fit for the next call. */
@Timeout(120)
class McpToolsTest {
    private static final long PLENTY_MILLIS = 100_000;

    @TempDir
    static Path home;

    private static ExternalTools tools;

    @BeforeAll
    static void startServer() throws IOException {
        Files.createDirectories(home.resolve(".config/troupe"));
        Map<String, String> own = Map.of("WIKI_TOKEN", "${HELD_TOKEN}", "WIKI_USER", "ada-${SHORT_PASSWORD}");
        List<String> warnings = new ArrayList<>();
        tools = start(
                new CompletableFuture<>(),
                warnings,
                new McpServerConfig("wiki", FakeMcpServer.commandLine(), own, PLENTY_MILLIS, PLENTY_MILLIS));
        assertThat(warnings).isEmpty();
    }

    @AfterAll
    static void closingEndsTheServer() throws InterruptedException {
        ProcessHandle server = server();
        tools.close();
        assertThat(server.isAlive()).isFalse();
    }

    private static ExternalTools start(
            CompletableFuture<Void> stopping, List<String> warnings, McpServerConfig... servers) {
        Map<String, String> environment = Map.of(
                "PATH", System.getenv("PATH"),
                "HOME", home.toString(),
                "OPENAI_API_KEY", "sk-not-for-servers",
                "HELD_TOKEN", "a-token-of-some-length",
                "SHORT_PASSWORD", "$1");
        return McpTools.start(
                List.of(servers),
                new McpTools.Surroundings(
                        environment, new Secrets(environment, List.of()), home.resolve("checkout"), 64_000),
                stopping,
                warnings::add);
    }

    private static McpServerConfig program(String name, long startMillis, String... commandLine) {
        return new McpServerConfig(name, List.of(commandLine), Map.of(), startMillis, PLENTY_MILLIS);
    }

    private static Outcome call(String tool) throws InterruptedException {
        return tools.call("wiki__" + tool, Json.object(), PLENTY_MILLIS);
    }

    private static ProcessHandle server() throws InterruptedException {
        Outcome outcome = call("pid");
        assertThat(outcome.text()).startsWith("pid ");
        return ProcessHandle.of(Long.parseLong(outcome.text().substring(4))).orElseThrow();
    }

    @Test
    void theToolsOfEveryPageAreOfferedInOrderAndOnlyAMarkedOneIsReadOnly() {
        assertThat(tools.offered())
                .extracting(tool -> tool.spec().name().replace("wiki__", "") + (tool.readOnly() ? " (reads)" : ""))
                .containsExactly("die", "environment", "flood", "pid (reads)", "refuse", "stall", "wiki_echo");
    }

    @Test
    void aRenamedToolAndArgumentReachTheServerUnderTheirOwnNames() throws InterruptedException {
        assertThat(tools.call("wiki__wiki_echo", Json.object().put("_term", "größe\n"), PLENTY_MILLIS))
                .isEqualTo(new Outcome("{\"$term\":\"größe\\n\"}", false));
    }

    @Test
    void aServerGetsItsOwnSecretsAndNoOthersAndDoesNotStartInTheCheckout() throws Exception {
        assertThat(call("environment").text())
                .contains("WIKI_TOKEN=[redacted]", "WIKI_USER=ada-$1", "TROUPE_REPOSITORY=" + home.resolve("checkout"))
                .endsWith(" in " + home.toRealPath().resolve(".config/troupe"))
                .doesNotContain("OPENAI_API_KEY", "HELD_TOKEN");
    }

    @Test
    void argumentsTakeVariablesWithDefaultsAndTheirSecretsAreRedacted() {
        List<String> warnings = new ArrayList<>();
        McpServerConfig echo = new McpServerConfig(
                "echo",
                List.of("sh", "-c", "echo $* $A >&2", "sh", "${env:HELD_TOKEN}", "${UNSET:-plain}", "${B}"),
                Map.of("A", "${SHORT_PASSWORD:-unused}", "B", "own"),
                PLENTY_MILLIS,
                PLENTY_MILLIS);
        start(new CompletableFuture<>(), warnings, echo).close();
        assertThat(warnings).singleElement().asString().contains("[redacted] plain own $1");
    }

    @Test
    void anErrorFromTheServerLeavesItRunning() throws InterruptedException {
        ProcessHandle before = server();
        assertThat(call("refuse"))
                .isEqualTo(new Outcome("The server 'wiki' answered with an error: No such page.", true));
        assertThat(server()).isEqualTo(before);
    }

    @Test
    void aServerThatDiesCostsOneCallWhichQuotesItWithoutControlCharacters() throws InterruptedException {
        ProcessHandle before = server();
        Outcome outcome = call("die");
        assertThat(outcome.error()).isTrue();
        assertThat(outcome.text()).contains("exited with 7", "Out of cheese.)", "may or may not have taken effect");
        assertThat(server()).isNotEqualTo(before);
    }

    @Test
    void aServerThatDiesBetweenCallsCostsNone() throws InterruptedException {
        ProcessHandle before = server();
        before.destroyForcibly();
        before.onExit().join();
        assertThat(server()).isNotEqualTo(before);
    }

    @Test
    void aServerThatHangsIsKilledAndCostsOneCall() throws InterruptedException {
        ProcessHandle before = server();
        assertThat(tools.call("wiki__stall", Json.object(), 500).text()).contains("did not answer within");
        assertThat(before.isAlive()).isFalse();
        assertThat(server()).isNotEqualTo(before);
    }

    @Test
    void anAnswerOverTheLimitFailsItsCallAtOnce() throws InterruptedException {
        assertThat(call("flood").text()).contains("more than 16 MB");
    }

    @Test
    void eachServerThatCannotStartIsOneWarning() {
        List<String> warnings = new ArrayList<>();
        try (ExternalTools none = start(
                new CompletableFuture<>(),
                warnings,
                program("missing", PLENTY_MILLIS, "no-such-mcp-server"),
                program("silent", 200, "sh", "-c", "cat >/dev/null"),
                new McpServerConfig("keyless", List.of("true"), Map.of("A", "${UNSET}"), 1000, 1000))) {
            assertThat(none.offered()).isEmpty();
        }
        assertThat(warnings).hasSize(3).allMatch(warning -> warning.endsWith("config.yaml"));
        assertThat(warnings.get(0)).contains("'missing' exited with 127", "no-such-mcp-server: not found");
        assertThat(warnings.get(1)).contains("'silent' did not answer within");
        assertThat(warnings.get(2)).contains("'keyless' needs the variable UNSET");
    }

    @Test
    void aStopCutsTheWaitForServersShort() {
        List<String> warnings = new ArrayList<>();
        try (ExternalTools none = start(
                CompletableFuture.completedFuture(null),
                warnings,
                program("silent", 10 * PLENTY_MILLIS, "sh", "-c", "cat >/dev/null"))) {
            assertThat(none.offered()).isEmpty();
        }
        assertThat(warnings).isEmpty();
    }
}
