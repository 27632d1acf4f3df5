package dev.troupe.state.sql;

import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.regex.Pattern;

/**
 * Admits one SELECT. A read-only connection already stops writes. This also keeps out PRAGMA, which can change the
 * whole process, and a second statement, which SQLite would silently drop.
 */
final class SelectCheck {
    static final int MAX_CHARACTERS = 20_000;

    private static final Pattern READS = Pattern.compile("(?i)(select|with|values)\\b");

    private SelectCheck() {}

    static void check(String sql) {
        if (sql.length() > MAX_CHARACTERS) {
            throw new UserError("the query has " + Text.count(sql.length(), "character") + ", and the limit is "
                    + Text.number(MAX_CHARACTERS) + ". Shorten it.");
        }
        if (sql.indexOf('\0') >= 0) {
            throw new UserError("the query holds a NUL character. Write it as char(0).");
        }
        int start = skipBlank(sql, 0);
        if (!READS.matcher(sql).region(start, sql.length()).lookingAt()) {
            throw QueryErrors.notASelect();
        }
        boolean ended = false;
        for (int at = start; at < sql.length(); at = skipBlank(sql, skipToken(sql, at))) {
            if (sql.charAt(at) == ';') {
                ended = true;
            } else if (ended) {
                throw new UserError("the query holds several statements. Send one at a time.");
            }
        }
    }

    private static int skipBlank(String sql, int from) {
        int at = from;
        while (at < sql.length()) {
            if (sql.startsWith("--", at)) {
                at = after(sql, "\n", at);
            } else if (sql.startsWith("/*", at)) {
                at = after(sql, "*/", at + 2);
            } else if (Character.isWhitespace(sql.charAt(at))) {
                at++;
            } else {
                break;
            }
        }
        return at;
    }

    /** A string with a doubled quote is read as two adjacent strings, which skips the same text. */
    private static int skipToken(String sql, int at) {
        char first = sql.charAt(at);
        return switch (first) {
            case '\'', '"', '`' -> after(sql, String.valueOf(first), at + 1);
            case '[' -> after(sql, "]", at + 1);
            default -> at + 1;
        };
    }

    private static int after(String sql, String end, int from) {
        int found = sql.indexOf(end, from);
        return found < 0 ? sql.length() : found + end.length();
    }
}
