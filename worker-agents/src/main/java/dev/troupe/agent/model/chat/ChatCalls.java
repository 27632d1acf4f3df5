package dev.troupe.agent.model.chat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.model.LenientJson;
import dev.troupe.agent.model.Replay;
import dev.troupe.agent.model.ReplyBuilder;
import dev.troupe.support.io.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Joins the fragments of tool calls, from servers that may leave out or reuse indexes and ids. */
final class ChatCalls {
    private static final Set<String> KNOWN_FIELDS = Set.of("index", "id", "type", "function");
    private static final int NO_INDEX = -1;

    private static final class Call {
        final StringBuilder arguments = new StringBuilder();
        final ObjectNode extras = Json.object();
        String id = "";
        String name = "";
        boolean nameRepeated;
    }

    private final List<Call> calls = new ArrayList<>();
    private final Map<Integer, Call> byIndex = new HashMap<>();
    private final Map<String, Call> byId = new HashMap<>();

    void add(JsonNode fragment) {
        JsonNode given = fragment.path("function").path("arguments");
        String arguments = given.isTextual() || given.isNull() ? given.asText("") : given.toString();
        String id = LenientJson.text(fragment, "id");
        String name = LenientJson.text(fragment.path("function"), "name");
        int index = fragment.path("index").asInt(NO_INDEX);
        Call call = index == NO_INDEX ? byId.getOrDefault(id, latest()) : byIndex.get(index);
        if (call != null && !id.equals(call.id)) {
            call = byId.getOrDefault(id, call);
        }
        if (call == null || startsAnother(call, id, name, arguments)) {
            name = name.isEmpty() && call != null && call.nameRepeated && id.isEmpty() ? call.name : name;
            call = new Call();
            calls.add(call);
        }
        byIndex.put(index, call);
        if (call.id.isEmpty() && !id.isEmpty()) {
            call.id = id;
            byId.put(id, call);
        }
        call.nameRepeated = !call.name.isEmpty() && arguments.isEmpty() && (call.nameRepeated || !name.isEmpty());
        call.name = call.name.isEmpty() ? name : call.name;
        call.arguments.append(arguments);
        for (Map.Entry<String, JsonNode> field : fragment.properties()) {
            if (!KNOWN_FIELDS.contains(field.getKey()) && !field.getValue().isNull()) {
                call.extras.set(field.getKey(), field.getValue());
            }
        }
    }

    /** Adds the calls to the draft, and returns for each what must go back with it. */
    ArrayNode finish(ReplyBuilder draft) {
        ArrayNode stored = Json.MAPPER.createArrayNode();
        for (Call call : calls) {
            String arguments = call.arguments.toString();
            if (!call.name.isEmpty() || !arguments.isEmpty()) {
                Replay.keepSpelling(call.extras, draft.addCall(call.id, call.name, arguments), arguments);
                stored.add(call.extras);
            }
        }
        return stored;
    }

    private @Nullable Call latest() {
        return calls.isEmpty() ? null : calls.get(calls.size() - 1);
    }

    private static boolean startsAnother(Call call, String id, String name, String arguments) {
        if (!id.isEmpty() && !call.id.isEmpty() && !id.equals(call.id)) {
            // Nameless arguments under a fresh id come from a server that gives each fragment one.
            return !name.isEmpty() || arguments.isEmpty();
        }
        if (call.name.isEmpty()) {
            return false;
        }
        // Some servers repeat the name in each fragment, so only a second object of arguments proves a second call.
        if (name.isEmpty() && !call.nameRepeated) {
            return false;
        }
        return (!name.isEmpty() && !name.equals(call.name))
                || (arguments.stripLeading().startsWith("{")
                        && LenientJson.parse(call.arguments.toString()).isObject());
    }
}
