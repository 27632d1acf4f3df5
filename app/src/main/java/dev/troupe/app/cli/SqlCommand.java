package dev.troupe.app.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.app.view.TextTable;
import dev.troupe.state.sql.QueryResult;
import dev.troupe.state.sql.SqlService;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class SqlCommand implements Command {
    private static final int MAX_ROWS = 100_000;
    private static final int MAX_CELL_CHARACTERS = 120;

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Query all runs of this repository in SQLite. With no query, show the tables.")
                .argument("QUERY", "0..1", "One read-only statement.")
                .examples(
                        "sql",
                        "sql \"select tool, count(*) from tool_calls group by tool\"",
                        "sql \"select * from notes\" --json");
    }

    @Override
    public int run(Invocation invocation) {
        if (invocation.arguments().isEmpty()) {
            invocation.out().line(SqlService.schema().stripTrailing());
            return ExitCode.OK;
        }
        QueryResult rows = invocation
                .service()
                .query(
                        invocation.argument(0, ""),
                        MAX_ROWS,
                        warning -> invocation.err().line("troupe: " + warning));
        if (invocation.json()) {
            invocation.out().json(json(rows));
        } else {
            // A result with a single column is not cut to a width.
            int width = rows.columns().size() == 1 ? Integer.MAX_VALUE / 8 : MAX_CELL_CHARACTERS;
            TextTable table = new TextTable().cells(rows.columns());
            rows.rows()
                    .forEach(row -> table.cells(row.stream()
                            .map(cell -> cell == null ? "NULL" : Text.line(cell.toString(), width))
                            .toList()));
            invocation.out().line(table + (rows.rows().isEmpty() ? "\n(no rows)" : ""));
        }
        if (rows.more()) {
            invocation
                    .err()
                    .line("troupe: the result was cut after "
                            + Text.count(rows.rows().size(), "row")
                            + ". Narrow the query, or page with limit and offset.");
        }
        return ExitCode.OK;
    }

    /**
     * If two columns have the same name, the later one gets its position added, so that each has a field of its own.
     */
    private static ArrayNode json(QueryResult rows) {
        ArrayNode objects = Json.MAPPER.createArrayNode();
        for (List<@Nullable Object> row : rows.rows()) {
            ObjectNode object = objects.addObject();
            for (int i = 0; i < row.size(); i++) {
                String name = rows.columns().get(i);
                object.putPOJO(object.has(name) ? name + ":" + (i + 1) : name, row.get(i));
            }
        }
        return objects;
    }
}
