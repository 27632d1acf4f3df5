package dev.troupe.state.sql;

import dev.troupe.state.memory.FileIds;
import dev.troupe.state.run.BranchTip;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.sqlite.Function;

/**
 * The SQL functions that one query can call. A query may pass them any arguments, so each function checks for itself
 * what the caller may see.
 */
final class SqlFunctions {
    private interface Body {
        @Nullable
        String apply(String first, String second) throws SQLException;
    }

    private final ProjectionDatabase trusted;
    private final @Nullable QueryingAgent asker;
    private final FileIds files;
    private final java.util.function.Function<String, @Nullable BranchTip> tips;
    /** The id of each path that was looked up, or "" if there is no such file. */
    private final Map<String, String> ids = new HashMap<>();

    private int lookUps;
    private @Nullable Exception failure;

    SqlFunctions(
            ProjectionDatabase trusted,
            @Nullable QueryingAgent asker,
            FileIds files,
            java.util.function.Function<String, @Nullable BranchTip> tips) {
        this.tips = tips;
        this.trusted = trusted;
        this.asker = asker;
        this.files = files;
    }

    void addTo(Connection connection) throws SQLException {
        add(connection, "current_run", 0, (first, second) -> currentRun());
        add(connection, "file_id", 2, this::fileId);
        add(connection, "is_current", 2, this::isCurrent);
        add(connection, "turn", 2, this::ownTurn);
    }

    /** Throws the exception with which a function failed, if one did. SQLite itself keeps only its message. */
    void rethrow() throws SQLException {
        if (failure instanceof SQLException e) {
            throw e;
        } else if (failure instanceof RuntimeException e) {
            throw e;
        }
    }

    private @Nullable String currentRun() throws SQLException {
        return asker == null ? first("select run from _runs order by time desc, run limit 1") : asker.run();
    }

    /** Whether a run's branch still holds the tree or commit that its verdict is about. */
    private String isCurrent(String run, String judged) {
        BranchTip tip = judged.isEmpty() ? null : tips.apply(run);
        return tip == null || tip.matches(judged) ? "yes" : "no";
    }

    /**
     * Returns the data of one of the querying agent's own turns. An agent's connection has no other way to read {@code
     * _turns}.
     */
    private @Nullable String ownTurn(String run, String seq) throws SQLException {
        return asker != null && asker.run().equals(run)
                ? first("select data from _turns where run = ? and seq = ? and agent = ?", run, seq, asker.agent())
                : null;
    }

    /**
     * Most queries stay within one run, so the files of the first run asked for are looked up first. All other files
     * are looked up in a second batch.
     */
    private String fileId(String run, String path) throws SQLException {
        if (!ids.containsKey(path) && lookUps < 2) {
            List<String> paths = lookUps++ == 0
                    ? trusted.column("select distinct path from _files where run = ?", run)
                    : trusted.column("select distinct path from _files");
            paths.removeIf(ids::containsKey);
            Map<String, String> now = paths.isEmpty() ? Map.of() : files.of(paths);
            paths.forEach(known -> ids.put(known, now.getOrDefault(known, "")));
        }
        return ids.getOrDefault(path, "");
    }

    private @Nullable String first(String sql, Object... values) throws SQLException {
        List<String> column = trusted.column(sql, values);
        return column.isEmpty() ? null : column.get(0);
    }

    private void add(Connection connection, String name, int arguments, Body body) throws SQLException {
        Function function = new Function() {
            @Override
            protected void xFunc() throws SQLException {
                try {
                    String value = body.apply(argument(0), argument(1));
                    if (value == null) {
                        result();
                    } else {
                        result(value);
                    }
                } catch (SQLException | RuntimeException e) {
                    failure = e;
                    error(name + " failed");
                }
            }

            private String argument(int index) throws SQLException {
                return index < arguments ? Objects.toString(value_text(index), "") : "";
            }
        };
        Function.create(connection, name, function, arguments, Function.FLAG_DETERMINISTIC);
    }
}
