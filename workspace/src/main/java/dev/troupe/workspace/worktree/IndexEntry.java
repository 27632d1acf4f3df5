package dev.troupe.workspace.worktree;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.workspace.git.Git;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What an index remembers of a file. The inode is 0 if the entry did not come from one. */
record IndexEntry(String id, int inode, Instant modified, boolean intentToAdd) {
    private static final Pattern LISTED = Pattern.compile(
            "\\d+ (\\w+) \\d\\t([^\\x00]*)\\x00.*\\n +mtime: (\\d+):(\\d+)\\n.*ino: (\\d+)\\n.*\\n.*flags: (\\w+)\\n");
    private static final long INTENT_TO_ADD = 1 << 29;

    /** Reads every entry of the index, keyed by path. */
    static Map<String, IndexEntry> all(Git git) {
        Map<String, IndexEntry> entries = new HashMap<>();
        Matcher entry = LISTED.matcher(new String(git.bytes("ls-files", "-z", "--stage", "--debug"), UTF_8));
        while (entry.find()) {
            entries.put(
                    entry.group(2),
                    new IndexEntry(
                            entry.group(1),
                            (int) Long.parseLong(entry.group(5)),
                            Instant.ofEpochSecond(Long.parseLong(entry.group(3)), Long.parseLong(entry.group(4))),
                            (Long.parseLong(entry.group(6), 16) & INTENT_TO_ADD) != 0));
        }
        return entries;
    }

    /**
     * Whether the file is the one that was indexed, and has not been written since. The time is compared too, because
     * an inode can be reused.
     */
    boolean is(@Nullable FileStat file) {
        return file != null && file.inode() == inode && file.modified().equals(modified);
    }
}
