package dev.troupe.app.mcp;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.troupe.state.sql.QueryResult;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Formats a query's result with one JSON array on each line: first the columns, then the rows that fit. */
final class RowsPage {
    static final int MAX_ROWS = 200;
    static final int MAX_CHARACTERS = 24_000;

    private RowsPage() {}

    static String of(QueryResult rows, List<String> warnings) {
        String columns = Json.MAPPER.valueToTree(rows.columns()).toString();
        StringBuilder text = new StringBuilder(Text.clip(columns, MAX_CHARACTERS / 4));
        int shown = 0;
        for (List<@Nullable Object> row : rows.rows()) {
            ArrayNode cells = Json.MAPPER.createArrayNode();
            row.forEach(cells::addPOJO);
            String line = cells.toString();
            if (text.length() + line.length() >= MAX_CHARACTERS) {
                if (shown == 0) {
                    text.append('\n')
                            .append(Text.clip(line, MAX_CHARACTERS - text.length()))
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
