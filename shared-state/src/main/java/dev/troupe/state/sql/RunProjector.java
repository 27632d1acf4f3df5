package dev.troupe.state.sql;

import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.RunEnded;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.Usage;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.BranchTip;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.state.sql.Projection.Mark;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes one run into the tables. It keeps its journal reader and the run's state, so a live run costs only its new
 * events.
 */
final class RunProjector implements AutoCloseable {
    /** The limit on the test names and the warnings in one list. A query would refuse a value that is too long. */
    private static final int MAX_LISTED = 100;

    private final String run;
    private final JournalReader reader;
    private @Nullable RunState state;
    /** How far this projector last wrote. Another process may have written more since. */
    private Mark written = Mark.NONE;

    private Map<String, List<@Nullable Object>> writtenTasks = Map.of();
    /**
     * The state in memory and the file each end with some entry. This counts how many of those two were found again in
     * the journal.
     */
    private int confirmed;

    RunProjector(RunFolder run) {
        this.run = run.id();
        this.reader = run.reader();
    }

    /**
     * Adds the journal's entries after {@code mark} to the file. Returns false if the journal no longer holds what was
     * read before, as after a torn record. The run's rows and this projector must then be discarded.
     */
    boolean project(ProjectionDatabase database, Mark mark, String stamp, boolean live) throws SQLException {
        if (mark.seq() < written.seq()) {
            return false;
        }
        confirmed = (mark.seq() == 0 ? 1 : 0) + (written.seq() == 0 ? 1 : 0);
        EventRows rows = new EventRows(database, run);
        reader.read(Math.max(0, written.seq() - 1), entry -> take(entry, mark, rows));
        if (confirmed < 2) {
            return false;
        }
        if (state == null) {
            throw new UserError("its journal holds no event. It was cut off as it began, or its files were removed.");
        }
        putRun(database, state, live);
        putTasks(database, state, mark.equals(written));
        written = new Mark(stamp, state.seq(), state.time());
        database.put("_journals", run, stamp, written.seq(), written.time());
        return true;
    }

    private void take(JournalEntry entry, Mark mark, EventRows rows) {
        for (Mark known : List.of(mark, written)) {
            confirmed += entry.seq() == known.seq() && entry.time() == known.time() ? 1 : 0;
        }
        boolean isNew = entry.seq() > mark.seq();
        if (isNew && confirmed < 2) {
            return;
        }
        if (entry.seq() > written.seq()) {
            state = RunState.fold(state, entry);
        }
        try {
            if (isNew) {
                rows.put(entry);
            }
        } catch (SQLException e) {
            throw new UncheckedSqlException(e);
        }
    }

    private void putRun(ProjectionDatabase database, RunState now, boolean live) throws SQLException {
        RunEnded ended = now.ended();
        VerifyFinished verdict = now.verdict();
        Usage usage = now.agents().usage();
        database.put(
                "_runs",
                run,
                now.status(live).label(),
                Text.label(now.start().mode()),
                ValueClipping.prose(now.start().goal()),
                ended == null ? null : ValueClipping.prose(ended.reason()),
                now.startedAt(),
                now.activeMillis(),
                now.start().base(),
                now.integration().hasBranch() ? now.integration().tip() : null,
                verdict == null ? null : verdict.green(),
                usage.inputTokens(),
                usage.cachedTokens(),
                usage.outputTokens(),
                usage.costUsd(),
                verdict == null ? null : BranchTip.subjectOf(verdict),
                verdict == null || verdict.tests() == null
                        ? null
                        : verdict.tests().toJson(MAX_LISTED).toString(),
                Json.MAPPER
                        .valueToTree(now.warnings().stream()
                                .limit(MAX_LISTED)
                                .map(warning -> Text.clip(warning, 1000))
                                .toList())
                        .toString());
    }

    private void putTasks(ProjectionDatabase database, RunState now, boolean onlyChanges) throws SQLException {
        if (!onlyChanges) {
            database.update("delete from _tasks where run = ?", run);
            writtenTasks = Map.of();
        }
        Map<String, List<@Nullable Object>> tasks = new LinkedHashMap<>();
        now.tasks().listed().forEach(task -> tasks.put(task.id(), rowOf(task, now)));
        for (Map.Entry<String, List<@Nullable Object>> old : writtenTasks.entrySet()) {
            if (!old.getValue().equals(tasks.get(old.getKey()))) {
                database.update(
                        "delete from _tasks where run = ? and position = ? and id = ?",
                        old.getValue().subList(0, 3).toArray());
            }
        }
        for (Map.Entry<String, List<@Nullable Object>> task : tasks.entrySet()) {
            if (!task.getValue().equals(writtenTasks.get(task.getKey()))) {
                database.put("_tasks", task.getValue().toArray());
            }
        }
        writtenTasks = tasks;
    }

    private List<@Nullable Object> rowOf(TaskState task, RunState now) {
        TaskState.Ending ending = task.ending();
        AgentView agent = now.agents().find(task.id());
        Usage usage = agent == null ? Usage.NONE : agent.usage();
        return Arrays.<@Nullable Object>asList(
                run,
                task.order(),
                task.id(),
                task.status().label(),
                ending == null ? null : ending.limit(),
                ending == null ? null : ValueClipping.prose(ending.reason()),
                agent == null ? 0 : agent.steps(),
                agent == null ? 0 : agent.millis(),
                usage.inputTokens(),
                usage.outputTokens(),
                usage.costUsd(),
                ValueClipping.prose(now.report(task)));
    }

    @Override
    public void close() {
        reader.close();
    }
}
