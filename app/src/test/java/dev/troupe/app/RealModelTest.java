package dev.troupe.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Runs against a real model on this machine: see docs/models.md. The model may fail each task, or run out of time. The run must end in
 * good order, and must not call a wrong result a success.
 */
@EnabledIfSystemProperty(named = "troupe.real.url", matches = ".+")
@Timeout(value = 1, unit = TimeUnit.HOURS)
class RealModelTest extends ProjectTest {
    private static final String GOAL = "In prices.py, change RETRIES from 2 to 5.";
    private static final String CHECK = "grep -qx 'RETRIES = 5' prices.py";

    @BeforeEach
    void useTheServer() throws IOException {
        String url = System.getProperty("troupe.real.url");
        assertThat(URI.create(url).getHost()).as("the server's host").isIn("127.0.0.1", "localhost", "[::1]");
        project.init("prices.py", "RETRIES = 2\n", "cart.py", "from prices import RETRIES\n");
        String model = System.getProperty("troupe.real.model", "llamacpp/local");
        // On a CPU, one reply that rambles up to the default cap would outlast the whole run.
        Files.writeString(
                Files.createDirectories(project.scratch.resolve("config/troupe"))
                        .resolve("config.yaml"),
                "models: {'" + model + "': {max-output: " + Integer.getInteger("troupe.real.output", 2000) + "}}");
        project.environment.putAll(Map.of(
                "TROUPE_BASE_URL", url,
                "TROUPE_MODEL", model,
                "TROUPE_SANDBOX", "on",
                "TROUPE_APPROVE", "never",
                "TROUPE_PARALLEL", "1",
                "TROUPE_AGENT_STEPS", "8",
                "TROUPE_REPAIRS", "0",
                "TROUPE_REPLANS", "0",
                "TROUPE_MAX_TIME", System.getProperty("troupe.real.time", "10m")));
    }

    /** Whether the run succeeded. */
    private boolean endedInOrder(Project.Result result) {
        System.out.println(result.err() + result.out());
        assertThat(result.code()).as(result.err()).isIn(0, 1, 3);
        switch (result.expect(result.code()).code()) {
            case 0 -> assertThat(result.text("status")).isEqualTo("succeeded");
            case 1 -> assertThat(result.text("status")).isEqualTo("failed");
            default -> assertThat(result.text("reason")).contains("--max-time");
        }
        assertThat(project.journal("--kind", "model.replied"))
                .as("the model's replies; a slow server needs a larger troupe.real.time")
                .isNotEmpty();
        assertThat(project.git("status", "--porcelain")).isEmpty();
        return result.code() == 0;
    }

    @Test
    void anInvestigationAnswersOrFails() {
        Project.Result result = project.troupe("investigate", "What is RETRIES set to?", "--json");
        if (endedInOrder(result)) {
            assertThat(result.text("summary")).isNotBlank().doesNotContain("<tool_call>");
        }
    }

    @Test
    void anEditWithNoCheckChangesTheFileOrFails() {
        Project.Result result = project.runPlan("tasks: {id: retries, prompt: '" + GOAL + "'}");
        if (endedInOrder(result)) {
            assertThat(project.changed(result)).contains("prices.py");
        }
    }

    @Test
    void aPlannedRunIsRightOrFails() {
        Project.Result result = project.troupe("run", GOAL, "--verify", CHECK, "--json");
        if (endedInOrder(result)) {
            assertThat(project.landed(result, "prices.py")).contains("RETRIES = 5");
        }
    }
}
