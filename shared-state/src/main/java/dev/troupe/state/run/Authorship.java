package dev.troupe.state.run;

import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.Event;
import dev.troupe.state.model.FileChange;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.HashTreePSet;
import org.pcollections.PMap;
import org.pcollections.PSet;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/** Which changes of each agent's latest attempt came from the plan's commands, and which from a model's tool calls. */
public final class Authorship {
    static final Authorship NONE = new Authorship(HashTreePMap.empty());

    /** The changes between two snapshots, all by a model or all by commands. */
    public record Stretch(boolean byModel, String from, String to) {}

    /** @param commandsOnly the paths that a command has changed and no model has */
    private record Work(PVector<Stretch> stretches, PSet<String> commandsOnly, PSet<String> byModel) {
        static final Work NONE = new Work(TreePVector.empty(), HashTreePSet.empty(), HashTreePSet.empty());

        Work plus(Stretch next, List<String> paths) {
            int last = stretches.size() - 1;
            boolean continues = last >= 0
                    && stretches.get(last).byModel() == next.byModel()
                    && stretches.get(last).to().equals(next.from());
            PVector<Stretch> all = continues
                    ? stretches.with(
                            last,
                            new Stretch(next.byModel(), stretches.get(last).from(), next.to()))
                    : stretches.plus(next);
            List<String> untouched =
                    paths.stream().filter(path -> !byModel.contains(path)).toList();
            return next.byModel()
                    ? new Work(all, commandsOnly.minusAll(paths), byModel.plusAll(paths))
                    : new Work(all, commandsOnly.plusAll(untouched), byModel);
        }
    }

    private final PMap<String, Work> byAgent;

    private Authorship(PMap<String, Work> byAgent) {
        this.byAgent = byAgent;
    }

    /** @param before the agent as it was before this event */
    Authorship apply(String agent, Event event, @Nullable AgentView before) {
        if (before == null || (event instanceof AgentAssigned assigned && assigned.snapshot() == null)) {
            return byAgent.containsKey(agent) ? new Authorship(byAgent.minus(agent)) : this;
        } else if (event instanceof ToolFinished tool && tool.snapshot() != null) {
            return plus(agent, new Stretch(true, before.snapshot(), tool.snapshot()), tool.changed());
        } else if (event instanceof CommandFinished command && command.snapshot() != null) {
            return plus(agent, new Stretch(false, before.snapshot(), command.snapshot()), command.changed());
        }
        return this;
    }

    private Authorship plus(String agent, Stretch stretch, List<String> paths) {
        return new Authorship(byAgent.plus(agent, of(agent).plus(stretch, paths)));
    }

    private Work of(String agent) {
        return byAgent.getOrDefault(agent, Work.NONE);
    }

    /** Returns an agent's changes in their order. */
    public List<Stretch> stretches(String agent) {
        return of(agent).stretches();
    }

    /** Whether a model had a hand in any of an agent's changes. */
    public boolean hasModelChanges(String agent) {
        return !of(agent).byModel().isEmpty();
    }

    /** Whether a model had a hand in a change that this agent landed. A file that moved as it landed counts as a model's. */
    public boolean isByModel(String agent, FileChange change) {
        Work work = of(agent);
        return hasModelChanges(agent)
                && (!work.commandsOnly().contains(change.path())
                        || (change.from() != null && work.byModel().contains(change.from())));
    }
}
