package dev.troupe.coordinator.machine;

import static java.util.stream.Collectors.joining;

import dev.troupe.config.settings.Allowance;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.event.RunEvent.VerifyFinished.Check;
import dev.troupe.state.event.RunEvent.VerifyFinished.Finding;
import dev.troupe.state.model.TestComparison;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Says why a verify is red: at length to an agent, and in a sentence to the user. */
public final class VerdictText {
    /** The reason for a run's end holds this text if a repair was due and no model was set. */
    public static final String NO_MODEL = ", and there is no model to repair it.";

    private static final int MAX_CHARACTERS = 16_000;
    private static final int CHARACTERS_PER_TEST = 600;
    private static final int MAX_NAMES = 3;

    private VerdictText() {}

    /**
     * Describes the tests that make the verdict red and the output of each red command, in about {@code room}
     * characters.
     */
    public static String failures(VerifyFinished verdict, int room) {
        int share = Math.min(room, MAX_CHARACTERS);
        String tests = verdict.tests() == null
                ? ""
                : "Tests: " + verdict.describeTests(Math.max(MAX_NAMES, share / CHARACTERS_PER_TEST)) + "\n";
        List<Check> red =
                verdict.checks().stream().filter(check -> !check.passed()).toList();
        // If a test is gone but every command passed, the agent still needs to see how the tests are run.
        return tests + outputs(red.isEmpty() ? verdict.checks() : red, tests.isEmpty() ? share : share / 3);
    }

    static String outputs(List<Check> checks, int room) {
        return checks.stream()
                .map(check -> "$ " + check.command().strip() + "\n"
                        + Text.clipMiddle(check.output().strip(), Math.min(room, MAX_CHARACTERS) / checks.size())
                        + "\n[Exit code " + check.exit() + "]")
                .collect(joining("\n"));
    }

    /** Says what the tests show and what the user can do about it. Returns "" if they show nothing. */
    static String causes(VerifyFinished verdict) {
        TestComparison tests = verdict.tests();
        if (tests == null) {
            return "";
        }
        List<String> sentences = new ArrayList<>();
        if (!tests.newFailures().isEmpty()) {
            sentences.add("New failures: " + tests.newFailures().some(MAX_NAMES) + ".");
        }
        if (verdict.losesTests()) {
            sentences.add("Gone or skipped since the base: " + tests.lost().some(MAX_NAMES) + ".");
        }
        if (verdict.has(Finding.KNOWN_FAILURES) || verdict.has(Finding.STOPPED_EARLY)) {
            sentences.add("Failed on the base too: " + tests.knownFailures().some(MAX_NAMES) + ".");
        }
        if (verdict.has(Finding.STOPPED_EARLY)) {
            sentences.add(
                    "--allow known-failures excuses a command only if some of its tests pass, its last step is the one that"
                            + " reports them, every report can be read, and the runner does not stop at a failure. Give the tests a"
                            + " verify command of their own with no -x, --bail or --fail-fast, and pytest --continue-on-collection-errors.");
        } else if (isAllowable(verdict)) {
            sentences.add("To accept that, use resume" + allowFlags(verdict.allowancesNeeded()) + ".");
        }
        return String.join(" ", sentences);
    }

    /** Returns whether the verdict is red only for reasons that {@code --allow} can excuse. */
    public static boolean isAllowable(VerifyFinished verdict) {
        return !verdict.green() && !verdict.has(Finding.FAILED) && !verdict.has(Finding.STOPPED_EARLY);
    }

    public static String allowFlags(Collection<Allowance> allowances) {
        return allowances.stream()
                .map(allowance -> " --allow " + allowance.label())
                .collect(joining());
    }
}
