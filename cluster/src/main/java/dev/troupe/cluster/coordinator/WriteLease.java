package dev.troupe.cluster.coordinator;

import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.runtime.ModelGate;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.AgentPlaced;
import dev.troupe.state.journal.EventLog;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.Usage;
import dev.troupe.support.text.UserError;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The right of one node to write for one agent. An agent has one attempt open at most, and a closed one writes nothing,
 * whatever its node believes. That alone is what keeps a run safe when the cluster splits.
 */
final class WriteLease {
    private final String agent;
    private final int number;
    private final EventLog journal;
    private final ModelGate gate;
    private CompletableFuture<?> lastWrite = CompletableFuture.completedFuture(null);
    private ModelGate.@Nullable Claim claim;
    private boolean open = true;
    private boolean revoked;
    private boolean fruitful;

    WriteLease(String agent, int number, EventLog journal, ModelGate gate) {
        this.agent = agent;
        this.number = number;
        this.journal = journal;
        this.gate = gate;
    }

    int number() {
        return number;
    }

    /** Journals that it starts. */
    synchronized CompletableFuture<?> place(String node) {
        lastWrite = write(List.of(new EventDraft(agent, new AgentPlaced(node, number))));
        return lastWrite;
    }

    /** @param files brings in what the events name. It is not started for an attempt that is closed. */
    synchronized CompletableFuture<List<JournalEntry>> append(
            Supplier<CompletableFuture<?>> files, List<EventDraft> drafts) {
        checkOpen();
        CompletableFuture<List<JournalEntry>> written = files.get().thenCompose(kept -> {
            markFruitful();
            return write(drafts);
        });
        lastWrite = written;
        return written;
    }

    private synchronized void markFruitful() {
        fruitful = true;
    }

    synchronized boolean isRevoked() {
        return revoked;
    }

    /** Whether its node has journalled anything. */
    synchronized boolean isFruitful() {
        return fruitful;
    }

    private synchronized CompletableFuture<List<JournalEntry>> write(List<EventDraft> drafts) {
        return revoked ? CompletableFuture.failedFuture(refusal(agent, number)) : journal.append(drafts);
    }

    synchronized CompletableFuture<List<JournalEntry>> load() {
        checkOpen();
        return journal.load(agent);
    }

    synchronized CompletableFuture<ModelGate.Admission> admit(ModelGate.Claim wanted) {
        checkOpen();
        settle(null);
        claim = wanted;
        return gate.admit(wanted);
    }

    synchronized void replyBegan() {
        Optional.ofNullable(claim).ifPresent(gate::started);
    }

    /** With neither a usage nor a failure, the call was abandoned. */
    synchronized void settle(@Nullable Usage usage, ModelOutcome.@Nullable Failed failure) {
        if (claim != null) {
            settle(
                    usage == null
                            ? failure
                            : new ModelOutcome.Answered(
                                    new Reply(claim.model(), "", List.of(), Reply.Stop.COMPLETE, usage, null)));
        }
    }

    private void settle(@Nullable ModelOutcome outcome) {
        ModelGate.Claim held = claim;
        claim = null;
        if (held != null) {
            gate.settle(held, outcome);
        }
    }

    /**
     * Takes nothing new, and frees what its model call had reserved. A write that is under way goes through, since its
     * snapshot may be pinned already.
     *
     * @return completes after that write, so the next attempt reads all of this one
     */
    synchronized CompletableFuture<?> close() {
        open = false;
        settle(null);
        return lastWrite.handle((written, failure) -> Boolean.TRUE);
    }

    /** Closes it, and refuses a write that is under way too: the run may be about to record its end. */
    @SuppressWarnings("FutureReturnValueIgnored")
    synchronized void revoke() {
        revoked = true;
        close();
    }

    synchronized void checkOpen() {
        if (!open) {
            throw refusal(agent, number);
        }
    }

    static UserError refusal(String agent, int number) {
        return new UserError("attempt " + number + " of " + agent + " is over, so it was refused");
    }
}
