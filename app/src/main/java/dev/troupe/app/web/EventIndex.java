package dev.troupe.app.web;

import dev.troupe.app.service.JournalFilter;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.run.AgentIds;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each event's agent, its kind and whether it is a failure in memory, so that only the events that pass a filter
 * are read from disk.
 */
final class EventIndex {
    /** @param under an agent or a task, whose shards and delegates pass too */
    record Filter(JournalFilter events, @Nullable String under, boolean onlyFailures) {
        boolean accepts(@Nullable String agent, String kind, boolean failed) {
            return (failed || !onlyFailures)
                    && (under == null || (agent != null && AgentIds.isWithin(agent, under)))
                    && events.accepts(agent, kind);
        }
    }

    private final BitSet failures = new BitSet();
    private final List<@Nullable String> agents = new ArrayList<>();
    private final List<String> kinds = new ArrayList<>();
    private final Map<String, String> names = new HashMap<>();
    private final Map<String, Integer> counts = new TreeMap<>();

    void add(JournalEntry entry) {
        String agent = entry.agent();
        agents.add(agent == null ? null : names.computeIfAbsent(agent, name -> name));
        failures.set(kinds.size(), FailedEvents.includes(entry.event()));
        kinds.add(entry.kind());
        counts.merge(entry.kind(), 1, Integer::sum);
    }

    Map<String, Integer> counts() {
        return new TreeMap<>(counts);
    }

    int[] select(Filter filter, int before, int max) {
        return IntStream.iterate(Math.min(before - 1, kinds.size()), seq -> seq > 0, seq -> seq - 1)
                .filter(seq -> filter.accepts(agents.get(seq - 1), kinds.get(seq - 1), failures.get(seq - 1)))
                .limit(max)
                .toArray();
    }
}
