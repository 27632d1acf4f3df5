package dev.troupe.workspace.shell;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds and prepares programs. Relative entries of PATH are ignored: they would name files that a model can write. */
public final class Programs {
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
    public static Optional<Path> find(String name, Map<String, String> environment) {
        return onPath(name, environment).or(() -> among(name, SYSTEM_FOLDERS.stream()));
    }

    /** What to put before a program so that it has no terminal. Without either program it keeps the JVM's. */
    public static List<String> newSession(Map<String, String> environment) {
        return find("setsid", environment)
                .map(setsid -> List.of(setsid.toString()))
                .or(() -> find("perl", environment).map(Programs::newSessionByPerl))
                .orElse(List.of());
    }

    static List<String> newSessionByPerl(Path perl) {
        return List.of(perl.toString(), "-MPOSIX=setsid", "-e", "setsid; exec @ARGV", "--");
    }

    /** An inherited variable that is left alone keeps its bytes, even if they are not valid in the JVM's encoding. */
    public static void setEnvironment(ProcessBuilder builder, Map<String, String> wanted) {
        Map<String, String> inherited = builder.environment();
        inherited.entrySet().removeIf(entry -> !entry.getValue().equals(wanted.get(entry.getKey())));
        wanted.forEach(inherited::putIfAbsent);
    }

    /** The launcher forces LC_ALL on the JVM, and passes on the user's own value: empty if there was none. */
    public static void restoreLocale(Map<String, String> environment) {
        String users = environment.get("TROUPE_USER_LC_ALL");
        if (users == null) {
            return;
        }
        if (users.isEmpty()) {
            environment.remove("LC_ALL");
        } else {
            environment.put("LC_ALL", users);
        }
    }

    public static void closeQuietly(Closeable pipe) {
        try {
            pipe.close();
        } catch (IOException gone) {
            // The other end has closed first.
        }
    }

    private static Optional<Path> among(String name, Stream<Path> folders) {
        return folders.map(folder -> folder.resolve(name))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }
}
