package dev.troupe.state.run;

import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.Event;
import dev.troupe.support.text.Text;
import java.util.List;
import java.util.stream.Stream;
import org.pcollections.OrderedPSet;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** The files that each task has written and that cannot land, because git ignores them or no longer tracks them. */
record UnrecordedFiles(PSortedMap<String, OrderedPSet<String>> byAgent) {
    static final UnrecordedFiles NONE = new UnrecordedFiles(TreePMap.empty());

    UnrecordedFiles apply(String agent, Event event) {
        if (event instanceof ToolFinished tool) {
            return after(agent, tool.changed(), tool.unrecorded());
        } else if (event instanceof CommandFinished command) {
            return after(agent, command.changed(), command.unrecorded());
        }
        return event instanceof AgentAssigned ? new UnrecordedFiles(byAgent.minus(agent)) : this;
    }

    private UnrecordedFiles after(String agent, List<String> changed, List<String> unrecorded) {
        if (unrecorded.isEmpty() && !byAgent.containsKey(agent)) {
            return this;
        }
        OrderedPSet<String> paths = byAgent.getOrDefault(agent, OrderedPSet.empty())
                .minusAll(changed)
                .plusAll(unrecorded);
        return new UnrecordedFiles(paths.isEmpty() ? byAgent.minus(agent) : byAgent.plus(agent, paths));
    }

    /** A task that is still at work may yet add the file, so this is asked only when it has finished. */
    Stream<String> warningFor(String task) {
        return Stream.ofNullable(byAgent.get(task))
                .map(paths -> task + ": its change to " + Text.some(paths, 5)
                        + " did not land, because git ignores that path or the task untracked it.");
    }
}
