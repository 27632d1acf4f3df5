package dev.troupe.coordinator.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.coordinator.verify.TestResults.Outcome;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.event.RunEvent.VerifyFinished.Finding;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests are written in the order of their report: {@code a} passed, {@code a!} failed and {@code a?} was skipped. */
class VerdictBuilderTest {
    private Settings settings = Settings.defaults().with(Option.VERIFY, "test");

    private static CommandRun run(String tests, int exit, boolean explained) {
        TestResults results = new TestResults();
        for (String test : tests.split(" ")) {
            results.add(
                    test.replaceAll("[!?]", ""),
                    test.endsWith("!") ? Outcome.FAILED : test.endsWith("?") ? Outcome.SKIPPED : Outcome.PASSED,
                    "why");
        }
        return new CommandRun("test", exit, false, "", 1, tests.equals("none") ? null : results, explained);
    }

    private VerifyFinished judge(CommandRun onBase, CommandRun onResult) {
        RunPolicy runPolicy = RunPolicy.of(settings, List.of(), true);
        VerifyFinished base = new VerdictBuilder(new Job.Verify("base", VerifyFinished.Purpose.BASE, runPolicy, null))
                .verdict("t0", List.of(onBase), List.of());
        return new VerdictBuilder(new Job.Verify("tip", VerifyFinished.Purpose.RESULT, runPolicy, base))
                .verdict("t1", List.of(onResult), List.of());
    }

    @ParameterizedTest
    @CsvSource({
        // base, result, new failures, lost
        "a b,       a b c,     '',  ''",
        "a b,       a c,       '',  ''",
        "a b,       a b! b,    '',  ''",
        "a b!,      a b,       '',  ''",
        "a b?,      a,         '',  ''",
        "a X.classMethod!, a,  '',  ''",
        "none,      a,         '',  ''",
        "a b,       a b!,      b,   ''",
        "a,         a c!,      c,   ''",
        "a b b,     a b! b,    b,   ''",
        "a b b!,    a b! b!,   b,   ''",
        "a b,       a b?,      '',  b",
        "a b,       a b? c,    '',  b",
        "a b,       a,         '',  b",
        "a b b,     a b,       '',  b",
        "a b!,      a,         '',  b",
        "a b!,      a b?,      '',  b",
        "a b! c,    a b,       '',  c",
        "a b? c,    a b,       '',  c",
        "A.x A.y,   B.x,       '',  A.y",
        "a b,       none,      '',  a b"
    })
    void withExitCodeZeroTheTestsDecide(String base, String result, String newFailures, String lost) {
        VerifyFinished verdict = judge(run(base, 0, true), run(result, 0, true));

        assertThat(String.join(" ", verdict.tests().newFailures().first())).isEqualTo(newFailures);
        assertThat(String.join(" ", verdict.tests().lost().first())).isEqualTo(lost);
        assertThat(verdict.green()).isEqualTo(newFailures.isEmpty() && lost.isEmpty());
    }

    @ParameterizedTest
    @CsvSource({
        // base, its exit code, result, whether its last step reported, finding
        "a b!, 1, a b!,  true,  EXCUSED",
        "a b!, 1, a b!,  false, STOPPED_EARLY",
        "a b!, 1, a! b!, true,  FAILED",
        "b!,   1, b!,    true,  STOPPED_EARLY",
        "a b!, 1, a b,   true,  FAILED",
        "a b!, 1, none,  false, FAILED",
        "a b!, 0, a b!,  true,  FAILED"
    })
    void aRedCommandIsExcusedOnlyIfKnownFailuresExplainIt(
            String base, int exit, String result, boolean explained, Finding finding) {
        settings = settings.with(Option.ALLOW, "known-failures");

        assertThat(judge(run(base, exit, true), run(result, 1, explained))
                        .checks()
                        .get(0)
                        .finding())
                .isEqualTo(finding);
    }

    @Test
    void aCrashIsNoKnownFailure() {
        settings = settings.with(Option.ALLOW, "known-failures");

        assertThat(judge(run("a b!", 1, true), run("a b!", 139, true)).green()).isFalse();
    }

    @Test
    void aTestThatIsGoneAmongManyNewOnesIsAWarning() {
        assertThat(judge(run("a b", 0, true), run("a c d", 0, true)).warnings())
                .singleElement()
                .asString()
                .endsWith(": b.");
        assertThat(judge(run("a b", 0, true), run("a c", 0, true)).warnings()).isEmpty();
    }

    @Test
    void fewerTestsExcusesNoFailure() {
        settings = settings.with(Option.ALLOW, "fewer-tests");

        assertThat(judge(run("a b", 0, true), run("a", 0, true)).warnings())
                .singleElement()
                .asString()
                .contains("fewer tests", ": b.");
        assertThat(judge(run("a b", 0, true), run("a!", 0, true)).green()).isFalse();
    }

    @Test
    void aSecondRunClearsAFailureOnlyByPassingThatTest() {
        CommandRun base = run("a b", 0, true);

        assertThat(judge(base, run("a b!", 1, true).then(run("b", 0, true))).green())
                .isTrue();
        assertThat(judge(base, run("a b!", 1, true).then(run("a b?", 0, true))).green())
                .isFalse();
        assertThat(judge(base, run("a b!", 1, true).then(run("none", 0, false))).green())
                .isFalse();
    }
}
