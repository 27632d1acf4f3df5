package dev.troupe.state.journal;

import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The part of a journal that actors use. */
public interface EventLog {
    /**
     * Commits all of the events or none. The future completes once they are on disk and the listener has received them.
     */
    CompletableFuture<List<JournalEntry>> append(List<EventDraft> drafts);

    /** Loads the entries of one agent, including all that were appended before this call. */
    CompletableFuture<List<JournalEntry>> load(String agent);

    /** Sets the listener that receives each commit, in order. It runs on the journal's thread and must not block. */
    void listen(Consumer<List<JournalEntry>> committed, Consumer<JournalFailure> failed);
}
