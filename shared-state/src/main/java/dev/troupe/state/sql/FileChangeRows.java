package dev.troupe.state.sql;

import dev.troupe.state.event.RunEvent.BranchRewritten;
import dev.troupe.state.model.FileChange;
import dev.troupe.support.text.Text;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps one run's rows of {@code file_changes} equal to the landings that are on its branch. */
final class FileChangeRows {
    record Landing(long seq, long time, @Nullable String task) {}

    private final ProjectionDatabase database;
    private final String run;

    FileChangeRows(ProjectionDatabase database, String run) {
        this.database = database;
        this.run = run;
    }

    void put(Landing landing, String commit, List<FileChange> changes) throws SQLException {
        for (FileChange change : changes) {
            database.put(
                    "_file_changes",
                    run,
                    landing.seq(),
                    landing.time(),
                    landing.task(),
                    change.path(),
                    Text.label(change.type()),
                    change.from(),
                    commit);
        }
    }

    /** Removes the landings that were taken off, and gives those that were replayed their new commits. */
    void rewrite(BranchRewritten rewrite) throws SQLException {
        Map<String, Landing> landings = lastLandings();
        for (BranchRewritten.TakenOff work : rewrite.takenOff()) {
            Landing landing = landings.get(work.task());
            if (landing != null && work.commit() != null) {
                delete(landing);
            }
        }
        for (BranchRewritten.Replayed copy : rewrite.replayed()) {
            Landing landing = landings.get(copy.task());
            if (landing != null) {
                delete(landing);
                if (copy.commit() != null) {
                    put(landing, copy.commit(), copy.changes());
                }
            }
        }
    }

    /** The table has no index by task, so it is read once for all of them. */
    private Map<String, Landing> lastLandings() throws SQLException {
        Map<String, Landing> landings = new HashMap<>();
        for (String row : database.column(
                "select max(seq) || ' ' || time || ' ' || task from _file_changes where run = ? group by task", run)) {
            String[] parts = row.split(" ", 3);
            landings.put(parts[2], new Landing(Long.parseLong(parts[0]), Long.parseLong(parts[1]), parts[2]));
        }
        return landings;
    }

    private void delete(Landing landing) throws SQLException {
        database.update("delete from _file_changes where run = ? and seq = ?", run, landing.seq());
    }
}
