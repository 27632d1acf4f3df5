package dev.troupe.cluster.coordinator;

import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.runtime.ModelGate;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.AgentPlaced;
import dev.troupe.state.journal.EventLog;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.Usage;
import dev.troupe.support.log.Unawaited;
import dev.troupe.support.text.UserError;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The right of one node to write for one attempt of one agent. An agent has at most one open lease, and a closed lease
 * writes nothing, whatever its node believes. That alone keeps a run safe when the cluster splits.
 */
final class WriteLease {
    private final String agent;
    private final EventLog journal;
    private final ModelGate gate;
    private CompletableFuture<?> lastWrite = CompletableFuture.completedFuture(null);
    private ModelGate.@Nullable Claim claim;
    private int attempt;
    private boolean open = true;
    private boolean revoked;
    private boolean progressed;

    WriteLease(String agent, EventLog journal, ModelGate gate) {
        this.agent = agent;
        this.journal = journal;
        this.gate = gate;
    }

    synchronized int attempt() {
        return attempt;
    }

    /** Journals that the attempt with this number starts on this node. */
    synchronized CompletableFuture<?> place(String node, int attempt) {
        this.attempt = attempt;
        lastWrite = write(List.of(new EventDraft(agent, new AgentPlaced(node, attempt))));
        return lastWrite;
    }

    /** @param files fetches the files that the events refer to. It is not called if the lease is closed. */
    synchronized CompletableFuture<List<JournalEntry>> append(
            Supplier<CompletableFuture<?>> files, List<EventDraft> drafts) {
        checkOpen();
        CompletableFuture<List<JournalEntry>> written = files.get().thenCompose(kept -> {
            markProgress();
            return write(drafts);
        });
        lastWrite = written;
        return written;
    }

    private synchronized void markProgress() {
        progressed = true;
    }

    synchronized boolean isRevoked() {
        return revoked;
    }

    /** Whether the node has journalled anything under this lease. */
    synchronized boolean hasProgressed() {
        return progressed;
    }

    private synchronized CompletableFuture<List<JournalEntry>> write(List<EventDraft> drafts) {
        return revoked ? CompletableFuture.failedFuture(refusal(agent, attempt)) : journal.append(drafts);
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

    /** Ends the current model call. If there is neither a usage nor a failure, the call was abandoned. */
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
     * Refuses further requests, and frees the budget that the agent's model call had reserved. A write that is under
     * way goes through, since a ref may already point at its snapshot.
     *
     * @return a future that completes after that write, so that the next attempt reads all events of this one
     */
    synchronized CompletableFuture<?> close() {
        open = false;
        settle(null);
        return lastWrite.handle((written, failure) -> Boolean.TRUE);
    }

    /**
     * Closes the lease, and also refuses a write that is under way, because the run may be about to record the agent's
     * end.
     */
    synchronized void revoke() {
        revoked = true;
        Unawaited.logFailure("Closing a revoked lease", close());
    }

    synchronized void checkOpen() {
        if (!open) {
            throw refusal(agent, attempt);
        }
    }

    static UserError refusal(String agent, int attempt) {
        return new UserError("attempt " + attempt + " of " + agent + " is over, so it was refused");
    }
}
