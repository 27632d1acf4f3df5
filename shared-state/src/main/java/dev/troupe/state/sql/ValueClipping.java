package dev.troupe.state.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.troupe.state.event.Event;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import org.jspecify.annotations.Nullable;

/** Keeps the projection small, and each stored value within what a query may read. The journal has the rest. */
final class ValueClipping {
    /** The limit on a goal, a reason, a report, a note or a memory. */
    static final int PROSE_CHARACTERS = 32_000;
    /** The limit on one string in an event's data. */
    static final int STRING_CHARACTERS = 1000;
    /** The limit on all of one event's data. */
    private static final int DATA_CHARACTERS = 48_000;

    private static final long FIELDS_PER_ITEM = 16;

    private ValueClipping() {}

    static @Nullable String prose(@Nullable String text) {
        return text == null ? null : Text.clipMiddle(text, PROSE_CHARACTERS);
    }

    /** Returns the event as JSON. If that is too large, its lists are shortened and it is marked as clipped. */
    static String data(Event event) {
        ObjectNode data = Json.MAPPER.valueToTree(event);
        // Leave out the provider's form of a reply and the system prompt, because both repeat text that is stored
        // elsewhere.
        if (data.get("reply") instanceof ObjectNode reply) {
            reply.remove("replay");
        }
        if (data.get("assignment") instanceof ObjectNode assignment) {
            assignment.remove("system");
        }
        for (int items = 1024; ; items /= 4) {
            ObjectNode kept = (ObjectNode) clipped(data, items);
            String text = (hasMoreItems(data, items) ? kept.put("clipped", true) : kept).toString();
            if (text.length() <= DATA_CHARACTERS) {
                return text;
            }
        }
    }

    private static boolean hasMoreItems(JsonNode node, int items) {
        return node.size() > (node.isArray() ? items : items * FIELDS_PER_ITEM)
                || node.valueStream().anyMatch(value -> hasMoreItems(value, items));
    }

    private static JsonNode clipped(JsonNode node, int items) {
        if (node.isTextual()) {
            return TextNode.valueOf(Text.clipMiddle(node.textValue(), STRING_CHARACTERS));
        }
        if (node.isArray()) {
            ArrayNode array = Json.MAPPER.createArrayNode();
            node.valueStream().limit(items).forEach(item -> array.add(clipped(item, items)));
            return array;
        }
        if (node.isObject()) {
            ObjectNode object = Json.object();
            node.propertyStream()
                    .limit(items * FIELDS_PER_ITEM)
                    .forEach(field -> object.set(field.getKey(), clipped(field.getValue(), items)));
            return object;
        }
        return node;
    }
}
