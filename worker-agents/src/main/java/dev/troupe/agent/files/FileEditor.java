package dev.troupe.agent.files;

import dev.troupe.support.io.Hashes;
import dev.troupe.support.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** The edit and write tools. */
final class FileEditor {
    /** The size is limited because an edit holds several copies of the file in memory. */
    static final int MAX_BYTES = 32 << 20;

    private static final String MODE = "unix:mode";

    private FileEditor() {}

    static FileResult edit(ResolvedPath target, String old, String replacement, boolean all, WriteGuard guard)
            throws IOException {
        byte[] bytes = head(target);
        String before = hash(target, bytes);
        guard.check(target.name(), before);
        if (bytes.length > MAX_BYTES) {
            throw new ToolError(target.label() + " is over " + (MAX_BYTES >> 20) + " MB. Change it with sed in bash.");
        }
        TextFile file = TextFile.of(bytes);
        if (file == null) {
            throw target.binary();
        }
        TextEdit change = TextEdit.of(file, target.label(), old, replacement, all);
        byte[] edited = file.edited(change.text());
        store(target, edited);
        String text = "Edited " + target.label() + ": " + Text.count(change.count(), "replacement") + " at "
                + change.lines() + ".";
        return new FileResult(text, target.name(), before, Hashes.sha256(edited));
    }

    static FileResult write(ResolvedPath target, String content, WriteGuard guard) throws IOException {
        boolean isNew = target.kind() == ResolvedPath.Kind.MISSING;
        byte[] bytes = isNew ? new byte[0] : head(target);
        String before = isNew ? null : hash(target, bytes);
        guard.check(target.name(), before);
        TextFile existing = TextFile.of(bytes);
        TextFile file = existing == null ? TextFile.EMPTY : existing;
        String given = file.withoutBom(content);
        file.checkHolds(target.label(), given);
        byte[] written =
                file.rewritten(new LineEnds(file.text()).restyle(TextFile.restoreUnreadable(file.text(), given)));
        String after = Hashes.sha256(written);
        if (after.equals(before)) {
            return new FileResult(target.label() + " already has this content.", target.name(), before, after);
        }
        store(target, written);
        String text = (isNew ? "Created " : "Rewrote ") + target.label() + ": "
                + Text.count(given.lines().count(), "line") + ".";
        return new FileResult(text, target.name(), before, after);
    }

    /** Reads the whole file, or stops one byte past the limit. */
    private static byte[] head(ResolvedPath target) throws IOException {
        try (InputStream in = target.open()) {
            return in.readNBytes(MAX_BYTES + 1);
        }
    }

    private static String hash(ResolvedPath target, byte[] head) throws IOException {
        return head.length > MAX_BYTES ? target.hash() : Hashes.sha256(head);
    }

    /**
     * Writes a new file and renames it. That is atomic, and it cannot change a file outside the worktree through a
     * hard link.
     */
    private static void store(ResolvedPath target, byte[] bytes) throws IOException {
        Path temporary = target.file().resolveSibling(".troupe-" + UUID.randomUUID() + ".tmp");
        boolean isNew = target.kind() == ResolvedPath.Kind.MISSING;
        if (isNew) {
            Files.createDirectories(target.file().resolveSibling(""));
        }
        try {
            try (OutputStream out = Files.newOutputStream(temporary, StandardOpenOption.CREATE_NEW)) {
                if (!isNew) {
                    Files.setAttribute(
                            temporary, MODE, Files.getAttribute(target.file(), MODE, LinkOption.NOFOLLOW_LINKS));
                }
                out.write(bytes);
            }
            Files.move(temporary, target.file(), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            Files.deleteIfExists(temporary);
            throw e;
        }
    }
}
