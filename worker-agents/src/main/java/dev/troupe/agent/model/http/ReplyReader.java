package dev.troupe.agent.model.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.troupe.agent.model.BadReply;
import dev.troupe.agent.model.Decoder;
import dev.troupe.agent.model.LenientJson;
import dev.troupe.agent.model.ModelClient;
import dev.troupe.agent.model.ModelOutcome.Fault;
import dev.troupe.state.model.Reply;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.function.Consumer;

/** Reads the body of a successful response, be it a stream of events or one JSON value. It throws {@link BadReply}. */
public final class ReplyReader {
    /** A token takes up to 300 bytes of stream, so this leaves room for the longest reply that is ever asked for. */
    static final int MAX_REPLY_BYTES = 64 << 20;

    private enum Form {
        UNKNOWN,
        EVENTS,
        JSON
    }

    private final Decoder decoder;
    private final ModelClient.Listener listener;
    private final SseParser events = new SseParser(this::onEvent);
    private final ByteArrayOutputStream json = new ByteArrayOutputStream(0);
    private Form form = Form.UNKNOWN;
    private long size;
    private boolean started;
    private boolean ended;

    public ReplyReader(Decoder decoder, ModelClient.Listener listener) {
        this.decoder = decoder;
        this.listener = listener;
    }

    /** Takes more of the body, and says whether the reply is over. */
    public boolean feed(byte[] bytes) {
        size += bytes.length;
        int max = form == Form.JSON ? SseParser.MAX_EVENT_BYTES : MAX_REPLY_BYTES;
        if (size > max) {
            throw new BadReply(Fault.REJECTED, "sent a reply over the limit of " + (max >> 20) + " MB.");
        }
        byte[] rest = form == Form.UNKNOWN ? sniff(bytes) : bytes;
        if (form == Form.JSON) {
            json.writeBytes(rest);
        } else if (!ended) {
            events.feed(rest);
        }
        return ended;
    }

    public Reply finish() {
        if (form == Form.JSON) {
            JsonNode answer = LenientJson.parse(json.toString(UTF_8));
            begin(answer.isArray() && answer.size() == 1 ? answer.get(0) : answer, decoder::whole);
        } else if (!ended) {
            events.end();
        }
        return decoder.finish();
    }

    /** Takes the body of a response whose status is not a success, since that may report usage too. */
    void readUsageOfError(String body) {
        decoder.readUsage(LenientJson.parse(body).path("usage"));
    }

    /** Servers often give the wrong content type, so the first byte past white space and a byte-order mark decides. */
    private byte[] sniff(byte[] bytes) {
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] == '<') {
                throw new BadReply(
                        Fault.ACCOUNT, "sent a web page in place of a reply. Check --base-url and any proxy.");
            }
            if (bytes[i] > ' ') {
                form = bytes[i] == '{' || bytes[i] == '[' ? Form.JSON : Form.EVENTS;
                return i == 0 ? bytes : Arrays.copyOfRange(bytes, i, bytes.length);
            }
        }
        return new byte[0];
    }

    private void onEvent(String name, String data) {
        if (ended || name.equals("ping")) {
            return;
        }
        if (data.strip().equals("[DONE]")) {
            decoder.done();
            ended = true;
            return;
        }
        JsonNode event = LenientJson.parse(data);
        if (event.isMissingNode() && data.indexOf('\n') >= 0) {
            // Some servers leave out the blank line between events.
            data.lines().filter(line -> !line.isBlank()).forEach(line -> onEvent("", line));
        } else if (name.equals("error")) {
            ended = decoder.error(event.isMissingNode() ? TextNode.valueOf(data) : event);
        } else {
            begin(event, checked -> ended = decoder.event(checked));
        }
    }

    /** An event that cannot be read fails the reply: skipping it could leave a hole in a file's content. */
    private void begin(JsonNode value, Consumer<JsonNode> reader) {
        if (!value.isObject()) {
            throw BadReply.garbled();
        }
        JsonNode error = value.path("error");
        if (!error.isEmpty()
                || !LenientJson.text(value, "error").isEmpty()
                || LenientJson.text(value, "type").equals("error")
                || LenientJson.text(value, "object").equals("error")) {
            ended = decoder.error(value);
            return;
        }
        if (!started) {
            started = true;
            listener.started();
        }
        reader.accept(value);
    }
}
