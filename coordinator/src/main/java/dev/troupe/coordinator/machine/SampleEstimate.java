package dev.troupe.coordinator.machine;

import dev.troupe.state.event.RunEvent;
import dev.troupe.state.model.Usage;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Works out what the shards that are left will cost, from the mean of each task's sample. */
final class SampleEstimate {
    private final List<String> remarks = new ArrayList<>();
    private int shards;
    private long tokens;
    private @Nullable Double dollars = 0.0;

    SampleEstimate(RunState state) {
        Map<String, Integer> left = new LinkedHashMap<>();
        List<String> uncounted = new ArrayList<>();
        for (TaskState task : state.tasks().in(TaskState.Phase.PENDING)) {
            if (task.shard() == null || state.sample().of(task.spec().id()).isEmpty()) {
                uncounted.add(task.spec().id());
            } else {
                left.merge(task.spec().id(), 1, Integer::sum);
            }
        }
        left.forEach((task, count) -> add(state, task, count));
        if (!uncounted.isEmpty()) {
            remarks.add(
                    "That leaves out the tasks that wait for them: " + Text.some(new TreeSet<>(uncounted), 5) + ".");
        }
    }

    private void add(RunState state, String task, int count) {
        List<String> sample = state.sample().of(task);
        List<String> byLearntCommand = sample.stream()
                .filter(shard -> {
                    AgentView agent = state.agents().find(shard);
                    return agent != null && agent.assignment().commands().learnt();
                })
                .toList();
        if (byLearntCommand.isEmpty() && state.tasks().get(sample.get(0)).spec().learn()) {
            remarks.add("That is with agents for all of " + task + ", and a learnt command will make it less.");
        }
        List<String> typical = byLearntCommand.isEmpty() ? sample : byLearntCommand;
        Usage spent = typical.stream()
                .map(shard -> state.sample().spent().getOrDefault(shard, Usage.NONE))
                .reduce(Usage.NONE, Usage::plus);
        Double cost = spent.costUsd();
        shards += count;
        tokens += spent.tokens() * count / typical.size();
        dollars = dollars == null || cost == null ? null : dollars + cost * count / typical.size();
    }

    RunEvent.SampleEnded event() {
        return new RunEvent.SampleEnded(shards, tokens, dollars);
    }

    String text() {
        String price = dollars == null ? " (price unknown)" : " and " + Text.dollars(dollars);
        String cost = tokens > 0
                ? ", at about " + Text.count(tokens, "token") + price
                : shards > 0 ? ". Going by the sample, it needs no model" : "";
        return ("The sample has run. The rest is " + Text.count(shards, "shard") + cost + ". "
                        + String.join(" ", remarks))
                .strip();
    }
}
