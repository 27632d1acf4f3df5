package dev.troupe.agent.model.chat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.model.LenientJson;
import dev.troupe.support.io.Json;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** OpenRouter's {@code reasoning_details}. Fragments of one text or summary are joined; encrypted entries stay apart. */
final class ReasoningDetails {
    private final ArrayNode entries = Json.MAPPER.createArrayNode();
    private final StringBuilder openText = new StringBuilder();
    private @Nullable ObjectNode open;

    void add(JsonNode fragment) {
        if (!(fragment instanceof ObjectNode fields)) {
            return;
        }
        if (open != null
                && open.path("type").equals(fields.path("type"))
                && open.path("index").equals(fields.path("index"))) {
            // The signature comes with a late fragment, and an empty one must not replace it.
            for (Map.Entry<String, JsonNode> field : fields.properties()) {
                if (!field.getValue().asText("").isEmpty()) {
                    open.set(field.getKey(), field.getValue());
                }
            }
        } else {
            closeEntry();
            entries.add(fields);
            open = List.of("reasoning.text", "reasoning.summary").contains(LenientJson.text(fields, "type"))
                    ? fields
                    : null;
        }
        openText.append(LenientJson.text(fields, textField(fields)));
    }

    ArrayNode finish() {
        closeEntry();
        return entries;
    }

    private void closeEntry() {
        if (open != null && !openText.isEmpty()) {
            open.put(textField(open), openText.toString());
        }
        openText.setLength(0);
    }

    private static String textField(JsonNode entry) {
        return LenientJson.text(entry, "type").equals("reasoning.summary") ? "summary" : "text";
    }
}
