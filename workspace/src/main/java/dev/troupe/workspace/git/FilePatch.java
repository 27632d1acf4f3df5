package dev.troupe.workspace.git;

import static java.util.stream.Collectors.joining;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;

/** The patch of one file. Its text is cut at a limit, while its counts are those of the whole patch. */
public final class FilePatch {
    private static final String FILE_HEADER = "diff --git ";
    private static final int MAX_NAME_BYTES = 1 << 16;

    private final int maxBytes;

    /** One character for each byte. */
    private final StringBuilder bytes = new StringBuilder();

    private boolean cut;
    private long added;
    private long deleted;

    private FilePatch(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** @param changes what happened to the file, in one step or in several. Their patches follow one another. */
    public static FilePatch of(Git git, List<TreeChange> changes, int maxBytes) {
        FilePatch patch = new FilePatch(maxBytes);
        for (TreeChange change : changes) {
            git.read(
                    output -> patch.read(new BufferedInputStream(output), change),
                    "diff-tree",
                    "-r",
                    "-z",
                    "--raw",
                    "--patch",
                    change.status() == 'R' ? "-M" : "--no-renames",
                    change.step().from(),
                    change.step().to(),
                    "--",
                    pathspec(change.fromBytes()),
                    pathspec(change.pathBytes()));
        }
        return patch;
    }

    /**
     * A literal pathspec would also match all that is in a folder of this name, so this is a glob in which each
     * character of the last part is escaped. An argument cannot hold a byte that is not UTF-8, so a wildcard stands for it.
     */
    private static String pathspec(String nameBytes) {
        boolean valid = EscapedBytes.isUtf8(nameBytes);
        String name = valid ? EscapedBytes.decoded(nameBytes) : nameBytes;
        String escaped = name.replaceAll("[*?\\[\\\\]|[^/](?=[^/]*\\z)", "\\\\$0");
        return ":(top,glob)" + (valid ? escaped : escaped.replaceAll("\\\\?([^\\p{ASCII}])", "?"));
    }

    /** Git lists the files that match, and then gives their patches in the same order. Only one of them is wanted. */
    private FilePatch read(InputStream output, TreeChange wanted) throws IOException {
        int patches = 0;
        int first = 0;
        int end = 0;
        for (String field = field(output); !field.isEmpty(); field = field(output)) {
            char status = TreeChange.statusIn(field);
            String from = field(output);
            String path = status == 'R' ? field(output) : from;
            // A file that became a link, or the reverse, has two patches.
            int own = status == 'T' ? 2 : 1;
            if (path.equals(wanted.pathBytes())) {
                first = patches;
                end = patches + own;
            }
            patches += own;
        }
        int index = -1;
        boolean inHunk = false;
        for (String line = line(output); !line.isEmpty(); line = line(output)) {
            if (line.startsWith(FILE_HEADER)) {
                index++;
                inHunk = false;
            }
            if (index >= first && index < end) {
                inHunk |= line.startsWith("@@");
                added += inHunk && line.startsWith("+") ? 1 : 0;
                deleted += inHunk && line.startsWith("-") ? 1 : 0;
                append(line);
            }
        }
        return this;
    }

    private void append(String line) {
        if (cut) {
            return;
        }
        int length = Math.min(line.length(), maxBytes - bytes.length());
        cut = length < line.length();
        // The cut must not fall inside a character.
        while (cut && length > 0 && (line.charAt(length) & 0xC0) == 0x80) {
            length--;
        }
        bytes.append(line, 0, length);
    }

    private static String field(InputStream output) throws IOException {
        return through('\0', output, MAX_NAME_BYTES).replace("\0", "");
    }

    private String line(InputStream output) throws IOException {
        return through('\n', output, maxBytes + 1);
    }

    /** Reads up to and including a byte, and keeps no more than the first {@code max} bytes. */
    private static String through(char last, InputStream output, int max) throws IOException {
        StringBuilder kept = new StringBuilder();
        for (int next = output.read(); next >= 0; next = next == last ? -1 : output.read()) {
            if (kept.length() < max) {
                kept.append((char) next);
            }
        }
        return kept.toString();
    }

    /** In a line that is not UTF-8, each byte that is not ASCII is written like {@code \xE9}. */
    public String text() {
        return Stream.of(bytes.toString().split("\n", -1))
                .map(EscapedBytes::shown)
                .collect(joining("\n"));
    }

    public boolean isCut() {
        return cut;
    }

    public long added() {
        return added;
    }

    public long deleted() {
        return deleted;
    }
}
