package dev.troupe.app.view;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.troupe.state.memory.Memory;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;

/** Shows what is remembered across runs, as a table or as JSON. */
public record MemoryList(List<Memory> memories, Predicate<Memory> stale) {
    public String text() {
        TextTable table = new TextTable().row("ID", "ROLE", "TEXT");
        for (Memory memory : memories) {
            String files = memory.files().isEmpty()
                    ? ""
                    : " (" + Text.some(memory.files().keySet(), 3) + ")";
            table.row(
                    memory.id(),
                    requireNonNullElse(memory.role(), "all"),
                    (stale.test(memory) ? "[stale] " : "") + Text.line(memory.text(), 300) + files);
        }
        return memories.isEmpty()
                ? "Nothing is remembered yet. Add something with: troupe memory add \"TEXT\""
                : table.toString();
    }

    public ArrayNode json() {
        ArrayNode objects = Json.MAPPER.createArrayNode();
        memories.forEach(memory -> objects.addObject()
                .put("id", memory.id())
                .put("text", memory.text())
                .put("stale", stale.test(memory))
                .put("role", memory.role())
                .put("run", memory.run())
                .put("time", Instant.ofEpochMilli(memory.time()).toString())
                .putPOJO("files", memory.files().keySet()));
        return objects;
    }
}
