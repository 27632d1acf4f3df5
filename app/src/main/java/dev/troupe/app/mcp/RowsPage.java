package dev.troupe.app.mcp;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.troupe.config.Json;
import dev.troupe.config.Text;
import dev.troupe.state.sql.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's result as JSON arrays, a line each: the columns, then the rows that fit. */
final class RowsPage {
    static final int MOST_ROWS = 200;
    static final int MOST_CHARACTERS = 24_000;

    private RowsPage() {}

    static String of(Rows rows, List<String> warnings) {
        String columns = Json.MAPPER.valueToTree(rows.columns()).toString();
        StringBuilder text = new StringBuilder(Text.clip(columns, MOST_CHARACTERS / 4));
        int shown = 0;
        for (List<@Nullable Object> row : rows.rows()) {
            ArrayNode cells = Json.MAPPER.createArrayNode();
            row.forEach(cells::addPOJO);
            String line = cells.toString();
            if (text.length() + line.length() >= MOST_CHARACTERS) {
                if (shown == 0) {
                    text.append('\n')
                            .append(Text.clip(line, MOST_CHARACTERS - text.length()))
                            .append("\n[This row was cut. Select less, or read a long value in parts with substr.]");
                    shown++;
                }
                break;
            }
            text.append('\n').append(line);
            shown++;
        }
        if (rows.more() || shown < rows.rows().size()) {
            text.append("\n[Cut after ")
                    .append(Text.count(shown, "row"))
                    .append(". Narrow the query, or page with limit and offset.]");
        } else if (shown == 0) {
            text.append("\n[No rows.]");
        }
        if (!warnings.isEmpty()) {
            text.append("\n[").append(Text.some(warnings, 3)).append(']');
        }
        return text.toString();
    }
}
