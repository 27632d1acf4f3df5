package dev.troupe.workspace.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The host's socket files. A read-only mount does not stop a connection to one, so each has to be covered. */
final class HostSockets {
    private static final Path TABLE = Path.of("/proc/net/unix");

    private HostSockets() {}

    static List<Path> paths() throws IOException {
        if (!Files.exists(TABLE)) {
            return List.of();
        }
        return new String(Files.readAllBytes(TABLE), UTF_8)
                .lines()
                .filter(line -> line.contains(" /"))
                .map(line -> line.substring(line.indexOf(" /") + 1))
                .distinct()
                .flatMap(HostSockets::socket)
                .toList();
    }

    private static Stream<Path> socket(String name) {
        try {
            return Stream.of(Path.of(name)).filter(path -> !Files.isRegularFile(path) && !Files.isDirectory(path));
        } catch (InvalidPathException e) {
            return Stream.empty();
        }
    }
}
