package dev.troupe.app.view;

import static java.util.Objects.requireNonNull;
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
        counts.tasks().forEach(task -> addRow(table, task));
        String warnings = counts.warnings().stream()
                .map(warning -> "\n  - " + Text.line(warning, 1000))
                .collect(joining());
        return RunText.paragraphs(
                table.toString().indent(2).stripTrailing(), warnings.isEmpty() ? "" : "Warnings:" + warnings);
    }

    /** Says why a task has no counts, or returns null if it has them. */
    static @Nullable String whyUnknown(ShardCounts.Task task) {
        return task.waitsFor() == null ? null : "not known until its " + task.waitsFor() + " has run";
    }

    private static void addRow(TextTable table, ShardCounts.Task task) {
        if (task.shards() == null || task.files() == null) {
            table.row(task.id(), requireNonNull(whyUnknown(task)), "");
        } else {
            table.row(task.id(), Text.number(task.shards()), Text.number(task.files()));
        }
    }
}
