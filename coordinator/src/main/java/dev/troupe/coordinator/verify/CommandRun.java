package dev.troupe.coordinator.verify;

import org.jspecify.annotations.Nullable;

/**
 * What one verify command did.
 *
 * @param tests null if it wrote no report
 * @param explained whether failing tests can account for a failure: it ran to its last step, that step wrote a report,
 *     every report could be read, and the runner did not stop at a failure
 */
public record CommandRun(
        String command,
        int exit,
        boolean timedOut,
        String output,
        long millis,
        @Nullable TestResults tests,
        boolean explained) {
    /** A second run of the same command decides how it ended, and a test that passed in either has passed. */
    CommandRun then(CommandRun again) {
        TestResults best = tests == null || again.tests == null ? tests : tests.orBetterIn(again.tests);
        return new CommandRun(
                command, again.exit, again.timedOut, again.output, millis + again.millis, best, again.explained);
    }
}
