package dev.troupe.state.sql;

import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.ContextSummarised;
import dev.troupe.state.event.AgentEvent.DelegationAnswered;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.AgentEvent.ModelRequested;
import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.AgentPlaced;
import dev.troupe.state.event.RunEvent.BranchSet;
import dev.troupe.state.event.RunEvent.LandingDeferred;
import dev.troupe.state.event.RunEvent.LandingStaged;
import dev.troupe.state.event.RunEvent.NodeJoined;
import dev.troupe.state.event.RunEvent.NodeLeft;
import dev.troupe.state.event.RunEvent.PlanAccepted;
import dev.troupe.state.event.RunEvent.RunEnded;
import dev.troupe.state.event.RunEvent.TaskClosed;
import dev.troupe.state.event.RunEvent.TaskLanded;
import dev.troupe.state.event.RunEvent.TaskSharded;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.model.Usage;
import dev.troupe.support.text.Text;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes the rows that each event of one run adds to the tables. */
final class EventRows {
    /**
     * The events whose data every agent may read. Any other kind, including one that is added later, is visible only to
     * its own agent.
     */
    private static final Set<Class<? extends Event>> SHARED = Set.of(
            NoteAdded.class,
            AgentEnded.class,
            AgentPlaced.class,
            NodeJoined.class,
            NodeLeft.class,
            ModelRequested.class,
            PlanAccepted.class,
            RunEvent.TaskAbandoned.class,
            BranchSet.class,
            RunEvent.TaskRequeued.class,
            TaskSharded.class,
            TaskClosed.class,
            LandingStaged.class,
            LandingDeferred.class,
            TaskLanded.class,
            RunEvent.RunWarned.class,
            RunEnded.class);

    private static final int MAX_NAME_CHARACTERS = 128;

    private final ProjectionDatabase database;
    private final String run;
    private final FileChangeRows fileChanges;

    EventRows(ProjectionDatabase database, String run) {
        this.database = database;
        this.run = run;
        this.fileChanges = new FileChangeRows(database, run);
    }

    static void putFiles(ProjectionDatabase database, String run, long seq, Map<String, String> files)
            throws SQLException {
        for (Map.Entry<String, String> file : files.entrySet()) {
            database.put("_files", run, seq, file.getKey(), file.getValue());
        }
    }

    void put(JournalEntry entry) throws SQLException {
        putEvent(entry);
        Event event = entry.event();
        if (event instanceof ModelReplied replied) {
            Reply reply = replied.reply();
            putModelCall(entry, reply.model(), "step", Text.label(reply.stop()), replied.millis(), reply.usage());
            putToolCalls(entry, reply.calls());
        } else if (event instanceof ContextSummarised summary) {
            putModelCall(entry, summary.model(), "summary", "complete", summary.millis(), summary.usage());
        } else if (event instanceof ModelFailed failed) {
            putModelCall(entry, failed.model(), null, "failed", failed.millis(), failed.spent());
        } else if (event instanceof ToolFinished finished) {
            putResult(entry, finished.call(), finished.error(), finished.millis());
        } else if (event instanceof DelegationAnswered answer) {
            putResult(entry, answer.call(), answer.error(), answer.millis());
        } else if (event instanceof NoteAdded note) {
            database.put("_notes", run, entry.seq(), entry.time(), entry.agent(), ValueClipping.prose(note.text()));
            putFiles(database, run, entry.seq(), note.files());
        } else if (event instanceof TaskLanded landed) {
            fileChanges.put(
                    new FileChangeRows.Landing(entry.seq(), entry.time(), entry.agent()),
                    landed.commit(),
                    landed.changes());
        } else if (event instanceof RunEvent.BranchRewritten rewrite) {
            fileChanges.rewrite(rewrite);
        }
    }

    private void putEvent(JournalEntry entry) throws SQLException {
        String data = ValueClipping.data(entry.event());
        boolean shared = SHARED.contains(entry.event().getClass());
        database.put("_events", run, entry.seq(), entry.time(), entry.agent(), entry.kind(), shared ? data : null);
        if (!shared) {
            database.put("_turns", run, entry.seq(), entry.agent(), data);
        }
    }

    private void putModelCall(
            JournalEntry entry, String model, @Nullable String purpose, String outcome, long millis, Usage usage)
            throws SQLException {
        database.put(
                "_model_calls",
                run,
                entry.seq(),
                entry.time(),
                entry.agent(),
                model,
                purpose,
                outcome,
                millis,
                usage.inputTokens(),
                usage.cachedTokens(),
                usage.outputTokens(),
                usage.costUsd());
    }

    private void putToolCalls(JournalEntry entry, List<ToolCall> calls) throws SQLException {
        for (int position = 0; position < calls.size(); position++) {
            ToolCall call = calls.get(position);
            database.put(
                    "_tool_calls",
                    run,
                    entry.seq(),
                    position,
                    entry.time(),
                    entry.agent(),
                    call.id(),
                    Text.clip(call.name(), MAX_NAME_CHARACTERS),
                    null,
                    null,
                    null);
        }
    }

    /** An earlier attempt may have left a call of the same id open, so the result goes to the latest. */
    private void putResult(JournalEntry entry, String call, boolean failed, long millis) throws SQLException {
        database.update("""
                update _tool_calls set failed = ?4, millis = ?5, result_seq = ?6
                where run = ?1 and (seq, position) = (
                    select seq, position from _tool_calls indexed by _open_calls
                    where run = ?1 and agent = ?2 and call = ?3 and result_seq is null
                    order by seq desc, position limit 1)
                """, run, entry.agent(), call, failed, millis, entry.seq());
    }
}
