package dev.troupe.workspace.worktree;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.troupe.workspace.git.BatchProcess;
import dev.troupe.workspace.git.Git;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Tells whether git would convert a file, by a filter, an encoding or its line ends, when it stores or writes it. */
final class Conversions {
    private static final List<String> ATTRIBUTES =
            List.of("filter", "ident", "working-tree-encoding", "text", "eol", "crlf");

    /** Any pipe holds this much, so a request is never stuck behind answers that nobody reads yet. */
    private static final int MAX_REQUEST_BYTES = 4096;

    /** What git may do to the file at one path. */
    enum Conversion {
        NONE,
        REMOVES_CR,
        ANY;

        /** False only if this content is sure to be the same in the file and in git, in both directions. */
        boolean mayChange(byte[] content) {
            return this == ANY || (this == REMOVES_CR && new String(content, ISO_8859_1).contains("\r"));
        }
    }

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

    /** Looks up many paths with one request, which saves a switch to git and back for each. */
    Map<String, Conversion> of(Collection<String> rawPaths) throws IOException {
        Map<String, Conversion> found = new HashMap<>();
        List<String> batch = new ArrayList<>();
        int bytes = 0;
        for (String path : rawPaths) {
            if (bytes + path.length() >= MAX_REQUEST_BYTES) {
                ask(batch, found);
                batch.clear();
                bytes = 0;
            }
            batch.add(path);
            bytes += path.length() + 1;
        }
        ask(batch, found);
        return found;
    }

    private void ask(List<String> rawPaths, Map<String, Conversion> found) throws IOException {
        if (!rawPaths.isEmpty()) {
            found.putAll(attributes.ask(String.join("\0", rawPaths) + "\0", output -> {
                Map<String, Conversion> answers = new HashMap<>();
                for (String path : rawPaths) {
                    answers.put(path, read(output));
                }
                return answers;
            }));
        }
    }

    private Conversion read(InputStream output) throws IOException {
        Map<String, String> set = new HashMap<>();
        for (int i = 0; i < ATTRIBUTES.size(); i++) {
            BatchProcess.readUntil(output, '\0');
            set.put(BatchProcess.readUntil(output, '\0'), BatchProcess.readUntil(output, '\0'));
        }
        set.values().removeIf("unspecified"::equals);
        boolean mayRemoveCr = !set.isEmpty() || !autoCrlf.equals("false");
        set.remove("text");
        set.remove("eol", "lf");
        if (writesCrlf || !set.isEmpty()) {
            return Conversion.ANY;
        }
        return mayRemoveCr ? Conversion.REMOVES_CR : Conversion.NONE;
    }

    /** Call it when a .gitattributes may have changed, since git reads each only once. */
    void forget() {
        attributes.close();
    }
}
