package dev.troupe.state.sql;

import static java.util.stream.Collectors.joining;

import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.state.memory.FileMutex;
import dev.troupe.state.memory.Memories;
import dev.troupe.state.memory.Memory;
import dev.troupe.support.text.UserError;
import java.io.File;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConnection;

/**
 * Keeps a repository's SQLite file up to date with its journals. A process has one for each repository.
 *
 * <p>The file is created, changed and replaced only under one lock. Queries run outside that lock, on a snapshot.
 */
final class Projection {
    private static final Map<Path, Projection> BY_HOME = new ConcurrentHashMap<>();
    private static final String MEMORIES = "";
    private static final List<String> RUN_TABLES = List.of(
            "_journals",
            "_runs",
            "_tasks",
            "_events",
            "_turns",
            "_notes",
            "_files",
            "_model_calls",
            "_tool_calls",
            "_file_changes");

    /**
     * An up-to-date file, opened for one query.
     *
     * @param trusted for Troupe's own statements
     * @param reader a fresh read-only connection, for the query
     */
    record Session(ProjectionDatabase trusted, SQLiteConnection reader, List<String> warnings)
            implements AutoCloseable {
        @Override
        public void close() throws SQLException {
            // Only a writable connection can clean up the write-ahead log, so that one is closed last.
            try (trusted) {
                reader.close();
            }
        }
    }

    /**
     * How much of a journal is in the file: the journal's stamp when it was read, and the seq and time of its last
     * entry.
     */
    record Mark(String stamp, long seq, long time) {
        static final Mark NONE = new Mark("", 0, 0);
    }

    /** A journal that could not be read. It is tried again once one of its files has changed. */
    private record Fault(String files, String warning) {}

    private final RunFolders runs;
    private final AtomicLong journalReads = new AtomicLong();
    private final Map<String, RunProjector> followers = new HashMap<>();
    private final Map<String, Fault> faults = new TreeMap<>();

    private final AtomicLong tickets = new AtomicLong();
    /** The last ticket that was given out before the latest refresh began. */
    private long served;

    private List<String> lastWarnings = List.of();

    private Projection(RunFolders runs) {
        this.runs = runs;
    }

    static Projection of(RunFolders runs) {
        return BY_HOME.computeIfAbsent(runs.home().toAbsolutePath().normalize(), home -> new Projection(runs));
    }

    static void clear(ProjectionDatabase database, String run) throws SQLException {
        for (String table : RUN_TABLES) {
            database.update("delete from " + table + " where run = ?", run);
        }
    }

    Path file() {
        return runs.home().resolve("projection.sqlite");
    }

    long journalReads() {
        return journalReads.get();
    }

    /**
     * Numbers a query as it arrives. Any refresh that begins later is fresh enough for it, so waiting queries share one
     * refresh.
     */
    long ticket() {
        return tickets.incrementAndGet();
    }

    /** @param rebuild whether to start from an empty file */
    Session open(long ticket, boolean rebuild) throws SQLException {
        try {
            return FileMutex.holding(runs.home().resolve("projection.lock"), () -> {
                try {
                    return openLocked(ticket, rebuild);
                } catch (SQLException e) {
                    throw new UncheckedSqlException(e);
                }
            });
        } catch (UncheckedSqlException e) {
            throw e.checked();
        }
    }

    private Session openLocked(long ticket, boolean rebuild) throws SQLException {
        if (rebuild) {
            ProjectionDatabase.delete(file());
        }
        ProjectionDatabase database = ProjectionDatabase.open(file());
        try {
            if (ticket > served
                    || database.column("select run from _journals limit 1").isEmpty()) {
                long waiting = tickets.get();
                lastWarnings = refresh(database);
                served = waiting;
            }
            SQLiteConnection reader = ProjectionDatabase.connect(file(), true);
            try (Statement first = reader.createStatement()) {
                // SQLite opens the write-ahead log at the first read. Read now, before the file and its log can be
                // replaced.
                first.executeUpdate("select count(*) from _journals where 0");
            } catch (SQLException e) {
                reader.close();
                throw e;
            }
            return new Session(database, reader, lastWarnings);
        } catch (SQLException | RuntimeException e) {
            List.copyOf(followers.keySet()).forEach(this::unfollow);
            database.close();
            throw e;
        }
    }

    /** Brings the file up to date with the journals, and returns a warning for each journal that was left out. */
    private List<String> refresh(ProjectionDatabase database) throws SQLException {
        database.script("begin immediate");
        Map<String, Mark> marks = marks(database);
        List<String> warnings = new ArrayList<>(refreshMemories(database, marks.remove(MEMORIES)));
        Set<String> present = new HashSet<>();
        for (RunFolder run : runs.list()) {
            present.add(run.id());
            refreshRun(database, run, marks.getOrDefault(run.id(), Mark.NONE));
        }
        for (String run : marks.keySet()) {
            if (!present.contains(run)) {
                clear(database, run);
            }
        }
        database.script("commit");
        followers.keySet().stream()
                .filter(run -> !present.contains(run))
                .toList()
                .forEach(this::unfollow);
        faults.keySet().retainAll(present);
        faults.values().forEach(fault -> warnings.add(fault.warning()));
        return List.copyOf(warnings);
    }

    private void refreshRun(ProjectionDatabase database, RunFolder run, Mark mark) throws SQLException {
        // The stamp is taken before the journal is read, so that any write which the read misses changes it. A writer
        // can die between a commit and the update of its stamp, so its death counts as a change too.
        String written = JournalReader.stamp(run.journal());
        boolean live = run.isLive();
        String stamp = written + (live ? " live" : "");
        Fault fault = faults.remove(run.id());
        if (!stamp.equals(mark.stamp())) {
            if (fault != null && fault.files().equals(filesOf(run))) {
                faults.put(run.id(), fault);
            } else {
                project(database, run, mark, stamp, live);
            }
        }
        if (!live) {
            unfollow(run.id());
        }
    }

    private void project(ProjectionDatabase database, RunFolder run, Mark mark, String stamp, boolean live)
            throws SQLException {
        journalReads.incrementAndGet();
        try {
            if (!follower(run).project(database, mark, stamp, live)) {
                unfollow(run.id());
                clear(database, run.id());
                follower(run).project(database, Mark.NONE, stamp, live);
            }
        } catch (UncheckedSqlException e) {
            throw e.checked();
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(Projection.class).warn("The run {} is left out of SQL.", run.id(), e);
            unfollow(run.id());
            clear(database, run.id());
            String why = e instanceof UserError ? e.getMessage() : "its events do not make up a run (" + e + ").";
            faults.put(run.id(), new Fault(filesOf(run), "run " + run.id() + " is left out: " + why));
        }
    }

    private List<String> refreshMemories(ProjectionDatabase database, @Nullable Mark mark) throws SQLException {
        Memories memories = new Memories(runs);
        String stamp = memories.stamp();
        if (mark != null && mark.stamp().equals(stamp)) {
            return List.of();
        }
        clear(database, MEMORIES);
        database.update("delete from _memories");
        try {
            for (Memory memory : memories.list()) {
                database.put(
                        "_memories",
                        memory.id(),
                        memory.time(),
                        ValueClipping.prose(memory.text()),
                        memory.role(),
                        memory.run());
                EventRows.putFiles(database, MEMORIES, memory.id(), memory.files());
            }
        } catch (UserError e) {
            return List.of("the memories are left out: " + e.getMessage());
        }
        database.put("_journals", MEMORIES, stamp, 0, 0);
        return List.of();
    }

    private RunProjector follower(RunFolder run) {
        return followers.computeIfAbsent(run.id(), id -> new RunProjector(run));
    }

    private void unfollow(String run) {
        RunProjector follower = followers.remove(run);
        if (follower != null) {
            follower.close();
        }
    }

    private static Map<String, Mark> marks(ProjectionDatabase database) throws SQLException {
        Map<String, Mark> marks = new TreeMap<>();
        try (ResultSet rows = database.select("select run, stamp, seq, time from _journals")) {
            while (rows.next()) {
                marks.put(rows.getString(1), new Mark(rows.getString(2), rows.getLong(3), rows.getLong(4)));
            }
        }
        return marks;
    }

    private static String filesOf(RunFolder run) {
        File[] files = run.journal().toFile().listFiles();
        return files == null
                ? ""
                : Stream.of(files)
                        .sorted()
                        .map(file -> file.getName() + " " + file.length() + " " + file.lastModified())
                        .collect(joining("\n"));
    }
}
