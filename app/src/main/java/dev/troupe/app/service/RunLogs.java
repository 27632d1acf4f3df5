package dev.troupe.app.service;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.state.journal.CommandLogs;
import dev.troupe.state.journal.LogPage;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the output of one task's commands, or of setup and verify, while another process may be writing it. */
public final class RunLogs {
    /** @param agent the task, shard or delegate whose command printed the text, or null for setup and verify */
    public record Piece(@Nullable String agent, String text) {}

    /** @param inCommand whether the log ends in the middle of a command's output */
    public record Page(@Nullable String agent, LogPage content, boolean inCommand) {}

    /** Puts shard 2 before shard 10. */
    private static final Comparator<String> BY_NUMBER =
            Comparator.comparingInt((String id) -> AgentIds.root(id).length()).thenComparing(Comparator.naturalOrder());

    private final RunFolder run;
    private final @Nullable String task;
    private final CommandLogs logs;
    private final Map<String, CommandLogs.Position> positions = new HashMap<>();

    /** @param task stands also for its shards and its delegates. One that the run cannot have is refused. */
    RunLogs(RunFolder run, @Nullable String task) {
        this(run, task, () -> RunState.read(run));
    }

    /** @param state is asked only if the task has no output */
    public RunLogs(RunFolder run, @Nullable String task, Supplier<RunState> state) {
        this.run = run;
        this.task = task;
        this.logs = new CommandLogs(run.logs());
        if (task != null && names().isEmpty()) {
            checkTask(task, state.get());
        }
    }

    private void checkTask(String id, RunState state) {
        Set<String> known = new TreeSet<>(state.agents().views().keySet());
        state.tasks().listed().stream().map(TaskState::id).forEach(known::add);
        state.planning().all().forEach(plan -> plan.tasks().forEach(spec -> known.add(spec.id())));
        // A live run may yet get its plan, and further shards, delegates and repairs.
        String owner = AgentIds.root(id).replaceFirst("\\.\\d+$", "");
        boolean mayCome = run.isLive()
                && (state.planning().accepted().isEmpty() || known.contains(owner) || AgentIds.isReserved(owner));
        if (!known.contains(id) && !mayCome) {
            throw new UserError("the run " + run.id() + " has no task '" + Text.line(id, 60) + "'."
                    + (known.isEmpty() ? "" : " Its tasks: " + Text.some(known, 20) + ".")
                    + " For setup and verify, name no task.");
        }
    }

    /** Lists the tasks, shards and delegates that have output. */
    public static List<String> tasksWithOutput(RunFolder run) {
        Comparator<String> byTask = Comparator.comparing(id -> id.split("[./]", 2)[0]);
        return new CommandLogs(run.logs())
                .names().stream()
                        .filter(name -> !name.equals(CommandLogs.RUN))
                        .sorted(byTask.thenComparing(BY_NUMBER))
                        .toList();
    }

    /** A progress bar redraws its line after a carriage return, and here each drawing gets a line. */
    public static String withPlainLineEnds(String text) {
        return text.replace("\r\n", "\n").replace('\r', '\n');
    }

    /** Reads a page of the task's own output or, if it has none, of the output of its first shard. */
    public Page page(int number) throws IOException {
        String name = names().stream().findFirst().orElse(requireNonNullElse(task, CommandLogs.RUN));
        return new Page(task == null ? null : name, logs.page(name, number), logs.endsInCommand(name));
    }

    /** Gives the sink all that has been printed since the last call. */
    public void read(Consumer<Piece> sink) throws IOException {
        for (String name : names()) {
            String agent = name.equals(CommandLogs.RUN) ? null : name;
            CommandLogs.Position from = positions.getOrDefault(name, CommandLogs.Position.START);
            positions.put(name, logs.read(name, from, text -> sink.accept(new Piece(agent, text))));
        }
    }

    /** Reads, and goes on reading until the run stops or no more is wanted. */
    public void follow(Consumer<Piece> sink, BooleanSupplier wantsMore) throws IOException, InterruptedException {
        while (true) {
            // The lock is checked before the read, so that the last output of a run that ends meanwhile is not missed.
            boolean more = wantsMore.getAsBoolean() && run.isLive();
            read(sink);
            if (!more) {
                return;
            }
            // With thousands of shards, each round opens thousands of files.
            Thread.sleep(RunJournal.POLL_MILLIS + positions.size());
        }
    }

    private List<String> names() {
        return task == null
                ? List.of(CommandLogs.RUN)
                : logs.names().stream()
                        .filter(name -> name.equals(task) || name.startsWith(task + ".") || name.startsWith(task + "/"))
                        .sorted(BY_NUMBER)
                        .toList();
    }
}
