package dev.troupe.app.view;

import static java.util.stream.Collectors.joining;

import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.model.TestComparison;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.List;

/** Shows a person why a verify is red: the tests at fault, and the end of the output where tests do not explain it. */
public final class VerifyFailureText {
    private static final int MAX_TESTS = 10;
    private static final int MAX_COMMANDS = 3;
    private static final int TAIL_LINES = 12;

    private VerifyFailureText() {}

    /** Returns an empty string if the verdict is green. */
    public static String explain(VerifyFinished verdict, String run) {
        List<String> parts = new ArrayList<>();
        TestComparison tests = verdict.tests();
        if (tests != null && !verdict.green()) {
            parts.add("Tests: " + verdict.describeTests(MAX_TESTS).replace("\n", "\n  "));
        }
        List<VerifyFinished.Check> failed = verdict.checks().stream()
                .filter(check -> check.finding() == VerifyFinished.Finding.FAILED
                        || check.finding() == VerifyFinished.Finding.STOPPED_EARLY)
                .toList();
        if (tests == null || tests.newFailures().isEmpty() || failed.size() > 1) {
            failed.stream()
                    .filter(check -> !check.output().isBlank())
                    .limit(MAX_COMMANDS)
                    .forEach(check -> parts.add("The end of verify's output"
                            + (verdict.checks().size() > 1 ? ", from " + Text.line(check.command(), 60) : "") + ":\n"
                            + tail(OutputPointers.forPeople(check.output(), run, null))));
        }
        if (failed.stream().anyMatch(check -> check.output().strip().lines().count() > TAIL_LINES)) {
            parts.add("All of the output: " + OutputPointers.command(run, null));
        }
        return String.join("\n", parts);
    }

    private static String tail(String output) {
        List<String> lines = output.strip().lines().toList();
        return lines.stream()
                .skip(Math.max(0, lines.size() - TAIL_LINES))
                .map(line -> "  " + Text.clip(line, 200))
                .collect(joining("\n"));
    }
}
