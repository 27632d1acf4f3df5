package dev.troupe.state.memory;

import static java.util.stream.Collectors.joining;

import dev.troupe.support.io.Resources;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/** Full-text search over memories: an FTS5 table in memory, made at the first search. */
final class WordIndex {
    /** How many different words of a topic are looked for. */
    static final int MAX_WORDS = 500;

    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}\\p{M}]+");
    private static final Set<String> STOP_WORDS =
            Set.copyOf(List.of(Resources.text(WordIndex.class, "stop-words.txt").split("\\s+")));

    private final List<Memory> memories;
    private @Nullable Connection table;
    private boolean retired;

    WordIndex(List<Memory> memories) {
        this.memories = memories;
    }

    /** Returns the BM25 score of each memory that shares a word with the topic. A higher score is a better match. */
    Map<Long, Double> scores(String topic) {
        // A word holds no quote, so nothing in a topic is read as FTS5's syntax.
        String query = WORD.matcher(topic)
                .results()
                .map(word -> word.group().toLowerCase(Locale.ROOT))
                .filter(word -> !STOP_WORDS.contains(word))
                .distinct()
                .limit(MAX_WORDS)
                .map(word -> '"' + word + '"')
                .collect(joining(" OR "));
        return query.isEmpty() ? Map.of() : search(query);
    }

    /** Frees the table. A search that starts after this still works. */
    synchronized void retire() {
        retired = true;
        try (Connection closing = table) {
            table = null;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private synchronized Map<Long, Double> search(String query) {
        Map<Long, Double> scores = new HashMap<>();
        try (PreparedStatement search =
                table().prepareStatement("select rowid, -bm25(words) from words where words match ?")) {
            search.setString(1, query);
            try (ResultSet found = search.executeQuery()) {
                while (found.next()) {
                    scores.put(found.getLong(1), found.getDouble(2));
                }
            }
            return scores;
        } catch (SQLException e) {
            throw new IllegalStateException("the memories could not be searched", e);
        } finally {
            if (retired) {
                retire();
            }
        }
    }

    private Connection table() throws SQLException {
        if (table != null) {
            return table;
        }
        Connection made = Sqlite.connect(":memory:", new SQLiteConfig());
        made.setAutoCommit(false);
        try (Statement create = made.createStatement()) {
            create.execute("create virtual table words using fts5(text, content = '', tokenize = 'porter unicode61')");
        }
        try (PreparedStatement insert = made.prepareStatement("insert into words(rowid, text) values (?, ?)")) {
            for (Memory memory : memories) {
                insert.setLong(1, memory.id());
                insert.setString(2, memory.text());
                insert.executeUpdate();
            }
        }
        made.commit();
        table = made;
        return made;
    }
}
