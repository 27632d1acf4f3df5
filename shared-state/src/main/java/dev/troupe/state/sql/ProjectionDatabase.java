package dev.troupe.state.sql;

import dev.troupe.state.memory.Sqlite;
import dev.troupe.support.io.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sqlite.Collation;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;

/** A connection that runs Troupe's own statements, each prepared once. One thread uses it at a time. */
final class ProjectionDatabase implements AutoCloseable {
    /**
     * Raise this number when a change to the code gives other rows for the same journal. A change to the tables or
     * views is noticed without it.
     */
    private static final int ROWS_VERSION = 3;

    private static final int VERSION = (SqlSchema.STORED + ROWS_VERSION).hashCode() | 1;
    private static final int BUSY_MILLIS = 30_000;

    private final SQLiteConnection connection;
    private final Map<String, PreparedStatement> statements = new HashMap<>();

    private ProjectionDatabase(SQLiteConnection connection) {
        this.connection = connection;
    }

    /**
     * Opens the file, or makes it. The caller holds the projection's lock.
     *
     * @throws SQLException also if it is of another version
     */
    static ProjectionDatabase open(Path file) throws SQLException {
        boolean fresh = !Files.exists(file);
        if (fresh) {
            delete(file);
        }
        ProjectionDatabase database = new ProjectionDatabase(connect(file, false));
        try {
            unlockTurns(database.connection);
            if (fresh) {
                database.script("pragma page_size = 8192; pragma auto_vacuum = full; pragma journal_mode = wal; begin;"
                        + SqlSchema.STORED + "pragma user_version = " + VERSION + "; commit");
            }
            if (!database.column("pragma user_version").equals(List.of(Integer.toString(VERSION)))) {
                throw new SQLException("it is of another version");
            }
            database.script("pragma synchronous = normal");
            return database;
        } catch (SQLException e) {
            database.close();
            throw e;
        }
    }

    /** Deletes the file and SQLite's files beside it. Connections that are already open keep reading the old file. */
    static void delete(Path file) {
        for (String suffix : List.of("", "-wal", "-shm", "-journal")) {
            Folders.delete(file.resolveSibling(file.getFileName() + suffix));
        }
    }

    static SQLiteConnection connect(Path file, boolean readOnly) throws SQLException {
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(readOnly);
        config.setBusyTimeout(BUSY_MILLIS);
        return Sqlite.connect(file.toUri().toASCIIString(), config);
    }

    /**
     * Lets a connection read {@code _turns}. That table's key uses a custom collation, and SQLite refuses the table on
     * any connection that has not registered it.
     */
    static void unlockTurns(Connection connection) throws SQLException {
        Collation.create(connection, "private", new Collation() {
            @Override
            protected int xCompare(String left, String right) {
                return left.compareTo(right);
            }
        });
    }

    void script(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(sql);
        }
    }

    void update(String sql, @Nullable Object... values) throws SQLException {
        bound(sql, values).executeUpdate();
    }

    void put(String table, @Nullable Object... values) throws SQLException {
        update("insert or replace into " + table + " values (?" + ",?".repeat(values.length - 1) + ")", values);
    }

    /** The caller closes the result. */
    ResultSet select(String sql, @Nullable Object... values) throws SQLException {
        return bound(sql, values).executeQuery();
    }

    /** The first value of each row, which must not be null. */
    List<String> column(String sql, @Nullable Object... values) throws SQLException {
        List<String> column = new ArrayList<>();
        try (ResultSet rows = select(sql, values)) {
            while (rows.next()) {
                column.add(rows.getString(1));
            }
        }
        return column;
    }

    private PreparedStatement bound(String sql, @Nullable Object[] values) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    /** Closing also ends the statements, and rolls back what was not committed. */
    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
