package dev.troupe.workspace.git;

import static java.util.stream.Collectors.joining;

import dev.troupe.config.settings.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The environment of Troupe's own git. It is restricted because git starts in folders that tasks write to, and passes
 * its variables on to filters.
 */
final class GitEnvironment {
    private static final Pattern REDIRECTS = Pattern.compile(
            "GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE|EXTERNAL_DIFF|TRACE.*|.*_PATHSPECS)");
    /**
     * These are kept even if they look secret: git fails if one of its numbered GIT_CONFIG variables is missing, and a
     * partial clone fetches through the ssh agent.
     */
    private static final Pattern NEEDED = Pattern.compile("GIT_CONFIG_(KEY|VALUE)_\\d+|SSH_AUTH_SOCK");
    /** A relative or empty entry in one of these would find a task's file. */
    private static final List<String> SEARCH_PATHS = List.of("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH");

    private GitEnvironment() {}

    static Map<String, String> from(Map<String, String> environment) {
        List<String> needed =
                environment.keySet().stream().filter(NEEDED.asMatchPredicate()).toList();
        Map<String, String> own = new HashMap<>(new Secrets(environment, needed).scrubbed());
        own.keySet().removeIf(REDIRECTS.asMatchPredicate());
        for (String name : SEARCH_PATHS) {
            own.computeIfPresent(name, (key, value) -> {
                String kept = absolute(value).collect(joining(":"));
                return kept.isEmpty() ? null : kept;
            });
        }
        own.putAll(Map.of("LC_ALL", "C", "GIT_TERMINAL_PROMPT", "0", "GIT_OPTIONAL_LOCKS", "0"));
        return own;
    }

    /** A program's full path. Java's own search would also look in the folder where the program is to start. */
    static String find(String program, Map<String, String> environment) throws IOException {
        return absolute(environment.getOrDefault("PATH", "/usr/bin:/bin"))
                .map(folder -> Path.of(folder, program))
                .filter(file -> Files.isExecutable(file) && Files.isRegularFile(file))
                .findFirst()
                .orElseThrow(() -> new IOException(program + " is not on the PATH"))
                .toString();
    }

    private static Stream<String> absolute(String searchPath) {
        return Stream.of(searchPath.split(":")).filter(folder -> folder.startsWith("/"));
    }
}
