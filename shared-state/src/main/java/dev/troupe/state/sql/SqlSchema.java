package dev.troupe.state.sql;

import dev.troupe.support.io.Resources;

/** The statements that make the stored tables and the documented views of them. */
final class SqlSchema {
    private static final String VIEWS = Resources.text(SqlSchema.class, "views.sql")
            .replace("iso(time)", "strftime('%Y-%m-%dT%H:%M:%fZ', time / 1000.0, 'unixepoch')");

    /** The statements that create the file's tables and views. These views read {@code _turns} directly. */
    static final String STORED = Resources.text(SqlSchema.class, "tables.sql")
            + VIEWS.replaceAll(
                    "turn\\(([\\w.]+), ([\\w.]+)\\)", "(select t.data from _turns t where t.run = $1 and t.seq = $2)");

    /**
     * Temporary views for an agent's connection. They shadow the stored views, and read turns through the function
     * {@code turn}.
     */
    static final String FOR_AGENTS = VIEWS.replace("create view", "create temp view");

    private SqlSchema() {}
}
