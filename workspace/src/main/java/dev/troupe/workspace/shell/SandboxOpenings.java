package dev.troupe.workspace.shell;

import dev.troupe.config.settings.Directories;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.support.text.UserError;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The paths that the user has opened the sandbox to. Keys that lie inside them stay hidden.
 *
 * @param writable folders that are treated like build caches
 */
public record SandboxOpenings(List<Path> readable, List<Path> writable) {
    static final SandboxOpenings NONE = new SandboxOpenings(List.of(), List.of());

    private static final List<Option> OPTIONS = List.of(Option.READABLE, Option.WRITABLE);

    /** Returns the settings with these paths made absolute, since a run may be resumed from another folder. */
    public static Settings absolute(Settings settings, Path directory, Map<String, String> environment) {
        String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        Settings resolved = settings;
        for (Option option : OPTIONS) {
            List<String> given = settings.texts(option);
            List<String> absolute = given.stream()
                    .map(path -> (path + "/").startsWith("~/") ? home + path.substring(1) : path)
                    .map(path -> directory.resolve(path).normalize().toString())
                    .toList();
            resolved = absolute.equals(given) ? resolved : resolved.with(option, absolute);
        }
        return resolved;
    }

    public static SandboxOpenings of(Settings settings) {
        return new SandboxOpenings(
                settings.texts(Option.READABLE).stream().map(Path::of).toList(),
                settings.texts(Option.WRITABLE).stream().map(Path::of).toList());
    }

    public boolean isEmpty() {
        return readable.isEmpty() && writable.isEmpty();
    }

    /**
     * Refuses a path that the sandbox cannot open, or must not.
     *
     * @param repository the user's checkout and git directory, if there are any on this machine
     */
    public void check(Map<String, String> environment, List<Path> repository) {
        SandboxHost host = SandboxHost.of(environment, new Directories(environment).state());
        for (Path path : readable) {
            checkPlace(Option.READABLE, path, host, repository);
            if (!Files.exists(path)) {
                throw refusal(Option.READABLE, path, "it does not exist.");
            }
        }
        for (Path path : writable) {
            checkPlace(Option.WRITABLE, path, host, repository);
            if (Files.exists(path) && !Files.isDirectory(path)) {
                throw refusal(Option.WRITABLE, path, "it is not a folder. Name the folder that holds it.");
            }
            if (host.homes().stream().anyMatch(home -> RealPaths.real(home).startsWith(RealPaths.real(path)))) {
                throw refusal(Option.WRITABLE, path, "it holds your whole home. Name the tool's own folder.");
            }
        }
    }

    private static void checkPlace(Option option, Path path, SandboxHost host, List<Path> repository) {
        Path place = RealPaths.real(path);
        if (isInside(place, Stream.concat(host.keys().stream(), Stream.of(host.state())))) {
            throw refusal(option, path, "the sandbox keeps your keys and Troupe's own files hidden.");
        }
        if (isInside(place, repository.stream())) {
            throw refusal(
                    option,
                    path,
                    "it is in the repository, where a command sees its own worktree. For an ignored file, use --copy.");
        }
        Stream<Path> replaced = Stream.concat(
                Stream.of("/tmp", "/var/tmp", "/run", "/var/run").map(Path::of), host.paths("XDG_RUNTIME_DIR"));
        if (replaced.map(RealPaths::real).anyMatch(place::equals)) {
            throw refusal(option, path, "each command has its own. Name a folder inside it.");
        }
        if (isInside(place, Stream.of(Path.of("/dev"), Path.of("/proc")))
                || (Files.exists(place) && !Files.isDirectory(place) && !Files.isRegularFile(place))) {
            throw refusal(option, path, "the host's devices, processes and sockets stay out of reach.");
        }
    }

    private static boolean isInside(Path place, Stream<Path> folders) {
        return folders.map(RealPaths::real).anyMatch(place::startsWith);
    }

    private static UserError refusal(Option option, Path path, String reason) {
        return new UserError(option.flag() + " cannot open " + path + ": " + reason);
    }
}
