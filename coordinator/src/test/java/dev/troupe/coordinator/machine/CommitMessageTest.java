package dev.troupe.coordinator.machine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CommitMessageTest {
    private static final List<String> PATHS =
            List.of("src/org/apache/commons/math3/a/A.java", "src/org/apache/commons/math3/b/B.java");

    private static String subject(String change) {
        return CommitMessage.subject("callers.15: ", change, PATHS);
    }

    @Test
    void thePlaceIsShortenedBeforeTheChange() {
        assertThat(subject("Rename FastMath")).isEqualTo("callers.15: Rename FastMath in src/org/apache/commons/math3");
        assertThat(subject("Rename FastMath to PortableMath"))
                .isEqualTo("callers.15: Rename FastMath to PortableMath in src/org/…/math3");
        assertThat(subject("Rename FastMath to PortableMath among its callers"))
                .isEqualTo("callers.15: Rename FastMath to PortableMath among its callers in math3");
    }

    @Test
    void aChangeThatStillDoesNotFitIsCutAtAWord() {
        assertThat(subject("Rename FastMath to PortableMath throughout the sources and the tests"))
                .isEqualTo("callers.15: Rename FastMath to PortableMath… in src/org/…/math3");
    }
}
