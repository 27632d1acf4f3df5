package dev.troupe.app.view;

import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.AgentEvent.ToolStarted;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.state.run.TaskTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out from a run's events which commands are running. */
public final class RunningCommands {
    /**
     * @param task null for setup and verify
     * @param purpose setup, verify, each, run, check or tool
     */
    public record Running(@Nullable String task, String purpose, String command) {}

    private final List<Running> setups = new ArrayList<>();
    private final Map<String, Running> ofAgents = new LinkedHashMap<>();
    private @Nullable Running verify;

    /** @param state the state after the entry */
    public void accept(RunState state, JournalEntry entry) {
        Event event = entry.event();
        String agent = entry.agent();
        if (event instanceof RunEvent.RunEnded || event instanceof RunEvent.RunResumed) {
            // An agent's command stays, since a resume runs it again with no further event.
            setups.clear();
            verify = null;
        } else if (event instanceof RunEvent.SetupStarted started) {
            setups.add(new Running(null, "setup", started.command()));
        } else if (event instanceof RunEvent.SetupFinished finished) {
            setups.remove(new Running(null, "setup", finished.command()));
        } else if (event instanceof RunEvent.VerifyStarted started) {
            verify = new Running(null, "verify", started.command());
        } else if (event instanceof RunEvent.VerifyFinished || event instanceof RunEvent.PlanTried) {
            verify = null;
        } else if (agent != null && event instanceof AgentEvent own) {
            ofAgents.compute(agent, (id, before) -> after(state, id, own));
        }
    }

    private static @Nullable Running after(RunState state, String agent, AgentEvent event) {
        if (event instanceof AgentAssigned assigned) {
            String run = assigned.assignment().commands().run();
            return run == null ? null : new Running(agent, "run", run);
        } else if (event instanceof ToolStarted tool && tool.arguments().hasNonNull("command")) {
            return new Running(agent, "tool", tool.arguments().path("command").asText());
        }
        boolean checks = (event instanceof ModelReplied replied
                        && replied.reply().calls().isEmpty())
                || (event instanceof CommandFinished command
                        && command.passed()
                        && command.purpose() != CommandFinished.Purpose.CHECK);
        String check =
                checks ? state.agents().get(agent).assignment().commands().check() : null;
        return check == null ? null : new Running(agent, "check", check);
    }

    /** Whether the next thing that the agent does is to run a command. */
    public boolean isDue(String agent) {
        return ofAgents.containsKey(agent);
    }

    /** @param isPrinting whether a task's log ends inside a command. The journal only tells that one is due. */
    public List<Running> list(RunState state, Predicate<String> isPrinting, int max) {
        Stream<Running> listings = state.tasks().in(TaskTable.Group.DUE).stream()
                .filter(task -> task.shard() == null)
                .flatMap(RunningCommands::listing);
        Stream<Running> ofTasks = Stream.concat(listings, ofAgents.values().stream())
                .filter(running -> running.task() != null && isPrinting.test(running.task()));
        return Stream.concat(
                        Stream.concat(Stream.ofNullable(verify), setups.stream().distinct()), ofTasks)
                .limit(max)
                .toList();
    }

    private static Stream<Running> listing(TaskState task) {
        Plan.Each each = task.spec().each();
        String command = each == null ? null : each.from() == null ? each.order() : each.from();
        return command == null ? Stream.empty() : Stream.of(new Running(task.id(), "each", command));
    }
}
