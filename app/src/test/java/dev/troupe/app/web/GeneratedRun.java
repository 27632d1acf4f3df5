package dev.troupe.app.web;

import dev.troupe.config.settings.Limits;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.ContextMasked;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.AgentEvent.ModelRequested;
import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.AgentEvent.ToolStarted;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.PlanAccepted;
import dev.troupe.state.event.RunEvent.RunEnded;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.event.RunEvent.TaskSharded;
import dev.troupe.state.journal.Journal;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.model.Usage;
import dev.troupe.support.io.Json;
import dev.troupe.support.io.Records;
import dev.troupe.workspace.git.Repository;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Writes the journal of a finished run of any size: one task, {@code callers}, whose shards each take some steps. */
public final class GeneratedRun {
    static final String RARE = "a-needle-in-the-first-shard";

    private static final int PARALLEL = 16;
    private static final long MILLIS_AN_EVENT = 20;
    private static final Plan.Task TASK = Records.with(
            Plan.Task.prompted("callers", false, "Move these files to Log."), "each", Plan.Each.of(List.of("**"), 1));

    private final List<JournalEntry> entries = new ArrayList<>();
    private final long start = System.currentTimeMillis();

    private GeneratedRun() {}

    /** Adds a run of 1,000 tasks and 100,000 events to the repository that is named. */
    public static void main(String[] arguments) {
        Repository repository = Repository.find(Path.of(arguments[0]), System.getenv());
        System.out.println(write(new RunFolders(repository.gitDirectory()), repository.head(), 1000, 24)
                .id());
    }

    /** A shard has four events a step and four more. Its context is masked halfway. */
    static RunFolder write(RunFolders runs, String base, int shards, int steps) {
        RunFolder folder = runs.create();
        GeneratedRun run = new GeneratedRun();
        String goal = "A generated run";
        run.add(
                null,
                new RunStarted(
                        folder.id(),
                        RunStarted.Mode.RUN,
                        goal,
                        base,
                        "",
                        Map.of(),
                        Plan.of(goal, List.of(TASK)),
                        false,
                        false,
                        null));
        run.add(null, new PlanAccepted(1, RunEvent.Author.USER));
        run.add(
                TASK.id(),
                new TaskSharded(
                        IntStream.range(0, shards)
                                .mapToObj(file -> new TaskSharded.Shard(List.of("f" + file), null))
                                .toList(),
                        0));
        for (int first = 1; first <= shards; first += PARALLEL) {
            run.work(
                    IntStream.range(first, Math.min(first + PARALLEL, shards + 1))
                            .mapToObj(number -> "callers." + number)
                            .toList(),
                    base,
                    steps);
        }
        run.add(null, new RunEnded(RunStatus.SUCCEEDED, null, false));
        try (Journal journal = Journal.tryOpen(folder.journal()).orElseThrow()) {
            for (int from = 0; from < run.entries.size(); from += 1000) {
                journal.copy(run.entries.subList(from, Math.min(from + 1000, run.entries.size())));
            }
        }
        folder.announce();
        return folder;
    }

    private void work(List<String> agents, String base, int steps) {
        Assignment assignment = new Assignment(
                Assignment.Duty.EDIT,
                base,
                "Rules.",
                "A brief.",
                "Log",
                Assignment.Bounds.NOTHING,
                Assignment.Commands.NONE,
                new Limits(steps, 600_000, 1_000_000, 5),
                null,
                null);
        agents.forEach(agent -> add(agent, new AgentAssigned(assignment)));
        for (int step = 1; step <= steps; step++) {
            for (String agent : agents) {
                if (step == steps / 2 + 1) {
                    add(agent, new ContextMasked(List.of(1), "Files changed: none."));
                }
                step(agent, step, 1000 + 500 * ((step - 1) % Math.max(1, steps / 2)));
            }
        }
        for (String agent : agents) {
            add(agent, new NoteAdded("A note of " + agent, Map.of(), false));
            add(agent, new AgentEnded(TaskStatus.DONE, null, null, "Moved."));
        }
    }

    private void step(String agent, int step, long tokens) {
        ToolCall read = new ToolCall("call-" + step, "read", Json.object().put("path", "src/" + agent + ".java"), null);
        String text = ("OldLog.write(" + step + ", \"" + agent + "\");\n").repeat(20)
                + (step == 1 && agent.equals("callers.1") ? RARE : "");
        add(agent, new ModelRequested(step, tokens, false, tokens, 0));
        add(
                agent,
                new ModelReplied(
                        new Reply(
                                "compatible/scripted",
                                "",
                                List.of(read),
                                Reply.Stop.COMPLETE,
                                new Usage(tokens, 800, 0, 50, 0.001),
                                null),
                        10));
        add(agent, new ToolStarted(read.id(), read.name(), read.arguments()));
        add(agent, ToolFinished.of(read, text, false));
    }

    private void add(String agent, Event event) {
        entries.add(new JournalEntry(entries.size() + 1L, start + entries.size() * MILLIS_AN_EVENT, agent, event));
    }
}
