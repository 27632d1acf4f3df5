package dev.troupe.workspace.worktree;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.troupe.workspace.git.BatchProcess;
import dev.troupe.workspace.git.Git;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Tells whether git would convert a file, by a filter, an encoding or its line ends, when it stores or writes it. */
final class Conversions {
    private static final List<String> ATTRIBUTES =
            List.of("filter", "ident", "working-tree-encoding", "text", "eol", "crlf");

    private final BatchProcess attributes;
    private final String autoCrlf;
    private final boolean writesCrlf;

    /** @param git one for the worktree. It needs no index, since every .gitattributes is on disk. */
    Conversions(Git git, Map<String, String> config) {
        this.attributes = new BatchProcess(
                git,
                Stream.concat(Stream.of("check-attr", "-z", "--stdin"), ATTRIBUTES.stream())
                        .toArray(String[]::new));
        this.autoCrlf = config.getOrDefault("core.autocrlf", "false").toLowerCase(Locale.ROOT);
        this.writesCrlf = !(autoCrlf.equals("false") || autoCrlf.equals("input"))
                || config.getOrDefault("core.eol", "").equalsIgnoreCase("crlf");
    }

    /** False only if this content is sure to be the same in the file and in git, in both directions. */
    boolean mayApply(String rawPath, byte[] content) throws IOException {
        Map<String, String> set = attributes.ask(rawPath + "\0", output -> {
            Map<String, String> values = new HashMap<>();
            for (int i = 0; i < ATTRIBUTES.size(); i++) {
                BatchProcess.readUntil(output, '\0');
                values.put(BatchProcess.readUntil(output, '\0'), BatchProcess.readUntil(output, '\0'));
            }
            values.values().removeIf("unspecified"::equals);
            return values;
        });
        boolean mayRemoveCr = !set.isEmpty() || !autoCrlf.equals("false");
        set.remove("text");
        set.remove("eol", "lf");
        return writesCrlf || !set.isEmpty() || (mayRemoveCr && new String(content, ISO_8859_1).contains("\r"));
    }

    /** Call it when a .gitattributes may have changed, since git reads each only once. */
    void forget() {
        attributes.close();
    }
}
