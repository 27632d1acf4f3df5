package dev.troupe.agent.files;

import dev.troupe.support.io.Hashes;
import dev.troupe.support.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;

/**
 * A place that the tools may use. No part of {@code file} is a link.
 *
 * @param name relative to the worktree ("" for its root), or the full name of saved output
 */
record ResolvedPath(String name, Path file, Kind kind) {
    private static final int MAX_NAME_CHARACTERS = 300;

    enum Kind {
        FILE,
        FOLDER,
        LINK,
        /** A pipe, socket or device. Opening one may never return. */
        SPECIAL,
        MISSING;

        static Kind of(Path file) throws IOException {
            try {
                BasicFileAttributes found =
                        Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                if (found.isRegularFile()) {
                    return FILE;
                }
                if (found.isDirectory()) {
                    return FOLDER;
                }
                return found.isSymbolicLink() ? LINK : SPECIAL;
            } catch (NoSuchFileException e) {
                return MISSING;
            }
        }
    }

    boolean isSavedOutput() {
        return name.startsWith(FileTools.OUTPUT);
    }

    /** The name for a message. */
    String label() {
        return name.isEmpty() ? "." : label(name);
    }

    static String label(String path) {
        return TextFile.shown(Text.clip(path, MAX_NAME_CHARACTERS));
    }

    InputStream open() throws IOException {
        if (kind == Kind.FOLDER) {
            throw new ToolError(label() + " is a folder. Name a file.");
        }
        if (kind != Kind.FILE) {
            throw new ToolError(label() + " is a pipe, socket or device. The file tools take regular files only.");
        }
        return Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS);
    }

    String hash() throws IOException {
        MessageDigest digest = Hashes.digest("SHA-256");
        try (InputStream in = new DigestInputStream(open(), digest)) {
            in.transferTo(OutputStream.nullOutputStream());
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    ToolError binary() {
        return new ToolError(label() + " is a binary file. Use bash for it, as in: od -c FILE | head");
    }

    /** The exception's own message is left out, since it names the place of the worktree on this machine. */
    static ToolError failure(String verb, String path, IOException cause) {
        String why = cause instanceof FileSystemException system ? system.getReason() : cause.getMessage();
        if (why == null) {
            why = cause instanceof AccessDeniedException ? "permission denied" : "it changed during the call";
        }
        return new ToolError(
                "Cannot " + verb + " " + label(path) + ": " + why + ". Check the path with glob or ls -l.");
    }
}
