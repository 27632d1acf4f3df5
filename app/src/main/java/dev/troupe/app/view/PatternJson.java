package dev.troupe.app.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.DiffPattern;
import java.util.List;

/** Builds what {@code diff --patterns --json} prints. */
public final class PatternJson {
    private PatternJson() {}

    public static ArrayNode of(List<DiffPattern> patterns) {
        ArrayNode all = Json.MAPPER.createArrayNode();
        for (DiffPattern pattern : patterns) {
            ObjectNode json = all.addObject().put("count", pattern.count());
            pattern.files().forEach(json.putArray("files")::add);
            json.put("before", pattern.before()).put("after", pattern.after()).put("kind", Text.label(pattern.kind()));
        }
        return all;
    }
}
