package dev.troupe.app.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.coordinator.verify.Verifier;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.model.TestComparison;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.RunState;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shows a person why a verify is red: the tests at fault, and the end of the output where tests do not explain it. */
public final class VerifyFailureText {
    private static final int MAX_TESTS = 10;
    private static final int MAX_COMMANDS = 3;
    private static final int MAX_REPAIRS = 10;
    private static final int MAX_REPORT_CHARACTERS = 600;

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
                    .forEach(check -> parts.add("The end of " + (Verifier.failedInSetup(verdict) ? "setup" : "verify")
                            + "'s output"
                            + (verdict.checks().size() > 1 ? ", from " + Text.line(check.command(), 60) : "") + ":\n"
                            + failure(verdict, check, run).tail()));
        }
        if (failed.stream().anyMatch(check -> check.output().strip().lines().count() > CommandFailure.TAIL_LINES)) {
            parts.add("All of the output: " + OutputPointers.command(run, null));
        }
        return String.join("\n", parts);
    }

    private static CommandFailure failure(VerifyFinished verdict, VerifyFinished.Check check, String run) {
        String heading = Verifier.failedInSetup(verdict)
                ? "Setup exited with " + check.exit() + ", so verify could not run"
                : "Verify exited with " + check.exit() + (check.exit() == 0 ? ", but tests failed" : "");
        return CommandFailure.of(heading, check.command(), check.output(), run, null);
    }

    /** Returns the failing commands and the repairs that were tried, or null unless the run's verdict is red. */
    public static @Nullable ObjectNode toJson(RunView run) {
        VerifyFinished verdict = run.verdict();
        if (verdict == null || verdict.green()) {
            return null;
        }
        RunState state = run.state();
        ObjectNode json = Json.object().put("report_label", TaskFailure.REPORT_LABEL);
        ArrayNode commands = json.putArray("commands");
        verdict.checks().stream()
                .filter(check -> !check.passed())
                .forEach(check ->
                        commands.add(failure(verdict, check, state.id()).toJson()));
        json.set(
                "messages",
                Json.MAPPER.valueToTree(
                        verdict.tests() == null ? Map.of() : verdict.tests().messages()));
        ArrayNode repairs = json.putArray("repairs");
        IntStream.rangeClosed(Math.max(1, state.repairs() - MAX_REPAIRS + 1), state.repairs())
                .mapToObj(number -> state.tasks().find(AgentIds.REPAIR + "." + number))
                .filter(Objects::nonNull)
                .forEach(repair -> repairs.addObject()
                        .put("task", repair.id())
                        .put("status", repair.status().label())
                        .put(
                                "changed_files",
                                repair.isDone() ? repair.landing().changes().size() : 0)
                        .put("report", Text.line(state.report(repair), MAX_REPORT_CHARACTERS)));
        return json;
    }
}
