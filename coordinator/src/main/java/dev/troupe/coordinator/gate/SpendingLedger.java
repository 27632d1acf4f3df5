package dev.troupe.coordinator.gate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.AgentEvent.ContextSummarised;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.AgentEvent.ModelRequested;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.model.Usage;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * What each agent has spent, by the journal.
 *
 * <p>A provider bills the input of a call that broke off or that a kill cut short, and may report no usage for it. Such a
 * call counts as the most that its input can be. The journal cannot tell it from a call that was still waiting for its
 * turn when the process ended, so that one counts too.
 */
public final class SpendingLedger {
    private final Map<String, Usage> spent = new HashMap<>();
    /** By agent, the input of its call that has no recorded outcome yet. */
    private final Map<String, Usage> unanswered = new HashMap<>();

    private Usage cutOff = Usage.NONE;

    public void accept(JournalEntry entry) {
        if (entry.event() instanceof ModelRequested request) {
            settle(entry, true);
            unanswered.put(
                    requireNonNull(entry.agent()), new Usage(request.maxInputTokens(), 0, 0, 0, request.maxInputUsd()));
        } else if (entry.event() instanceof ModelReplied replied) {
            answer(entry, replied.reply().usage());
        } else if (entry.event() instanceof ContextSummarised summary) {
            answer(entry, summary.usage());
        } else if (entry.event() instanceof ModelFailed failed) {
            Usage reported = failed.usage();
            if (reported == null) {
                settle(entry, failed.billed());
            } else {
                answer(entry, reported);
            }
        } else if (entry.event() instanceof AgentBlocked) {
            settle(entry, false);
        }
    }

    /** A reply with no usage stands for an error in which the server could not parse the model's call. */
    private void answer(JournalEntry entry, Usage usage) {
        settle(entry, usage.tokens() == 0);
        add(entry, usage);
    }

    private void settle(JournalEntry entry, boolean billed) {
        Usage input = unanswered.remove(entry.agent());
        if (input != null && billed) {
            cutOff = cutOff.plus(input);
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

    /** The input of all calls that reported no usage. It belongs to no agent, since some were never admitted. */
    Usage cutOff() {
        return unanswered.values().stream().reduce(cutOff, Usage::plus);
    }
}
