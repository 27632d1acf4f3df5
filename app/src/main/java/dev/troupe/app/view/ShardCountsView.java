package dev.troupe.app.view;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.coordinator.runtime.ShardCounts;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import org.jspecify.annotations.Nullable;

/** Shows how many shards and files each task of a plan would have. */
public final class ShardCountsView {
    private ShardCountsView() {}

    public static ObjectNode json(ShardCounts counts) {
        ObjectNode json = Json.object();
        ArrayNode tasks = json.putArray("tasks");
        counts.tasks()
                .forEach(task -> tasks.addObject()
                        .put("id", task.id())
                        .put("shards", task.shards())
                        .put("files", task.files()));
        counts.warnings().forEach(json.putArray("warnings")::add);
        return json;
    }

    public static String text(ShardCounts counts) {
        TextTable table = new TextTable().row("TASK", "SHARDS", "FILES");
        counts.tasks().forEach(task -> table.row(task.id(), number(task.shards()), number(task.files())));
        String warnings = counts.warnings().stream()
                .map(warning -> "\n  - " + Text.line(warning, 1000))
                .collect(joining());
        return RunText.paragraphs(
                table.toString().indent(2).stripTrailing(), warnings.isEmpty() ? "" : "Warnings:" + warnings);
    }

    private static String number(@Nullable Integer count) {
        return count == null ? "-" : Text.number(count);
    }
}
