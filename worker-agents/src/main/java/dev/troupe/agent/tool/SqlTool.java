package dev.troupe.agent.tool;

import static java.util.stream.Collectors.joining;

import dev.troupe.state.sql.QueryResult;
import dev.troupe.support.text.UserError;
import java.util.stream.Stream;

/** Queries the SQL tables that are made from the journals. */
final class SqlTool extends Tool {
    private static final String DEFINITION = """
            {"description": "Query the journal in SQLite: notes(agent, text, stale), tasks(id, status, report), \
            file_changes(task, path), memories(text, stale). Add `where run = current_run()` for this run, \
            except on memories.",
             "parameters": {"type": "object", "properties": {
               "query": {"type": "string"}},
               "required": ["query"]},
             "example": {"query": "select agent, text from notes where run = current_run()"}}""";

    SqlTool() {
        super("sql", DEFINITION);
    }

    @Override
    public ToolResult run(Arguments arguments, ToolContext context) {
        try {
            QueryResult rows = context.query(arguments.text("query"));
            String table = Stream.concat(Stream.of(rows.columns()), rows.rows().stream())
                    .map(row -> row.stream()
                            .map(cell -> String.valueOf(cell).replace("\n", "\\n"))
                            .collect(joining(" | ")))
                    .collect(joining("\n"));
            String end = rows.more() ? "\n[There are more rows. Narrow the query, or use limit and offset.]" : "";
            String shown = context.clip(table, context.keepBytes() / 3);
            return ToolResult.of(shown + (rows.rows().isEmpty() ? "\n(no rows)" : end), false);
        } catch (UserError e) {
            return ToolResult.of(String.valueOf(e.getMessage()), true);
        }
    }
}
