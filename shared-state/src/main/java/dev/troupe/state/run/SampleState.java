package dev.troupe.state.run;

import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.Event;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.model.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/**
 * The sample that {@code --sample} takes.
 *
 * @param picked the shards of the sample, by task
 * @param spent what each of those shards has used, over all its attempts and delegates
 * @param estimate what the rest will cost, from the end of the sample until the run is resumed
 */
public record SampleState(
        PMap<String, PVector<String>> picked, PMap<String, Usage> spent, RunEvent.@Nullable SampleEnded estimate) {
    static final SampleState NONE = new SampleState(HashTreePMap.empty(), HashTreePMap.empty(), null);

    public List<String> of(String task) {
        return picked.getOrDefault(task, TreePVector.empty());
    }

    SampleState apply(@Nullable String agent, Event event) {
        if (event instanceof RunEvent.SampleEnded ended) {
            return new SampleState(NONE.picked, NONE.spent, ended);
        } else if (agent == null) {
            return this;
        } else if (event instanceof RunEvent.ShardsPicked more && more.sample()) {
            PMap<String, Usage> all = spent;
            for (String shard : more.shards()) {
                all = all.plus(shard, Usage.NONE);
            }
            return new SampleState(
                    picked.plus(agent, TreePVector.from(of(agent)).plusAll(more.shards())), all, null);
        } else if (event instanceof AgentEvent.ModelReplied replied) {
            return plus(AgentIds.root(agent), replied.reply().usage());
        } else if (event instanceof AgentEvent.ContextSummarised summary) {
            return plus(AgentIds.root(agent), summary.usage());
        }
        return this;
    }

    SampleState resumed() {
        return estimate == null ? this : NONE;
    }

    private SampleState plus(String shard, Usage usage) {
        Usage before = spent.get(shard);
        return before == null ? this : new SampleState(picked, spent.plus(shard, before.plus(usage)), estimate);
    }
}
