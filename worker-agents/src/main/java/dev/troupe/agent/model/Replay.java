package dev.troupe.agent.model;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.ToolCall;
import dev.troupe.support.io.Json;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Puts a reply's text and calls back into its stored blocks.
 *
 * <p>A stored block is the provider's own, without the parts that the reply already holds. A text block has its
 * {@code length} in place of its characters. A call has no id, name or arguments, unless the model's spelling of the
 * arguments cannot be rebuilt. That spelling matters because a server's cache matches the prompt byte for byte.
 */
public final class Replay {
    public static final String LENGTH = "length";

    private static final String SPACED = "spaced";
    private static final String ARGUMENTS = "arguments";

    /** Writes a space after each comma and colon, as Python's json module and many open models do. */
    private static final ObjectWriter SPACED_WRITER =
            Json.MAPPER.writer(new DefaultPrettyPrinter(Separators.createDefaultInstance()
                            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                            .withObjectEntrySpacing(Separators.Spacing.AFTER)
                            .withArrayValueSpacing(Separators.Spacing.AFTER)
                            .withObjectEmptySeparator("")
                            .withArrayEmptySeparator(""))
                    .withObjectIndenter(null)
                    .withArrayIndenter(null));

    private final Reply reply;
    private int textAt;
    private int callAt;

    public Replay(Reply reply) {
        this.reply = reply;
    }

    /** Notes in {@code stored} what it takes to spell the call's arguments as the model did. */
    public static void keepSpelling(ObjectNode stored, ToolCall call, String spelling) {
        stored.remove(List.of(ARGUMENTS, SPACED));
        if (call.malformed() != null || spelling.isBlank() || spelling.equals(spell(call, false))) {
            return;
        }
        if (spelling.equals(spell(call, true))) {
            stored.put(SPACED, true);
        } else {
            stored.put(ARGUMENTS, spelling);
        }
    }

    /** Takes the note of {@link #keepSpelling} out of {@code block}, and returns the arguments as text. */
    public static String takeSpelling(ObjectNode block, ToolCall call) {
        JsonNode spelling = block.remove(ARGUMENTS);
        boolean spaced = block.remove(SPACED) != null;
        // The stored spelling is out of date if the arguments have been shortened or redacted.
        if (spelling != null && LenientJson.parse(spelling.asText()).equals(call.arguments())) {
            return spelling.asText();
        }
        return spell(call, spaced);
    }

    /** Returns a copy of the stored blocks whose lengths fit the text as {@code change} rewrites it. */
    public static JsonNode resized(JsonNode stored, String text, UnaryOperator<String> change) {
        JsonNode blocks = stored.deepCopy();
        if (!blocks.isArray()) {
            return blocks;
        }
        int total = change.apply(text).length();
        int oldEnd = 0;
        int newStart = 0;
        for (JsonNode block : blocks.findParents(LENGTH)) {
            oldEnd = Math.min(text.length(), oldEnd + block.path(LENGTH).asInt());
            int newEnd = Math.min(total, change.apply(text.substring(0, oldEnd)).length());
            int length = Math.max(0, newEnd - newStart);
            ((ObjectNode) block).put(LENGTH, length);
            newStart += length;
        }
        return blocks;
    }

    private static String spell(ToolCall call, boolean spaced) {
        try {
            return (spaced ? SPACED_WRITER : Json.MAPPER.writer()).writeValueAsString(call.arguments());
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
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
