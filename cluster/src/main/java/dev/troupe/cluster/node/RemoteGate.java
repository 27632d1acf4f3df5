package dev.troupe.cluster.node;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.runtime.ModelGate;
import dev.troupe.cluster.protocol.Link;
import dev.troupe.cluster.protocol.Message.AdmissionResult;
import dev.troupe.cluster.protocol.Message.Admit;
import dev.troupe.cluster.protocol.Message.ReplyBegan;
import dev.troupe.cluster.protocol.Message.Settle;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Asks the coordinator's gate before each model call, so that all nodes share one budget and one back-off. */
final class RemoteGate implements ModelGate {
    private final Link link;
    private final ToIntFunction<String> attemptOf;

    RemoteGate(Link link, ToIntFunction<String> attemptOf) {
        this.link = link;
        this.attemptOf = attemptOf;
    }

    @Override
    public CompletableFuture<Admission> admit(Claim claim) {
        return link.ask(new Admit(claim.agent(), attemptOf.applyAsInt(claim.agent()), claim), AdmissionResult.class)
                .thenApply(
                        verdict -> verdict.admitted() == null ? requireNonNull(verdict.refused()) : verdict.admitted());
    }

    @Override
    public void started(Claim claim) {
        link.tell(new ReplyBegan(claim.agent(), attemptOf.applyAsInt(claim.agent())));
    }

    @Override
    public void settle(Claim claim, @Nullable ModelOutcome outcome) {
        link.tell(new Settle(
                claim.agent(),
                attemptOf.applyAsInt(claim.agent()),
                outcome instanceof ModelOutcome.Answered answered
                        ? answered.reply().usage()
                        : null,
                outcome instanceof ModelOutcome.Failed failed ? failed : null));
    }
}
