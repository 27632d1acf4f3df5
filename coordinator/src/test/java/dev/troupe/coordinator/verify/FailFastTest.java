package dev.troupe.coordinator.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.coordinator.verify.TestResults.Outcome;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailFastTest {
    @ParameterizedTest
    @CsvSource({
        // command, output, whether it may have stopped at its one failure
        "pytest -x --junitxml=r.xml,      '', true",
        "python -m pytest tests -xvs,     '', true",
        "pytest --maxfail=1,              '', true",
        "npx jest --bail,                 '', true",
        "gotestsum -- -failfast ./...,    '', true",
        "rspec --fail-fast,               '', true",
        "python -m unittest -f,           '', true",
        "make test, !!!! stopping after 1 failures !!!!, true",
        "pytest --maxfail 5,              '', false",
        "pytest -rx,                      '', false",
        "jest --bail=0,                   '', false",
        "cargo test --no-fail-fast,       '', false",
        "gradle test -x lint,             '', false",
        "pip install pytest; bash -x t.sh, '', false"
    })
    void theOptionsOrTheOutputShowIt(String command, String output, boolean stopped) {
        TestResults tests = new TestResults();
        tests.add("a", Outcome.PASSED, "");
        tests.add("b", Outcome.FAILED, "why");

        assertThat(FailFast.mayHaveStopped(command, output, tests)).isEqualTo(stopped);
    }
}
