package dev.troupe.workspace.worktree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckoutWriterTest {
    @Test
    void everyFileEndsUpLikeANewOneAndNoOtherChanges(@TempDir Path folder) throws IOException {
        CheckoutWriter writer = new CheckoutWriter();
        Path first = Files.writeString(folder.resolve("first"), "old");
        Path other = Files.writeString(folder.resolve("other"), "other");
        Path longer = Files.writeString(folder.resolve("longer"), "a longer text");
        Path locked = Files.writeString(folder.resolve("locked"), "old");
        Files.setPosixFilePermissions(locked, PosixFilePermissions.fromString("r-x------"));
        Path hardLink = Files.createLink(folder.resolve("hard"), other);
        Path link = Files.createSymbolicLink(folder.resolve("link"), other);

        for (Path file : List.of(first, longer, locked, hardLink, link)) {
            writer.replace(file, "new".getBytes(UTF_8), false);
            assertThat(file).hasContent("new");
            assertThat(Files.getPosixFilePermissions(file)).isEqualTo(Files.getPosixFilePermissions(other));
        }
        assertThat(other).hasContent("other");

        writer.replace(longer, new byte[0], false);
        assertThat(longer).isEmptyFile();
        writer.replace(longer, new byte[0], true);
        assertThat(longer).isExecutable();
    }
}
