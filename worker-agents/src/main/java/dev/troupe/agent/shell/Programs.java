package dev.troupe.agent.shell;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds programs. Relative entries of PATH are ignored: they would name files that a model can write. */
final class Programs {
    private static final List<Path> SYSTEM_FOLDERS = List.of(Path.of("/usr/bin"), Path.of("/bin"));

    private Programs() {}

    static List<Path> searchPath(Map<String, String> environment) {
        return Arrays.stream(environment.getOrDefault("PATH", "").split(":"))
                .filter(entry -> entry.startsWith("/"))
                .map(Path::of)
                .toList();
    }

    static Optional<Path> onPath(String name, Map<String, String> environment) {
        return among(name, searchPath(environment).stream());
    }

    /** On PATH, or else where the system keeps its own. */
    static Optional<Path> find(String name, Map<String, String> environment) {
        return onPath(name, environment).or(() -> among(name, SYSTEM_FOLDERS.stream()));
    }

    private static Optional<Path> among(String name, Stream<Path> folders) {
        return folders.map(folder -> folder.resolve(name))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }
}
