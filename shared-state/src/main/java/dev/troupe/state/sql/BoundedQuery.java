package dev.troupe.state.sql;

import dev.troupe.state.memory.FileIds;
import dev.troupe.state.run.BranchTip;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteLimits;

/** Runs one untrusted query on a fresh read-only connection, within bounds of time and memory. */
final class BoundedQuery {
    static final int MAX_VALUE_BYTES = 256 * 1024;
    static final int MAX_COLUMNS = 100;
    /** The limit on the size of a whole result. Each value counts as at least {@link #MIN_VALUE_CHARACTERS}. */
    static final int MAX_ANSWER_CHARACTERS = 16_000_000;

    private static final int MIN_VALUE_CHARACTERS = 8;
    private static final int MAX_INSTRUCTIONS = 10_000;
    private static final int MAX_PATTERN_BYTES = 1000;
    /**
     * The time limit is checked after this many instructions. The number is small, because one instruction can be a
     * slow function of a long text.
     */
    private static final int INSTRUCTIONS_PER_LOOK = 100;

    private final SQLiteConnection connection;
    private final SqlFunctions functions;
    private final @Nullable QueryingAgent asker;
    private final Duration timeLimit;
    private boolean late;

    BoundedQuery(
            Projection.Session session,
            @Nullable QueryingAgent asker,
            FileIds files,
            Function<String, @Nullable BranchTip> tips,
            Duration timeLimit) {
        this.connection = session.reader();
        this.functions = new SqlFunctions(session.trusted(), asker, files, tips);
        this.asker = asker;
        this.timeLimit = timeLimit;
    }

    /** @throws SQLException if the file is at fault; a fault of the query is a {@link UserError} */
    QueryResult run(String sql, int maxRows) throws SQLException {
        confine();
        try (PreparedStatement statement = connection.prepareStatement(sql);
                ResultSet result = statement.executeQuery()) {
            return collect(result, maxRows);
        } catch (SQLException e) {
            functions.rethrow();
            if (late) {
                throw QueryErrors.tooSlow(timeLimit);
            }
            if (QueryErrors.isDamage(e)) {
                throw e;
            }
            throw QueryErrors.of(e, sql);
        }
    }

    private void confine() throws SQLException {
        functions.addTo(connection);
        try (Statement setUp = connection.createStatement()) {
            if (asker == null) {
                ProjectionDatabase.unlockTurns(connection);
            } else {
                setUp.executeUpdate(SqlSchema.FOR_AGENTS);
            }
            setUp.executeUpdate("pragma query_only = on");
        }
        connection.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 0);
        connection.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES);
        connection.setLimit(SQLiteLimits.SQLITE_LIMIT_COLUMN, MAX_COLUMNS);
        connection.setLimit(SQLiteLimits.SQLITE_LIMIT_VDBE_OP, MAX_INSTRUCTIONS);
        connection.setLimit(SQLiteLimits.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, MAX_PATTERN_BYTES);
        connection.setLimit(SQLiteLimits.SQLITE_LIMIT_EXPR_DEPTH, 200);
        connection.setLimit(SQLiteLimits.SQLITE_LIMIT_VARIABLE_NUMBER, 0);
        long start = System.nanoTime();
        long nanos = timeLimit.toNanos();
        ProgressHandler.setHandler(connection, INSTRUCTIONS_PER_LOOK, new ProgressHandler() {
            @Override
            protected int progress() {
                late = System.nanoTime() - start > nanos;
                return late ? 1 : 0;
            }
        });
    }

    private static QueryResult collect(ResultSet result, int maxRows) throws SQLException {
        List<String> columns = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            columns.add(result.getMetaData().getColumnLabel(column));
        }
        List<List<@Nullable Object>> rows = new ArrayList<>();
        long characters = 0;
        while (result.next()) {
            List<@Nullable Object> row = new ArrayList<>(columns.size());
            for (int column = 1; column <= columns.size() && characters <= MAX_ANSWER_CHARACTERS; column++) {
                Object value = plain(result.getObject(column));
                characters += Math.max(MIN_VALUE_CHARACTERS, value instanceof String text ? text.length() : 0);
                row.add(value);
            }
            if (rows.size() >= maxRows || characters > MAX_ANSWER_CHARACTERS) {
                return new QueryResult(columns, rows, true);
            }
            rows.add(row);
        }
        return new QueryResult(columns, rows, false);
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof Integer number) {
            return number.longValue();
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
    }
}
