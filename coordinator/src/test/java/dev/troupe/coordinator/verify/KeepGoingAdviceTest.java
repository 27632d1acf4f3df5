package dev.troupe.coordinator.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeepGoingAdviceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            python -m pytest -q cargo/tests | give pytest --continue-on-collection-errors
            cd app && ./mvnw verify         | give Maven -Dmaven.test.failure.ignore
            ./gradlew test                  | give Gradle --continue
            cargo nextest run               | give Cargo --no-fail-fast
            sh make.sh                      | use its option for that, such as --continue or --no-fail-fast
            """)
    void itNamesOnlyTheToolThatTheCommandUses(String command, String advice) {
        assertThat(KeepGoingAdvice.of(List.of(command)))
                .isEqualTo("A build may stop at its first red module. To make it go on, " + advice + ".");
    }
}
