package dev.troupe.coordinator.verify;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a test runner stopped at a failure. No report says so: the tests that never ran are just missing, on the
 * base as on the result. So it goes by the command's options, and by what runners print when a config file sets those.
 */
final class FailFast {
    /** A group holds the number of failures at which the runner stops, if that is given. */
    private static final Pattern OPTION = Pattern.compile("(?<![\\w-])(?:"
            + "--?(?:test\\.)?fail-?fast|--exitfirst|--stepwise|--bail|--max-?fail|--max-failures"
            + "|--stop-on-(?:failure|error|defect)|-D(?:surefire|failsafe)\\.skipAfterFailureCount"
            + ")(?![\\w-])(?:[= ](\\d{1,9}|false)\\b)?");

    /** These letters mean something else to other programs. */
    private static final Pattern SHORT_OPTION =
            Pattern.compile("\\b(?:(?:py\\.?test|playwright)\\b[^\\n;&|]* -[qvsl]*x[qvsl]*"
                    + "|unittest\\b[^\\n;&|]* -[qvb]*f[qvb]*|(?:jest|mocha)\\b[^\\n;&|]* -b)(?![\\w-])");

    /** Those of pytest and of cargo-nextest. */
    private static final Pattern NOTICE = Pattern.compile(
            "(?m)^!+ .*stopping after \\d+ failures? !+$|\\d+/\\d+ tests? (?:were|was) not run due to ");

    private FailFast() {}

    static boolean mayHaveStopped(String command, String output, @Nullable TestResults tests) {
        long failures = tests == null
                ? 0
                : tests.names().stream()
                        .filter(name -> tests.of(name).failing())
                        .count();
        String joined = command.replace("\\\n", " ");
        return NOTICE.matcher(output).find()
                || SHORT_OPTION.matcher(joined).find()
                || OPTION.matcher(joined).results().anyMatch(option -> isReached(option.group(1), failures));
    }

    private static boolean isReached(@Nullable String limit, long failures) {
        int max = limit == null ? 1 : limit.equals("false") ? 0 : Integer.parseInt(limit);
        return max > 0 && failures >= max;
    }
}
