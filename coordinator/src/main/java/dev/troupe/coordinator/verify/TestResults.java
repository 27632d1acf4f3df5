package dev.troupe.coordinator.verify;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What became of each test of one command, by name.
 *
 * <p>A name can come more than once: as attempts at one test, or as tests that share it. No report says which. So a
 * failure that a pass follows is taken for a retry, and the count of passes on the base settles the doubt.
 */
public final class TestResults {
    static final int MAX_TESTS = 500_000;
    private static final int MAX_MESSAGES = 2000;

    public enum Outcome {
        PASSED,
        FAILED,
        SKIPPED
    }

    /**
     * @param failing whether its last attempt failed
     * @param retried whether an attempt failed before one that passed
     */
    record Tally(int passed, int skipped, boolean failing, boolean retried) {
        static final Tally NONE = new Tally(0, 0, false, false);

        Tally then(Tally later) {
            return new Tally(
                    passed + later.passed,
                    skipped + later.skipped,
                    later.failing || (failing && later.passed == 0),
                    retried || later.retried || (failing && later.passed > 0));
        }
    }

    private final Map<String, Tally> tallies = new HashMap<>();
    private final Map<String, String> messages = new HashMap<>();

    /** @param name on one line */
    public void add(String name, Outcome outcome, String message) {
        add(
                name,
                new Tally(
                        outcome == Outcome.PASSED ? 1 : 0,
                        outcome == Outcome.SKIPPED ? 1 : 0,
                        outcome == Outcome.FAILED,
                        false));
        if (outcome == Outcome.FAILED) {
            addMessage(name, message);
        }
    }

    /** Adds the tests of a report that was written later. */
    void addAll(TestResults later) {
        later.tallies.forEach(this::add);
        later.messages.forEach(this::addMessage);
    }

    private void add(String name, Tally tally) {
        tallies.merge(name, tally, Tally::then);
    }

    private void addMessage(String name, String message) {
        if (messages.size() < MAX_MESSAGES) {
            messages.putIfAbsent(name, message);
        }
    }

    /** Takes the entries so far of this name for mere attempts. */
    void forget(String name) {
        tallies.remove(name);
    }

    /** Each test as it did best, in this run of a command or in a second one. */
    TestResults orBetterIn(TestResults again) {
        TestResults best = new TestResults();
        best.addAll(this);
        again.tallies.forEach((name, tally) -> best.tallies.merge(
                name,
                tally,
                (first, second) -> second.passed() > first.passed()
                                || (second.passed() > 0 && second.passed() == first.passed() && !second.failing())
                        ? second
                        : first));
        again.messages.forEach(best::addMessage);
        return best;
    }

    Set<String> names() {
        return tallies.keySet();
    }

    Tally of(String name) {
        return tallies.getOrDefault(name, Tally.NONE);
    }

    String messageOf(String name) {
        return messages.getOrDefault(name, "");
    }

    /** The stored form, a line for each name: how often it passed, failed and was skipped, then the name. */
    String encode() {
        StringBuilder text = new StringBuilder();
        new TreeMap<>(tallies)
                .forEach((name, tally) -> text.append(tally.passed())
                        .append(tally.failing() ? " 1 " : " 0 ")
                        .append(tally.skipped())
                        .append(' ')
                        .append(name)
                        .append('\n'));
        return text.toString();
    }

    static TestResults decode(String text) {
        TestResults results = new TestResults();
        text.lines()
                .map(line -> line.split(" ", 4))
                .forEach(fields -> results.add(
                        fields[3],
                        new Tally(
                                Integer.parseInt(fields[0]),
                                Integer.parseInt(fields[2]),
                                fields[1].equals("1"),
                                false)));
        return results;
    }
}
