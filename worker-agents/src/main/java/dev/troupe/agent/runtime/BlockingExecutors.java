package dev.troupe.agent.runtime;

import dev.troupe.support.io.Threads;
import dev.troupe.support.log.Unawaited;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads for work that blocks, so that no actor's dispatcher does. */
public final class BlockingExecutors implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BlockingExecutors.class);

    private static final int QUICK_THREADS = Math.max(4, Runtime.getRuntime().availableProcessors());
    private static final int SECONDS_TO_STOP = 5;

    private final ExecutorService quick = Executors.newFixedThreadPool(QUICK_THREADS, Threads.named("troupe-quick"));
    private final ExecutorService slow = Executors.newCachedThreadPool(Threads.named("troupe-slow"));

    /** For work that only computes or reads files. A thousand agents share a few threads. */
    public <T> CompletableFuture<T> quickly(Callable<T> work) {
        return start(quick, work);
    }

    /** For work that waits on processes. It gets a thread of its own. */
    public <T> CompletableFuture<T> slowly(Callable<T> work) {
        return start(slow, work);
    }

    /** Cancelling the future interrupts the thread. */
    private static <T> CompletableFuture<T> start(ExecutorService threads, Callable<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Future<?> running = threads.submit(() -> {
            try {
                result.complete(work.call());
            } catch (Throwable failure) {
                if (!result.completeExceptionally(failure)) {
                    LOG.debug("Work failed after it was cancelled.", failure);
                }
            }
        });
        Unawaited.logFailure(
                "Interrupting cancelled work",
                result.handle((value, failure) -> result.isCancelled() && running.cancel(true)));
        return result;
    }

    /** Interrupts all work, and waits until its processes are dead. */
    @Override
    public void close() {
        quick.shutdownNow();
        slow.shutdownNow();
        try {
            slow.awaitTermination(SECONDS_TO_STOP, TimeUnit.SECONDS);
            quick.awaitTermination(SECONDS_TO_STOP, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
