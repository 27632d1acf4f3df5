package dev.troupe.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.troupe.app.terminal.ProcessContext;
import dev.troupe.support.io.Folders;
import dev.troupe.workspace.git.Git;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Goes once through the common commands in a scratch folder. The launcher runs it after a build, so that the JVM can
 * archive the classes that a start needs, and then starts in a third of the time.
 */
final class ClassArchiveTraining {
    private static final String PLAN = """
            verify: "true"
            tasks:
              - {id: command, each: {glob: "*.txt", grep: a}, run: 'echo b >> "$1"', check: "true"}
              - {id: agent, needs: [command], prompt: Read a.txt., limits: {steps: 1}}
            """;
    private static final String REPLY = """
            data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"1","function":{"name":"read","arguments":"{\\"path\\":\\"a.txt\\"}"}}]},"finish_reason":"tool_calls"}]}

            data: [DONE]

            """;

    private ClassArchiveTraining() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Files.createTempDirectory("troupe-training-");
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                exchange.getResponseHeaders().add("Content-Type", "text/event-stream");
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(REPLY.getBytes(UTF_8));
            }
        });
        server.start();
        try {
            train(folder, server.getAddress().getPort());
        } finally {
            server.stop(0);
            Folders.delete(folder);
        }
        System.exit(0);
    }

    private static void train(Path folder, int port) throws IOException {
        Path repository = Files.createDirectory(folder.resolve("repository"));
        Map<String, String> environment = Map.of("PATH", System.getenv("PATH"), "HOME", folder.toString());
        Files.writeString(repository.resolve("a.txt"), "a\n");
        Files.writeString(repository.resolve("plan.yaml"), PLAN);
        SampleRepository.commitAll(repository, environment);
        // JGit reads packs with other classes than loose objects.
        Git.in(repository, environment).text("repack", "-adq");
        ProcessContext process = ProcessContext.ofProcess().with(environment, repository);
        for (String line : List.of(
                "run --plan plan.yaml --json --approve auto --model compatible/training --base-url http://127.0.0.1:"
                        + port + "/v1",
                "status",
                "runs",
                "journal",
                "transcript latest agent",
                "diff")) {
            Commands.execute(process, List.of(line.split(" ")));
        }
    }
}
