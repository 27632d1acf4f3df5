package dev.troupe.agent.model;

import static dev.troupe.agent.model.FakeReply.call;
import static dev.troupe.agent.model.FakeReply.say;
import static dev.troupe.agent.model.FakeReply.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.anthropic.errors.AnthropicInvalidDataException;
import com.anthropic.helpers.MessageAccumulator;
import com.anthropic.models.messages.Message;
import com.anthropic.models.messages.MessageCreateParams;
import com.anthropic.models.messages.RawMessageStreamEvent;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.openai.helpers.ChatCompletionAccumulator;
import com.openai.helpers.ResponseAccumulator;
import com.openai.models.chat.completions.ChatCompletionChunk;
import com.openai.models.chat.completions.ChatCompletionCreateParams;
import com.openai.models.chat.completions.ChatCompletionMessage;
import com.openai.models.responses.ResponseCreateParams;
import com.openai.models.responses.ResponseOutputItem;
import com.openai.models.responses.ResponseStreamEvent;
import dev.troupe.agent.model.http.Protocol;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.config.models.Effort;
import dev.troupe.config.models.Models;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.Reply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Checks the wire against the types of Anthropic's and OpenAI's own SDKs, so that the client and the fake server cannot
 * agree on a mistake. Nothing here opens a connection.
 */
class OfficialSdksTest {
    private static final ObjectMapper ANTHROPIC = com.anthropic.core.ObjectMappers.jsonMapper();
    private static final ObjectMapper OPENAI = com.openai.core.ObjectMappers.jsonMapper();
    private static final String CLAUDE = "anthropic/claude-sonnet-5-6";
    private static final String GPT = "openai/gpt-6.2-sol";
    private static final String CHAT = "compatible/gpt-6.2-sol";
    private static final FakeReply REPLY =
            together(say("Looking."), call("read", "path", "a"), call("read", "path", "b"));

    @Test
    void messagesRequestsFitTheirTypes() throws IOException {
        for (byte[] request : requests(CLAUDE)) {
            MessageCreateParams.Body body = ANTHROPIC.readValue(request, MessageCreateParams.Body.class);
            assertThat(body.validate()._additionalProperties()).containsOnlyKeys("stream");
        }
    }

    @Test
    void responsesRequestsFitTheirTypes() throws IOException {
        for (byte[] request : requests(GPT)) {
            ResponseCreateParams.Body body = OPENAI.readValue(request, ResponseCreateParams.Body.class);
            assertThat(body.validate()._additionalProperties()).containsOnlyKeys("stream");
        }
    }

    @Test
    void chatRequestsFitTheirTypes() throws IOException {
        for (byte[] request : requests(CHAT)) {
            ChatCompletionCreateParams.Body body = OPENAI.readValue(request, ChatCompletionCreateParams.Body.class);
            assertThat(body.validate()._additionalProperties()).containsOnlyKeys("stream");
        }
    }

    @Test
    void theTypesRefuseAMistakeDeepInARequest() throws IOException {
        String wrong = FakeRequest.encode(Replies.request(CLAUDE)).toString().replace("ephemeral", "lasting");
        assertThatThrownBy(ANTHROPIC.readValue(wrong, MessageCreateParams.Body.class)::validate)
                .isInstanceOf(AnthropicInvalidDataException.class);
    }

    @Test
    void theFakeMessagesStreamAccumulates() throws IOException {
        MessageAccumulator accumulator = MessageAccumulator.create();
        for (String event : events(CLAUDE)) {
            accumulator.accumulate(
                    ANTHROPIC.readValue(event, RawMessageStreamEvent.class).validate());
        }
        Message message = accumulator.message();
        assertThat(message.content().get(1).asText().text()).startsWith("Looking.");
        assertThat(ANTHROPIC.writeValueAsString(
                        message.content().get(3).asToolUse()._input()))
                .isEqualTo("{\"path\":\"b\"}");
    }

    @Test
    void theFakeResponsesStreamAccumulates() throws IOException {
        ResponseAccumulator accumulator = ResponseAccumulator.create();
        for (String event : events(GPT)) {
            accumulator.accumulate(
                    OPENAI.readValue(event, ResponseStreamEvent.class).validate());
        }
        List<ResponseOutputItem> output = accumulator.response().output();
        assertThat(output.get(1).asMessage().content().get(0).asOutputText().text())
                .startsWith("Looking.");
        assertThat(output.get(3).asFunctionCall().arguments()).isEqualTo("{\"path\":\"b\"}");
    }

    @Test
    void theFakeChatStreamAccumulates() throws IOException {
        ChatCompletionAccumulator accumulator = ChatCompletionAccumulator.create();
        for (String event : events(CHAT)) {
            accumulator.accumulate(
                    OPENAI.readValue(event, ChatCompletionChunk.class).validate());
        }
        ChatCompletionMessage message =
                accumulator.chatCompletion().choices().get(0).message();
        assertThat(message.content().orElseThrow()).startsWith("Looking.");
        assertThat(message.toolCalls()
                        .orElseThrow()
                        .get(1)
                        .asFunction()
                        .function()
                        .arguments())
                .isEqualTo("{\"path\":\"b\"}");
    }

    /** An editing agent's first request and later ones, with each effort and cache, and with its reasoning kept or not. */
    private static List<byte[]> requests(String model) {
        Reply reply = FakeRequest.answer(Replies.request(model), REPLY);
        List<Turn> failed = new ArrayList<>(List.of(new Turn.User("Begin."), new Turn.Assistant(reply, false)));
        reply.calls().forEach(call -> failed.add(new Turn.Result(call.id(), "No such file.", true)));
        failed.add(new Turn.User("A note."));
        Models models = new Models(
                Map.of("ANTHROPIC_API_KEY", "made-up", "OPENAI_API_KEY", "made-up"),
                CHAT,
                "http://127.0.0.1:1/v1",
                Replies.CATALOGUE);
        List<ToolSpec> tools = Toolbox.of(Assignment.Duty.EDIT).specs();
        List<byte[]> bodies = new ArrayList<>();
        for (List<Turn> turns : List.of(
                failed.subList(0, 1), failed, Replies.after(model, reply, true).turns())) {
            ModelRequest request = new ModelRequest("worker", model, "You work on code.", tools, turns, Replies.CAP);
            bodies.add(Protocol.encode(request, models.endpoint(model), null));
            for (Effort effort : Effort.values()) {
                bodies.add(Protocol.encode(request.withLongCache(true), models.endpoint(model), effort));
            }
        }
        return bodies;
    }

    /** The SDKs drop pings and the end marker before they parse events. */
    private static List<String> events(String model) {
        FakeRequest request = FakeRequest.of(Replies.request(model));
        return String.join("", FakeStream.events(request, REPLY.resolve(request)))
                .lines()
                .filter(line -> line.startsWith("data: {") && !line.contains("\"ping\""))
                .map(line -> line.substring("data: ".length()))
                .toList();
    }
}
