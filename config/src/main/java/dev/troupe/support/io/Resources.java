package dev.troupe.support.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Files that ship inside the program. */
public final class Resources {
    private Resources() {}

    /** Reads {@code name}, relative to the package of {@code owner}. */
    public static String text(Class<?> owner, String name) {
        try (InputStream in = owner.getResourceAsStream(name)) {
            if (in == null) {
                throw new IllegalStateException("the build lacks the resource " + name);
            }
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Copies a resource to a file, unless that exists. It appears whole or not at all. Returns whether it is there. */
    public static boolean unpack(Class<?> owner, String name, Path file) {
        if (Files.isRegularFile(file)) {
            return true;
        }
        try (InputStream in = owner.getResourceAsStream(name)) {
            if (in == null) {
                return false;
            }
            Path draft = Folders.draftOf(file);
            Files.copy(in, draft, StandardCopyOption.REPLACE_EXISTING);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
