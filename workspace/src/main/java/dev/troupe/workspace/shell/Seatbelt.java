package dev.troupe.workspace.shell;

import dev.troupe.support.io.Resources;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The sandbox on macOS. In a profile the last rule that matches wins. Paths are parameters, never profile text.
 *
 * <p>A command with no network has no loopback either. Seatbelt shares the host's loopback, and its rules cannot tell a
 * command's own servers from the host's services.
 */
final class Seatbelt implements ActiveSandbox {
    static final Path PROGRAM = Path.of("/usr/bin/sandbox-exec");

    private static final String BASE = Resources.text(Seatbelt.class, "base.sb");
    private static final String NETWORK = Resources.text(Seatbelt.class, "network.sb");

    private final SandboxHost host;
    private final List<BuildCache> caches;

    Seatbelt(SandboxHost host) {
        this(host, BuildCache.of(host));
    }

    private Seatbelt(SandboxHost host, List<BuildCache> caches) {
        this.host = host;
        this.caches = caches;
    }

    /** All that is not hidden is readable already. */
    @Override
    public Sandbox opening(SandboxOpenings openings) {
        Stream<BuildCache> opened = openings.writable().stream().map(folder -> new BuildCache(folder, List.of(folder)));
        return new Seatbelt(host, Stream.concat(caches.stream(), opened).toList());
    }

    @Override
    public String description() {
        return "Seatbelt, with shared caches";
    }

    @Override
    public String warning() {
        return "On macOS a worktree is not mounted at the checkout's path, so a copied .venv with an editable install"
                + " tests the checkout's code. Create it with `setup` instead. Commands write to your own build caches."
                + " A command with no network has no loopback, which Gradle and tests that start a server need.";
    }

    /** A profile can be valid and still keep real programs from starting, so the trial starts some. */
    @Override
    public List<List<String>> trialPrograms() {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return List.of(List.of("/usr/bin/id", "-un"), List.of(java, "-version"));
    }

    @Override
    public ProcessSpec enclose(ShellCommand command, ProcessSpec plain) throws IOException {
        CommandFolders folders = command.folders();
        Path temporary =
                Files.createDirectories(folders.scratch().resolve("tmp")).toRealPath();
        List<Path> own = List.of(folders.worktree(), temporary);
        Profile profile =
                new Profile(new StringBuilder(BASE).append(command.network() ? NETWORK : ""), new ArrayList<>());
        profile.rule(
                "allow file-write*",
                RealPaths.createOutermost(caches.stream().flatMap(cache -> cache.shareable().stream())));
        profile.rule("deny file-write*", List.of(folders.checkout(), folders.gitDirectory()));
        // Metadata stays readable, or no path through the state folder could be resolved.
        profile.rule("deny file-read-data file-write*", List.of(host.state()));
        profile.rule("allow file-read-data", List.of(folders.checkout(), plain.request()));
        profile.rule(
                "allow file-read-data",
                folders.links().values().stream().sorted().toList());
        profile.rule("allow file-read-data file-write* network-bind network-inbound network-outbound", own);
        profile.rule(
                "deny file-read-data file-write*",
                Stream.concat(
                                host.keys().stream(),
                                Stream.of(folders.gitDirectory().resolve("troupe")))
                        .toList());
        profile.rule("deny file-write* network-outbound", attachSocketsOfHost());

        Map<String, String> environment = new TreeMap<>(plain.environment());
        environment.put("TMPDIR", temporary + "/");
        // The JVM on macOS ignores TMPDIR.
        environment.merge(
                "JAVA_TOOL_OPTIONS", "\"-Djava.io.tmpdir=" + temporary + "\"", (users, ours) -> users + " " + ours);
        return new ProcessSpec(profile.commandLine(), plain.bash(), plain.request(), plain.directory(), environment);
    }

    /** Through one of these sockets, a command could load its code into a JVM that runs outside the sandbox. */
    private List<Path> attachSocketsOfHost() throws IOException {
        List<Path> folders = Stream.concat(
                        host.paths("TMPDIR"), Stream.of(Path.of(System.getProperty("java.io.tmpdir"))))
                .distinct()
                .filter(Files::isDirectory)
                .toList();
        List<Path> sockets = new ArrayList<>();
        for (Path folder : folders) {
            try (DirectoryStream<Path> found = Files.newDirectoryStream(folder, ".java_pid*")) {
                found.forEach(sockets::add);
            }
        }
        // A JVM that was killed leaves its socket behind, and a profile has a limited size.
        sockets.removeIf(socket -> !socket.getFileName().toString().matches("\\.java_pid\\d{1,9}")
                || ProcessHandle.of(
                                Long.parseLong(socket.getFileName().toString().replace(".java_pid", "")))
                        .isEmpty());
        return sockets;
    }

    private record Profile(StringBuilder text, List<Path> parameters) {
        void rule(String action, List<Path> paths) {
            // A rule with no path would apply to all paths.
            if (paths.isEmpty()) {
                return;
            }
            text.append('(').append(action);
            for (Path path : paths) {
                text.append(" (subpath (param \"P").append(parameters.size()).append("\"))");
                parameters.add(RealPaths.real(path));
            }
            text.append(")\n");
        }

        List<String> commandLine() {
            List<String> line = new ArrayList<>(List.of(PROGRAM.toString(), "-p", text.toString()));
            for (int i = 0; i < parameters.size(); i++) {
                line.add("-DP" + i + "=" + parameters.get(i));
            }
            line.add("--");
            return line;
        }
    }
}
