package dev.troupe.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Real node processes on loopback, each with a state folder of its own and no sight of the repository's settings. */
final class Cluster {
    /** @param state its XDG state folder */
    record Worker(String address, Process process, Path state) {}

    final Path certificates;
    private final Project project;

    Cluster(Project project) {
        this.project = project;
        this.certificates = project.scratch.resolve("certs");
        project.troupe("cluster", "init", certificates.toString()).expect(0);
    }

    static String freeAddress() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return "127.0.0.1:" + socket.getLocalPort();
        }
    }

    /** Its commands find its name in {@code $NODE}. */
    Worker node(String name, String... flags) throws IOException {
        return nodeAt(name, freeAddress(), flags);
    }

    Worker nodeAt(String name, String address, String... flags) throws IOException {
        Map<String, String> environment = Map.copyOf(project.environment);
        Path repo = project.repo;
        Path state = Files.createDirectories(project.scratch.resolve("state").resolve(name));
        project.repo = state;
        project.environment.putAll(Map.of("NODE", name, "XDG_STATE_HOME", state.toString()));
        Process process = project.start(Stream.concat(
                        Stream.of("node", "--cluster", certificates.toString(), "--listen", address), Stream.of(flags))
                .toArray(String[]::new));
        project.repo = repo;
        project.environment.clear();
        project.environment.putAll(environment);
        String line = process.inputReader(UTF_8).readLine();
        assertThat(line).as(project.errorsOf(process)).startsWith("ready");
        return new Worker(address, process, state);
    }

    /** The arguments that run a plan on the cluster of this node. */
    String[] plan(String yaml, Worker seed, String... flags) {
        return project.plan(
                yaml,
                Stream.concat(
                                Stream.of("--cluster", certificates.toString(), "--join", seed.address()),
                                Stream.of(flags))
                        .toArray(String[]::new));
    }

    /** The arguments that run this goal on the cluster, with JSON output. */
    String[] goal(String goal, Worker seed) {
        return new String[] {"run", goal, "--json", "--cluster", certificates.toString(), "--join", seed.address()};
    }

    static void signal(Process process, String signal) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }
}
