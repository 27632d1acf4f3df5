package dev.troupe.state.sql;

import static java.util.stream.Collectors.joining;

import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.RunEvent.PlanAccepted;
import dev.troupe.state.event.RunEvent.RunEnded;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.event.Samples;
import dev.troupe.state.journal.Journal;
import dev.troupe.state.journal.Journals;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.state.memory.FileIds;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.model.Usage;
import dev.troupe.support.io.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A run whose journal a test writes. Closing it without {@link #end} leaves it interrupted. */
final class LiveRun implements AutoCloseable {
    static final FileIds NO_FILES = paths -> {
        throw new AssertionError("asked for " + paths);
    };

    final RunFolder folder;
    private final Journal journal;

    /** Starts a run with these tasks, each assigned to its agent. */
    LiveRun(RunFolders runs, String... tasks) {
        this(runs.create());
        Plan plan = Plan.of(
                "the goal",
                Stream.of(tasks)
                        .map(id -> Plan.Task.prompted(id, false, "prompt of " + id))
                        .toList());
        add(
                null,
                Samples.with(
                        RunStarted.class,
                        "run",
                        folder.id(),
                        "mode",
                        RunStarted.Mode.RUN,
                        "goal",
                        "the goal",
                        "base",
                        "base",
                        "plan",
                        plan,
                        "planOnly",
                        false),
                Samples.with(PlanAccepted.class));
        for (String task : tasks) {
            assign(task);
        }
        folder.announce();
    }

    LiveRun(RunFolder folder) {
        this.folder = folder;
        this.journal = Journals.open(folder.journal());
    }

    LiveRun add(String agent, Event... events) {
        journal.appendNow(
                Stream.of(events).map(event -> new EventDraft(agent, event)).toList());
        return this;
    }

    LiveRun assign(String agent) {
        return add(agent, Samples.with(AgentAssigned.class));
    }

    LiveRun note(String agent, String text) {
        return add(agent, new NoteAdded(text, Map.of(), false));
    }

    LiveRun reply(String agent, ToolCall... calls) {
        Reply reply = Samples.with(
                Reply.class,
                "model",
                "p/m",
                "calls",
                List.of(calls),
                "stop",
                Reply.Stop.COMPLETE,
                "usage",
                new Usage(100, 60, 0, 10, 0.5));
        return add(agent, Samples.with(ModelReplied.class, "reply", reply, "millis", 20L));
    }

    LiveRun call(String agent, String tool, String path, String result, boolean failed) {
        ToolCall call = new ToolCall("c1", tool, Json.object().put("path", path), null);
        return reply(agent, call).add(agent, ToolFinished.of(call, result, failed));
    }

    LiveRun end() {
        return add(null, Samples.with(RunEnded.class, "status", RunStatus.SUCCEEDED));
    }

    /** Returns the rows of a result, each as its values joined by bars. */
    static List<String> lines(QueryResult rows) {
        return rows.rows().stream()
                .map(row -> row.stream().map(String::valueOf).collect(joining("|")))
                .toList();
    }

    @Override
    public void close() {
        journal.close();
    }
}
