package dev.troupe.coordinator.simulation;

import java.util.PriorityQueue;
import java.util.Random;

/** The fake clock, what is due on it, and the one source of chance. */
final class Timeline {
    private record Due(long time, long order, Runnable action) implements Comparable<Due> {
        @Override
        public int compareTo(Due other) {
            return time == other.time ? Long.compare(order, other.order) : Long.compare(time, other.time);
        }
    }

    /** A mailbox or a write queue: it can be late, and it keeps its order. */
    final class Lane {
        private long last;

        void send(Runnable action) {
            last = Math.max(last, now + latency());
            after(last - now, action);
        }
    }

    final Random random;
    private final PriorityQueue<Due> queue = new PriorityQueue<>();
    private long now;
    private long order;
    private long steps;
    private long calmFrom;

    Timeline(long seed) {
        // The first draws of neighbouring seeds are nearly equal.
        random = new Random(seed * 0x9E3779B97F4A7C15L);
    }

    long now() {
        return now;
    }

    long steps() {
        return steps;
    }

    void allowFaultsFor(int moreSteps) {
        calmFrom = steps + moreSteps;
    }

    boolean isCalm() {
        return steps >= calmFrom;
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    boolean fault(double probability) {
        return !isCalm() && chance(probability);
    }

    @SafeVarargs
    final <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    long latency() {
        return random.nextInt(chance(0.1) ? 800 : 5);
    }

    void after(long millis, Runnable action) {
        queue.add(new Due(now + millis, order++, action));
    }

    /** Runs what is due next. Returns false if nothing is. */
    boolean step() {
        Due due = queue.poll();
        if (due == null) {
            return false;
        }
        now = due.time();
        steps++;
        due.action().run();
        return true;
    }

    /** A process that dies takes all that it was waiting for with it. */
    void clear() {
        queue.clear();
    }
}
