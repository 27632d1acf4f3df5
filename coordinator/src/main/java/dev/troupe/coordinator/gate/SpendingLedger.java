package dev.troupe.coordinator.gate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.state.event.AgentEvent.ContextSummarised;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.model.Usage;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** What each agent has spent, by the journal. */
public final class SpendingLedger {
    private final Map<String, Usage> spent = new HashMap<>();

    public void accept(JournalEntry entry) {
        if (entry.event() instanceof ModelReplied replied) {
            add(entry, replied.reply().usage());
        } else if (entry.event() instanceof ContextSummarised summary) {
            add(entry, summary.usage());
        }
    }

    /** A call of unknown price must not make the others' cost unknown too. */
    private void add(JournalEntry entry, Usage usage) {
        Usage priced =
                new Usage(usage.inputTokens(), 0, 0, usage.outputTokens(), requireNonNullElse(usage.costUsd(), 0.0));
        spent.merge(requireNonNull(entry.agent()), priced, Usage::plus);
    }

    void forEach(BiConsumer<String, Usage> sink) {
        spent.forEach(sink);
    }
}
