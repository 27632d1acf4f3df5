package dev.troupe.coordinator.gate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.state.AgentEvent.ContextSummarised;
import dev.troupe.state.AgentEvent.ModelReplied;
import dev.troupe.state.Entry;
import dev.troupe.state.Usage;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** What each agent has spent, by the journal. */
public final class Ledger {
    private final Map<String, Usage> spent = new HashMap<>();

    public void accept(Entry entry) {
        if (entry.event() instanceof ModelReplied replied) {
            add(entry, replied.reply().usage());
        } else if (entry.event() instanceof ContextSummarised summary) {
            add(entry, summary.usage());
        }
    }

    /** A call of unknown price must not make the others' cost unknown too. */
    private void add(Entry entry, Usage usage) {
        Usage priced =
                new Usage(usage.inputTokens(), 0, 0, usage.outputTokens(), requireNonNullElse(usage.costUsd(), 0.0));
        spent.merge(requireNonNull(entry.agent()), priced, Usage::plus);
    }

    void forEach(BiConsumer<String, Usage> sink) {
        spent.forEach(sink);
    }
}
