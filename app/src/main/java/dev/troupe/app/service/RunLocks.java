package dev.troupe.app.service;

import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.text.Durations;
import dev.troupe.support.text.UserError;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Lets one action at a time steer each run. Steering a stopped run opens its journal, and a second action at that moment
 * would take the run for live. Actions on different runs never wait for each other.
 */
final class RunLocks {
    private final Map<String, Lock> locks = new ConcurrentHashMap<>();
    private final long maxWaitMillis;

    RunLocks(long maxWaitMillis) {
        this.maxWaitMillis = maxWaitMillis;
    }

    /** @throws UserError if another action holds the run for too long. This action has then not been tried. */
    void holding(RunFolder run, Runnable action) {
        Lock lock = locks.computeIfAbsent(run.id(), id -> new ReentrantLock(true));
        try {
            if (!lock.tryLock(maxWaitMillis, TimeUnit.MILLISECONDS)) {
                throw new UserError("an earlier request, such as a resume, still holds the run " + run.id() + " after "
                        + Durations.exact(maxWaitMillis) + ", so this one was not carried out. Try again in a moment.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UserError("the server is stopping, so this request was not carried out.", e);
        }
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }
}
