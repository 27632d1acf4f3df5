package dev.troupe.cluster.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CopiedFilesArchiveTest {
    @TempDir
    Path folder;

    private Path zip(String... namesAndContents) throws IOException {
        Path archive = folder.resolve("copies.zip");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            for (int i = 0; i < namesAndContents.length; i += 2) {
                zip.putNextEntry(new ZipEntry(namesAndContents[i]));
                zip.write(namesAndContents[i + 1].getBytes(UTF_8));
            }
        }
        return archive;
    }

    @Test
    void nothingIsWrittenOutsideTheCheckout() throws IOException {
        Path root = Files.createDirectory(folder.resolve("root"));

        CopiedFilesArchive.read(zip("lup", "..", "fup/through.txt", "x"), root);
        assertThatThrownBy(() -> CopiedFilesArchive.read(zip("f../above.txt", "x"), root))
                .hasMessageContaining("leaves the repository");

        assertThat(Folders.list(folder)).containsExactly(folder.resolve("copies.zip"), root);
    }
}
