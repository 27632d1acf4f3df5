package dev.troupe.state.sql;

import static java.util.stream.Collectors.joining;

import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sqlite.SQLiteErrorCode;

/** Turns SQLite's errors about a query into messages that say what is wrong and what to try. */
final class QueryErrors {
    private static final Pattern WRAPPED = Pattern.compile("(?s)\\[SQLITE_\\w+].*? \\((.*)\\)");
    private static final Pattern TABLE = Pattern.compile("(?m)^  (\\w+)\\(.*\\)$");

    private QueryErrors() {}

    static UserError notASelect() {
        return new UserError("only a SELECT is allowed, since the tables are read-only. They are:\n" + tables(""));
    }

    static UserError tooSlow(Duration limit) {
        return new UserError("the query was stopped after " + Text.count(limit.toSeconds(), "second")
                + ". Narrow it with WHERE or LIMIT, such as: where run = current_run()");
    }

    /** Whether the fault lies with the file, and not with the query. */
    static boolean isDamage(SQLException e) {
        return is(e, SQLiteErrorCode.SQLITE_CORRUPT)
                || is(e, SQLiteErrorCode.SQLITE_NOTADB)
                || is(e, SQLiteErrorCode.SQLITE_IOERR);
    }

    static UserError of(SQLException e, String sql) {
        String cause = Text.line(causeOf(e), 300);
        if (is(e, SQLiteErrorCode.SQLITE_READONLY)
                || cause.startsWith("cannot modify")
                || cause.endsWith("does not return results")) {
            return notASelect();
        }
        String cure;
        if (is(e, SQLiteErrorCode.SQLITE_TOOBIG)) {
            cure = "A value or a sorted row may hold " + Text.count(BoundedQuery.MAX_VALUE_BYTES, "byte")
                    + ". Shorten it with substr(), or take fewer rows.";
        } else if (is(e, SQLiteErrorCode.SQLITE_NOMEM) || cause.startsWith("too many") || cause.endsWith("too deep")) {
            cure = "It is too large. Ask for less at once, and for at most " + BoundedQuery.MAX_COLUMNS + " columns.";
        } else if (cause.startsWith("no such column")) {
            cure = "The columns are:\n" + tables(sql);
        } else if (cause.startsWith("no such table")
                || cause.startsWith("no query solution")
                || cause.startsWith("no such collation")) {
            cure = "The tables that you can read are:\n" + tables("");
        } else {
            cure = "Mend it and try again. The dialect is SQLite's.";
        }
        return new UserError("the query failed: " + cause + ". " + cure, e);
    }

    static String causeOf(SQLException e) {
        String message = String.valueOf(e.getMessage());
        Matcher wrapped = WRAPPED.matcher(message);
        return wrapped.matches() ? wrapped.group(1) : message;
    }

    private static boolean is(SQLException e, SQLiteErrorCode code) {
        return (e.getErrorCode() & 0xff) == code.code;
    }

    /** Describes the tables that the query mentions, or all tables if it mentions none. */
    private static String tables(String sql) {
        List<String> words = List.of(sql.toLowerCase(Locale.ROOT).split("\\W+"));
        String mentioned = TABLE.matcher(SqlService.schema())
                .results()
                .filter(table -> sql.isEmpty() || words.contains(table.group(1)))
                .map(table -> table.group())
                .collect(joining("\n"));
        return mentioned.isEmpty() ? tables("") : mentioned;
    }
}
