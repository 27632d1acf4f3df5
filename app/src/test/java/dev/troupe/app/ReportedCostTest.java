package dev.troupe.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.troupe.config.settings.Directories;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportedCostTest extends ProjectTest {
    /** No reply is a report, so only the budget ends the run. The model's prices are far below what the server reports. */
    @ParameterizedTest
    @CsvSource({"error", "length"})
    void reportedCostsBindTheLimitAfterAResumeToo(String finishReason) throws IOException {
        byte[] reply = """
                {"choices":[{"message":{"content":"x"},"finish_reason":"%s"}],
                 "usage":{"prompt_tokens":1500,"completion_tokens":10,"cost":0.6}}""".formatted(finishReason).getBytes(UTF_8);
        AtomicInteger calls = new AtomicInteger();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            calls.incrementAndGet();
            exchange.sendResponseHeaders(200, reply.length);
            exchange.getResponseBody().write(reply);
            exchange.close();
        });
        server.start();
        try {
            project.init().serve();
            project.environment.put(
                    "TROUPE_BASE_URL", "http://127.0.0.1:" + server.getAddress().getPort());
            Path config = new Directories(project.environment).configFile();
            Files.createDirectories(config.getParent());
            Files.writeString(config, "models: {compatible/*: {input: 2, output: 10}}");

            Project.Result run = project.runPlan("tasks: [{id: work, prompt: Go.}]", "--max-cost", "1")
                    .expect(3);

            assertThat(run.text("reason")).contains("--max-cost");
            assertThat(run.json().at("/usage/cost_usd").asDouble()).isEqualTo(1.2);
            project.troupe("resume", "--max-cost", "1.1").expect(3);
            assertThat(calls).hasValue(2);
        } finally {
            server.stop(0);
        }
    }
}
