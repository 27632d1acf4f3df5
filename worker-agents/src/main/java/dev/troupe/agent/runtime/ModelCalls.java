package dev.troupe.agent.runtime;

import dev.troupe.agent.loop.AgentEffect;
import dev.troupe.agent.model.ModelClient;
import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.model.ModelRequest;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.support.log.Unawaited;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Takes a model call through the gate to the provider. No thread waits for either. */
final class ModelCalls {
    private final ModelClient client;
    private final ModelGate gate;
    private final BiConsumer<String, String> streamed;

    /** @param streamed hears each agent's text as it comes */
    ModelCalls(ModelClient client, ModelGate gate, BiConsumer<String, String> streamed) {
        this.client = client;
        this.gate = gate;
        this.streamed = streamed;
    }

    CompletableFuture<List<AgentEvent>> call(String agent, AgentEffect.CallModel call) {
        ModelRequest request = call.request();
        ModelGate.Claim claim = new ModelGate.Claim(
                agent,
                request.model(),
                Objects.hash(request.model(), request.system()),
                call.maxInput(),
                request.maxOutputTokens(),
                request.longCache());
        CompletableFuture<List<AgentEvent>> facts = new CompletableFuture<>();
        Unawaited.logFailure("Giving up a model call's place at the gate", facts.exceptionally(failure -> {
            gate.settle(claim, null);
            return List.of();
        }));
        gate.admit(claim)
                .thenAccept(admission -> {
                    if (admission instanceof ModelGate.Refused refused) {
                        facts.complete(
                                List.of(new AgentBlocked(refused.reason(), refused.everyone(), refused.limit())));
                    } else if (!facts.isDone()) {
                        send(claim, call, request.withOutput(((ModelGate.Admitted) admission).outputTokens()), facts);
                    }
                })
                .exceptionally(failure -> fail(facts, failure));
        return facts;
    }

    /** The agent's time runs from here: waiting at the gate is not its doing. */
    private void send(
            ModelGate.Claim claim,
            AgentEffect.CallModel call,
            ModelRequest request,
            CompletableFuture<List<AgentEvent>> facts) {
        long startedNanos = System.nanoTime();
        AtomicBoolean begun = new AtomicBoolean();
        CompletableFuture<ModelOutcome> exchange = client.send(request, new ModelClient.Listener() {
            @Override
            public void started() {
                begun.set(true);
                gate.started(claim);
            }

            @Override
            public void text(String piece) {
                streamed.accept(request.agent(), piece);
            }
        });
        Unawaited.logFailure("Cancelling a model call", facts.handle((events, failure) -> exchange.cancel(true)));
        exchange.thenApply(Optional::of)
                .completeOnTimeout(Optional.empty(), call.millisLeft(), TimeUnit.MILLISECONDS)
                .thenAccept(outcome -> {
                    gate.settle(claim, outcome.orElse(null));
                    long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startedNanos);
                    facts.complete(
                            outcome.isPresent() ? call.facts(outcome.get(), millis, begun.get()) : call.outOfTime());
                })
                .exceptionally(failure -> fail(facts, failure));
    }

    private static @Nullable Void fail(CompletableFuture<?> facts, Throwable failure) {
        facts.completeExceptionally(failure);
        return null;
    }
}
