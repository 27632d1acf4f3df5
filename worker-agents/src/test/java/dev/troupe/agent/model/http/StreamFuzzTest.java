package dev.troupe.agent.model.http;

import static dev.troupe.agent.model.FakeRequest.encode;
import static dev.troupe.agent.model.Replies.after;
import static dev.troupe.agent.model.Replies.json;
import static dev.troupe.agent.model.Replies.request;
import static dev.troupe.agent.model.Replies.stream;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.model.BadReply;
import dev.troupe.agent.model.FakeReply;
import dev.troupe.agent.model.FakeRequest;
import dev.troupe.agent.model.FakeStream;
import dev.troupe.agent.model.Replies;
import dev.troupe.state.model.Reply;
import dev.troupe.support.io.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class StreamFuzzTest {
    private static final FakeReply SCRIPT = FakeReply.together(
            FakeReply.say("Voilà 😀"), FakeReply.call("read", "path", "é\n"), FakeReply.call("grep", "n", 2));
    private static final List<String> ODD_VALUES = List.of(
            "null", "-1", "1e999", "99999999999999999999", "''", "'x'", "[]", "[null]", "{}", "{'length':-5}", "true");

    @Test
    void eventsAreTheSameUnderAnyChunkingAndLineEnds() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            String end = List.of("\n", "\r\n", "\r").get(round % 3);
            String body =
                    "\uFEFFevent: a\n: note\nid: 1\ndata:é\ndata:  😀\n\n\ndata:\n\nevent: error\ndata: x\n\ndata: last"
                            .replace("\n", end);
            List<String> seen = new ArrayList<>();
            SseParser stream = new SseParser((name, data) -> seen.add(name + "=" + data));
            chunks(body.getBytes(UTF_8), random, 5).forEach(stream::feed);
            stream.end();
            assertThat(seen).containsExactly("a=é\n 😀", "error=x", "=last");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"anthropic/m", "openai/m", "compatible/m"})
    void aReplyIsTheSameUnderAnyChunkingAndWithoutBlankLines(String model) {
        String body = String.join("", sample(model));
        Reply whole = Replies.read(request(model), body);
        Random random = new Random(2);
        for (int round = 0; round < 100; round++) {
            String sent = round % 2 == 0 ? "\uFEFF\n" + body : body.replace("\n\n", "\n");
            assertThat(read(model, sent.getBytes(UTF_8), random)).contains(whole);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"anthropic/m", "openai/m", "compatible/m"})
    void aStreamCutAtAnyByteFailsUnlessTheServerHadFinished(String model) {
        String text = String.join("", sample(model));
        byte[] body = text.getBytes(UTF_8);
        Reply whole = Replies.read(request(model), text);
        Random random = new Random(3);
        // In Chat Completions only usage and [DONE] follow the finish reason.
        int finished = model.startsWith("compatible") ? text.indexOf("finish_reason") : body.length - 2;
        for (int length = 0; length < body.length; length++) {
            Optional<Reply> reply = read(model, Arrays.copyOf(body, length), random);
            if (reply.isPresent()) {
                assertThat(length).isGreaterThanOrEqualTo(finished);
                assertThat(reply.get().calls()).isEqualTo(whole.calls());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"anthropic/m", "openai/m", "compatible/m"})
    void damagedBytesGiveAFailureOrAReplyThatCanGoBack(String model) {
        Random random = new Random(4);
        byte[] sample = String.join("", sample(model)).getBytes(UTF_8);
        for (int round = 0; round < 600; round++) {
            byte[] body = sample.clone();
            for (int hits = 1 << random.nextInt(round % 10 + 1); hits > 0; hits--) {
                body[random.nextInt(body.length)] = (byte) random.nextInt();
            }
            read(model, body, random).ifPresent(reply -> encode(after(model, reply, false)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"anthropic/m", "openai/m", "compatible/m"})
    void fieldsOfTheWrongTypeGiveAFailureOrAReplyThatCanGoBack(String model) {
        Random random = new Random(5);
        List<JsonNode> sample = String.join("", sample(model))
                .lines()
                .filter(line -> line.startsWith("data: {"))
                .map(line -> Json.parse(line.substring(6)))
                .toList();
        for (int round = 0; round < 800; round++) {
            StringBuilder body = new StringBuilder();
            for (JsonNode event : sample) {
                JsonNode changed = event.deepCopy();
                damage(changed, random);
                body.append(("data: " + changed + "\n\n").repeat(random.nextInt(30) == 0 ? random.nextInt(3) : 1));
            }
            read(model, body.toString().getBytes(UTF_8), random).ifPresent(reply -> {
                assertThat(reply.usage().inputTokens())
                        .isGreaterThanOrEqualTo(reply.usage().cachedTokens());
                assertThat(reply.calls()).allMatch(call -> call.arguments().isObject());
                encode(after(model, reply, random.nextBoolean()));
            });
        }
    }

    @Test
    void oneEventIsBounded() {
        SseParser stream = new SseParser((name, data) -> {});
        stream.feed(new byte[SseParser.MAX_EVENT_BYTES]);
        assertThatThrownBy(() -> stream.feed(new byte[1])).hasMessageContaining("16 MB");
    }

    @Test
    void aWholeReplyIsBounded() {
        ReplyReader reader = Replies.reader(request("compatible/m"));
        byte[] comment = (":".repeat((1 << 16) - 2) + "\n\n").getBytes(UTF_8);
        for (int sent = 0; sent < ReplyReader.MAX_REPLY_BYTES; sent += comment.length) {
            reader.feed(comment);
        }
        assertThatThrownBy(() -> reader.feed(new byte[1])).hasMessageContaining("64 MB");
    }

    private static void damage(JsonNode node, Random random) {
        if (node instanceof ObjectNode object) {
            for (Map.Entry<String, JsonNode> field : object.properties()) {
                if (random.nextInt(40) == 0) {
                    field.setValue(json(ODD_VALUES.get(random.nextInt(ODD_VALUES.size()))));
                }
            }
        }
        node.forEach(child -> damage(child, random));
    }

    private static List<String> sample(String model) {
        FakeRequest seen = FakeRequest.of(request(model));
        return FakeStream.events(seen, SCRIPT.resolve(seen));
    }

    /** Anything thrown but a BadReply fails the test. */
    private static Optional<Reply> read(String model, byte[] body, Random random) {
        ReplyReader reader = Replies.reader(request(model));
        try {
            chunks(body, random, 1 << random.nextInt(10)).forEach(reader::feed);
            return Optional.of(reader.finish());
        } catch (BadReply e) {
            return Optional.empty();
        }
    }

    private static List<byte[]> chunks(byte[] body, Random random, int max) {
        List<byte[]> chunks = new ArrayList<>();
        int start = 0;
        while (start < body.length) {
            int end = Math.min(body.length, start + random.nextInt(max + 1));
            chunks.add(Arrays.copyOfRange(body, start, end));
            start = end;
        }
        return chunks;
    }
}
