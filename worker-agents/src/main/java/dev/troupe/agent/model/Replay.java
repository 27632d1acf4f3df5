package dev.troupe.agent.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.ToolCall;
import java.util.List;

/**
 * Puts a reply's text and calls back into its stored blocks.
 *
 * <p>A stored block is the provider's own, less what the reply already holds. A text has its {@code length} in place
 * of its characters. A call has no id, name or arguments, unless the spelling of the arguments cannot be rebuilt.
 */
public final class Replay {
    public static final String LENGTH = "length";

    private static final String SPACED = "spaced";
    private static final String ARGUMENTS = "arguments";

    private final Reply reply;
    private int textAt;
    private int callAt;

    public Replay(Reply reply) {
        this.reply = reply;
    }

    /** Notes in {@code stored} what it takes to spell the call's arguments as the model did. */
    public static void keepSpelling(ObjectNode stored, ToolCall call, String spelling) {
        stored.remove(List.of(ARGUMENTS, SPACED));
        if (call.malformed() != null
                || spelling.isBlank()
                || spelling.equals(JsonWriter.text(call.arguments(), false))) {
            return;
        }
        // The spelling of Python's json module, which many open models use.
        if (spelling.equals(JsonWriter.text(call.arguments(), true))) {
            stored.put(SPACED, true);
        } else {
            stored.put(ARGUMENTS, spelling);
        }
    }

    /** Takes the note of {@link #keepSpelling} out of {@code block}, and returns the arguments as text. */
    public static String takeSpelling(ObjectNode block, ToolCall call) {
        JsonNode spelling = block.remove(ARGUMENTS);
        boolean spaced = block.remove(SPACED) != null;
        // The call has the last word, since its arguments may have been shortened or redacted since.
        if (spelling != null && LenientJson.parse(spelling.asText()).equals(call.arguments())) {
            return spelling.asText();
        }
        return JsonWriter.text(call.arguments(), spaced);
    }

    /** The stored blocks, or none if they do not account for exactly this text and these calls. */
    public JsonNode blocks(String callType) {
        JsonNode blocks = reply.replay();
        if (blocks == null || !blocks.isArray()) {
            return MissingNode.getInstance();
        }
        long characters = 0;
        int calls = 0;
        for (JsonNode block : blocks) {
            characters += block.path(LENGTH).asInt();
            for (JsonNode part : block.path("content")) {
                characters += part.path(LENGTH).asInt();
            }
            calls += LenientJson.text(block, "type").equals(callType) ? 1 : 0;
        }
        return characters == reply.text().length() && calls == reply.calls().size()
                ? blocks
                : MissingNode.getInstance();
    }

    public String nextText(JsonNode stored) {
        int start = textAt;
        textAt += stored.path(LENGTH).asInt();
        return reply.text().substring(start, textAt);
    }

    public ToolCall nextCall() {
        return reply.calls().get(callAt++);
    }
}
