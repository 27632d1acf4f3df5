package dev.troupe.app.service;

import dev.troupe.state.event.EventKinds;
import dev.troupe.state.event.JournalEntry;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses a run's events by agent and by kind. An empty list of agents lets every agent pass. */
public record JournalFilter(List<String> agents, Set<String> kinds) {
    /** @param kinds each is a kind such as {@code note.added} or its first part such as {@code tool}; none means all */
    public static JournalFilter ofAny(List<String> agents, List<String> kinds) {
        Set<String> matching = new HashSet<>();
        kinds.forEach(name -> matching.addAll(EventKinds.matching(name)));
        return new JournalFilter(agents, kinds.isEmpty() ? EventKinds.all() : matching);
    }

    public static JournalFilter of(@Nullable String agent, @Nullable String kind) {
        return ofAny(agent == null ? List.of() : List.of(agent), kind == null ? List.of() : List.of(kind));
    }

    public boolean accepts(JournalEntry entry) {
        return accepts(entry.agent(), entry.kind());
    }

    public boolean accepts(@Nullable String agent, String kind) {
        return kinds.contains(kind) && (agents.isEmpty() || (agent != null && agents.contains(agent)));
    }
}
