package dev.troupe.agent.model;

import static dev.troupe.agent.model.FakeRequest.encode;
import static dev.troupe.agent.model.Replies.after;
import static dev.troupe.agent.model.Replies.request;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.agent.model.http.Protocol;
import dev.troupe.config.models.Endpoint;
import dev.troupe.config.models.Models;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.Reply.Stop;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.model.Usage;
import dev.troupe.support.io.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestEncodingTest {
    private static final List<String> MODELS =
            List.of("anthropic/m", "openai/m", "compatible/m", "gemini/m", "deepseek/m", "compatible/devstral");
    private static final List<String> TEXTS = List.of("", " \n", "plain", "é😀\"\\\0", "half \ud83d", "\ude00 half");
    private static final List<String> ARGUMENTS =
            List.of("", "{}", "{\"a\": [1, 2]}", "{ \"a\":1.10}", "{\"\\ud83d\":\"\\ude00\"}", "{\"a", "7");

    @Test
    void anyHistoryIsValidAndEachRequestExtendsTheOneBefore() {
        for (int seed = 0; seed < 120; seed++) {
            Random random = new Random(seed);
            String model = MODELS.get(seed % MODELS.size());
            List<Turn> turns = new ArrayList<>(List.of(new Turn.User(pick(random, TEXTS))));
            String before = "";
            for (int step = 0; step < 5; step++) {
                ModelRequest request = request(model, turns);
                FakeRequest seen = FakeRequest.of(request);
                assertThat(seen.prefixes)
                        .as("seed %d", seed)
                        .extracting(FakeRequest.Prefix::digest)
                        .contains(before);
                before = seen.whole().digest();
                addStep(random, request, turns);
            }
            for (String other : MODELS) {
                List<Turn> rewritten = turns.stream()
                        .map(turn ->
                                turn instanceof Turn.Assistant said ? new Turn.Assistant(said.reply(), true) : turn)
                        .toList();
                FakeRequest.of(new ModelRequest("worker", other, pick(random, TEXTS), List.of(), rewritten, 1));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"anthropic/m", "openai/m", "compatible/m"})
    void aStoredReplyHoldsItsContentOnceAndEncodesTheSameWhenReadBack(String model) throws IOException {
        Reply reply = FakeRequest.answer(
                request(model),
                FakeReply.together(
                        FakeReply.say("needle"),
                        FakeReply.call("read", "path", "needle"),
                        FakeReply.rawCall("read", "{\"needle\": [1, 2]}")));
        assertThat(reply.replay().toString()).doesNotContain("needle");
        Reply stored = Json.MAPPER.readValue(Json.MAPPER.writeValueAsString(reply), Reply.class);
        assertThat(encode(after(model, stored, false)))
                .hasToString(encode(after(model, reply, false)).toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"a\":[1,2]}", "{\"a\": [1, 2]}", "{\n\"a\":1.10}"})
    void argumentsKeepTheirSpelling(String arguments) {
        for (String model : List.of("openai/m", "compatible/m")) {
            Reply reply = FakeRequest.answer(request(model), FakeReply.rawCall("read", arguments));
            assertThat(encode(after(model, reply, false)).findValuesAsText("arguments"))
                    .containsExactly(arguments);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"anthropic/m", "openai/m", "compatible/m"})
    void aReplyThatWasShortenedSinceGoesBackShortened(String model) {
        Reply was = FakeRequest.answer(
                request(model),
                FakeReply.together(FakeReply.say("needle"), FakeReply.rawCall("read", "{ \"needle\":1}")));
        ToolCall call = new ToolCall(was.calls().get(0).id(), "read", Json.object(), null);
        Reply now = new Reply(model, "short", List.of(call), was.stop(), was.usage(), was.replay());
        assertThat(FakeRequest.of(after(model, now, true)).text())
                .contains("short")
                .doesNotContain("needle");
    }

    @Test
    void idsAndNamesPastTheirLimitsAreReplaced() {
        List<ToolCall> calls = List.of(
                new ToolCall("i".repeat(40), "n".repeat(64), Json.object(), null),
                new ToolCall("j".repeat(41), "o".repeat(65), Json.object(), null),
                new ToolCall("functions.read:0", "", Json.object(), null));
        Reply foreign = new Reply("ollama/other", "", calls, Stop.COMPLETE, Usage.NONE, null);
        assertThat(FakeRequest.of(after("anthropic/m", foreign, false)).text())
                .contains("i".repeat(40), "n".repeat(64))
                .doesNotContain("jj", "ooo");
        assertThat(encode(after("compatible/mistral-small", foreign, false)).findValuesAsText("id"))
                .allMatch(id -> id.matches("[a-z0-9]{9}"));
    }

    @Test
    void theFakeRefusesThinkingFromAnotherPrefix() {
        Reply reply =
                FakeRequest.answer(request("anthropic/m", new Turn.User("Something else.")), FakeReply.call("read"));
        assertThatThrownBy(() -> FakeRequest.validate("anthropic", encode(after("anthropic/m", reply, false))))
                .hasMessageContaining("bound");
    }

    @Test
    void openAisCacheFieldsGoOnlyWhereTheyAreKnownToWork() {
        assertThat(official("openai/gpt-6.2-sol")).contains("prompt_cache_key", "prompt_cache_breakpoint");
        assertThat(official("openai/gpt-5.5")).contains("prompt_cache_key").doesNotContain("prompt_cache_breakpoint");
        assertThat(encode(request("openai/gpt-6.2-sol")).toString()).doesNotContain("prompt_cache");
    }

    @Test
    void onlyClaudeGetsCacheMarkersThroughOpenRouter() {
        assertThat(encode(request("openrouter/anthropic/claude")).findValues("cache_control"))
                .hasSize(2);
        assertThat(encode(request("openrouter/qwen/qwen")).findValues("cache_control"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "anthropic/m, max_tokens",
        "openai/m, max_output_tokens",
        "compatible/gpt-5.5, max_completion_tokens",
        "compatible/gpt-oss, max_tokens"
    })
    void theCapHasTheNameThatTheServerReads(String model, String field) {
        assertThat(encode(request(model)).path(field).asInt()).isEqualTo(Replies.CAP);
    }

    private static String official(String model) {
        Endpoint endpoint =
                new Models(Map.of("OPENAI_API_KEY", "none"), model, null, Replies.CATALOGUE).endpoint(model);
        return new String(Protocol.encode(request(model), endpoint, null), UTF_8);
    }

    private static void addStep(Random random, ModelRequest request, List<Turn> turns) {
        List<FakeReply> parts = new ArrayList<>(List.of(FakeReply.say(pick(random, TEXTS))));
        for (int calls = random.nextInt(3); calls > 0; calls--) {
            parts.add(FakeReply.rawCall(random.nextBoolean() ? "read" : "no such tool", pick(random, ARGUMENTS)));
        }
        FakeReply script = FakeReply.together(parts.toArray(FakeReply[]::new));
        Reply reply = FakeRequest.answer(request, random.nextInt(4) == 0 ? script.cut() : script);
        turns.add(new Turn.Assistant(reply, random.nextInt(5) == 0));
        reply.calls().forEach(call -> turns.add(new Turn.Result(call.id(), pick(random, TEXTS), random.nextBoolean())));
        for (int users = random.nextInt(3) + (reply.calls().isEmpty() ? 1 : 0); users > 0; users--) {
            turns.add(new Turn.User(pick(random, TEXTS)));
        }
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
