package dev.troupe.agent.model.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.agent.model.FakeReply;
import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.model.ModelOutcome.Answered;
import dev.troupe.agent.model.ModelOutcome.Failed;
import dev.troupe.agent.model.ModelOutcome.Fault;
import dev.troupe.agent.model.Replies;
import dev.troupe.config.document.Documents;
import dev.troupe.config.models.Models;
import dev.troupe.support.io.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class KeyCommandTest {
    private static final String MODEL = "compatible/m";
    private static final String COUNTING = "echo >>runs; echo made-up-token-$(($(wc -l <runs)))";

    @TempDir
    Path home;

    private final FakeModelServer server = new FakeModelServer();
    private final List<String> secrets = new CopyOnWriteArrayList<>();
    private HttpModelClient client;

    @AfterEach
    void close() {
        client.close();
        server.close();
    }

    @Test
    void manyCallsThatAreRefusedOneKeyShareOneRenewal() {
        server.on(
                "worker",
                request -> request.header("Authorization").equals("Bearer made-up-token-1")
                        ? FakeReply.error(401, "authentication_error", "Expired.")
                        : FakeReply.say("Done."));
        connect(COUNTING);
        List<CompletableFuture<ModelOutcome>> calls =
                Stream.generate(this::send).limit(20).toList();
        assertThat(calls).allMatch(call -> call.join() instanceof Answered);
        assertThat(secrets).containsExactly("made-up-token-1", "made-up-token-2");
        assertThat(home.resolve("runs")).exists();
    }

    @Test
    void aSecondRefusalNeedsAPersonAndShowsNoKey() {
        server.on("worker", request -> FakeReply.error(401, "authentication_error", request.header("Authorization")));
        connect(COUNTING);
        Failed failed = (Failed) send().join();
        assertThat(failed.fault()).isEqualTo(Fault.ACCOUNT);
        assertThat(failed.message()).contains("key-command").doesNotContain("made-up-token");
        assertThat(server.requests()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            echo made-up-token; echo made-up-token >&2; exit 4 | exited with 4
            true                                               | one line
            echo made-up-token; echo more                      | one line
            """)
    void aCommandThatGivesNoKeyIsNamedAndNothingIsSent(String command, String cause) {
        connect(command);
        Failed failed = (Failed) send().join();
        assertThat(failed.fault()).isEqualTo(Fault.ACCOUNT);
        assertThat(failed.message()).contains("key-command", cause).doesNotContain("made-up-token");
        assertThat(server.requests()).isEmpty();
    }

    private void connect(String command) {
        String config = Json.object()
                .set("compatible/*", Json.object().put("key-command", command))
                .toString();
        Map<String, String> environment = Map.of("HOME", home.toString(), "PATH", "/usr/bin:/bin");
        Models models = new Models(
                environment,
                MODEL,
                server.baseUrl("compatible"),
                Replies.CATALOGUE.with(Documents.parse(config.getBytes(UTF_8), "config")));
        KeyCommands commands = new KeyCommands(models, environment);
        commands.onKey(secrets::add);
        client = new HttpModelClient(models, environment, commands);
    }

    private CompletableFuture<ModelOutcome> send() {
        return client.send(Replies.request(MODEL), Replies.DEAF);
    }
}
