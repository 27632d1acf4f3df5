package dev.troupe.app.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.DiffPattern;
import java.util.List;
import java.util.function.UnaryOperator;

/** Builds what {@code diff --patterns --json} prints. */
public final class PatternJson {
    private PatternJson() {}

    public static ArrayNode of(List<DiffPattern> patterns) {
        ArrayNode all = Json.MAPPER.createArrayNode();
        for (DiffPattern pattern : patterns) {
            ObjectNode json = all.addObject().put("count", pattern.count());
            pattern.files().forEach(json.putArray("files")::add);
            json.put("before", pattern.before()).put("after", pattern.after()).put("kind", Text.label(pattern.kind()));
            addUnusual(json, pattern, path -> path);
        }
        return all;
    }

    /** Adds the pattern's unusual lines, if it has any. */
    public static void addUnusual(ObjectNode json, DiffPattern pattern, UnaryOperator<String> shownPath) {
        if (pattern.unusual().isEmpty()) {
            return;
        }
        ArrayNode lines = json.putArray("unusual");
        for (DiffPattern.Line line : pattern.unusual()) {
            lines.addObject()
                    .put("path", shownPath.apply(line.path()))
                    .put("before", line.before())
                    .put("after", line.after());
        }
        json.put("more_unusual", pattern.moreUnusual());
    }
}
