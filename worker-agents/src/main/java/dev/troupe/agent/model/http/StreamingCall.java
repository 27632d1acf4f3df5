package dev.troupe.agent.model.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.agent.model.BadReply;
import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.model.ModelOutcome.Answered;
import dev.troupe.agent.model.ModelOutcome.Failed;
import dev.troupe.agent.model.ModelOutcome.Fault;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.Usage;
import dev.troupe.support.log.Unawaited;
import dev.troupe.support.text.Durations;
import java.io.ByteArrayOutputStream;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One request in flight. The HTTP client calls it for the headers and then for the body, one call at a time; the timer
 * and the caller may end it from other threads.
 */
final class StreamingCall implements HttpResponse.BodyHandler<Void>, HttpResponse.BodySubscriber<Void> {
    static final int MAX_ERROR_BYTES = 64 << 10;

    /** How long a body may run on after its last event. If it ends by then, its connection is used again. */
    private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(2);

    final CompletableFuture<ModelOutcome> outcome = new CompletableFuture<>();

    private final CompletableFuture<Void> body = new CompletableFuture<>();
    private final ByteArrayOutputStream error = new ByteArrayOutputStream(0);
    private final ReplyReader reader;
    private final ProviderErrors failures;
    private final UnaryOperator<Reply> redactor;
    private final Supplier<@Nullable Usage> reportedUsage;
    private final Consumer<StreamingCall> onClosed;
    private volatile long heardNanos = System.nanoTime();
    private volatile boolean aborted;
    private volatile @Nullable CompletableFuture<?> response;
    private volatile Flow.@Nullable Subscription subscription;
    private volatile HttpHeaders headers = HttpHeaders.of(Map.of(), (name, value) -> true);
    private volatile int status;

    StreamingCall(
            ReplyReader reader,
            ProviderErrors failures,
            UnaryOperator<Reply> redactor,
            Supplier<@Nullable Usage> reportedUsage,
            Consumer<StreamingCall> onClosed) {
        this.reader = reader;
        this.failures = failures;
        this.redactor = redactor;
        this.reportedUsage = reportedUsage;
        this.onClosed = onClosed;
    }

    void start(HttpClient client, HttpRequest request) {
        CompletableFuture<?> sent = client.sendAsync(request, this);
        response = sent;
        CompletableFuture<?> ended = sent.handle((ignored, thrown) -> {
            // Once there is a body, its subscriber hears of a failure, in order with the bytes.
            if (thrown != null && subscription == null) {
                complete(status == 0 || isSuccess() ? failures.broken(thrown) : refused());
                onClosed.accept(this);
            }
            return null;
        });
        Unawaited.logFailure("Ending a model call that got no response", ended);
        Unawaited.logFailure("Aborting a cancelled model call", outcome.handle((ignored, cancelled) -> {
            if (cancelled != null) {
                abort();
            }
            return null;
        }));
        if (aborted) {
            abort();
        }
    }

    /** Ends the exchange if the server has been silent for too long. */
    void check(long nowNanos, long idleMillis) {
        long silentNanos = nowNanos - heardNanos;
        if (outcome.isDone()) {
            if (silentNanos > LINGER_NANOS) {
                abort();
            }
        } else if (silentNanos > TimeUnit.MILLISECONDS.toNanos(idleMillis)) {
            fail("sent nothing for " + Durations.exact(idleMillis) + ". If it needs longer, raise TROUPE_IDLE_TIME.");
        }
    }

    void fail(String problem) {
        complete(status == 0 || isSuccess() ? failures.of(Fault.PASSING, problem) : refused());
        abort();
    }

    @Override
    public HttpResponse.BodySubscriber<Void> apply(HttpResponse.ResponseInfo info) {
        heardNanos = System.nanoTime();
        headers = info.headers();
        status = info.statusCode();
        return this;
    }

    @Override
    public CompletionStage<Void> getBody() {
        return body;
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        subscription = given;
        if (aborted) {
            given.cancel();
        } else {
            given.request(Long.MAX_VALUE);
        }
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        for (ByteBuffer buffer : buffers) {
            if (outcome.isDone()) {
                return;
            }
            heardNanos = System.nanoTime();
            byte[] bytes = new byte[buffer.remaining()];
            buffer.get(bytes);
            try {
                take(bytes);
            } catch (RuntimeException e) {
                complete(failure(e));
                abort();
            }
        }
    }

    @Override
    public void onError(Throwable thrown) {
        end(thrown);
    }

    @Override
    public void onComplete() {
        end(null);
    }

    private void take(byte[] bytes) {
        if (isSuccess()) {
            if (reader.feed(bytes)) {
                complete(new Answered(reader.finish()));
            }
            return;
        }
        error.write(bytes, 0, Math.min(bytes.length, MAX_ERROR_BYTES - error.size()));
        if (error.size() == MAX_ERROR_BYTES) {
            complete(refused());
            abort();
        }
    }

    /** A connection that breaks after the server has said that it finished still gives a whole reply. */
    private void end(@Nullable Throwable thrown) {
        try {
            if (!outcome.isDone()) {
                complete(isSuccess() ? new Answered(reader.finish()) : refused());
            }
        } catch (RuntimeException e) {
            boolean explained = thrown == null || (e instanceof BadReply bad && bad.error != null);
            complete(explained ? failure(e) : failures.broken(Objects.requireNonNull(thrown)));
        } finally {
            body.complete(null);
            onClosed.accept(this);
        }
    }

    private void complete(ModelOutcome ended) {
        outcome.complete(
                ended instanceof Answered answered
                        ? new Answered(redactor.apply(answered.reply()))
                        : ((Failed) ended).withUsage(reportedUsage.get()));
    }

    private Failed failure(RuntimeException thrown) {
        return thrown instanceof BadReply bad
                ? failures.bad(bad, headers)
                : failures.of(Fault.PASSING, "sent a reply that could not be handled: " + thrown);
    }

    private Failed refused() {
        String text = error.toString(UTF_8);
        reader.readUsageOfError(text);
        return failures.refused(status, headers, text);
    }

    boolean wasUnauthorized() {
        return status == 401;
    }

    private boolean isSuccess() {
        return status / 100 == 2;
    }

    private void abort() {
        aborted = true;
        Flow.Subscription reading = subscription;
        if (reading != null) {
            reading.cancel();
        }
        CompletableFuture<?> sent = response;
        if (sent != null) {
            sent.cancel(true);
        }
        body.complete(null);
        onClosed.accept(this);
    }
}
