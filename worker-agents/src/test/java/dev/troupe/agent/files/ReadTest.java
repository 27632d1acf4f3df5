package dev.troupe.agent.files;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.state.event.AgentEvent.ToolFinished.Part;
import dev.troupe.support.io.Hashes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReadTest extends FileToolsFixture {
    @Test
    void aPathUnderAnInventedFolderIsRefusedWithTheRealOne() throws IOException {
        put("a.py", "a");
        put("src/a.py", "a");
        assertRefused(() -> read("/path/to/src/a.py"), "outside the repository", "Did you mean src/a.py?");
        assertRefused(() -> edit("/path/to/a.py", "a", "b"), "Did you mean a.py?");
    }

    @Test
    void numbersTheLinesAndHashesTheFileWithoutListingOthers() throws IOException {
        String hash = Hashes.sha256(Files.readAllBytes(put("a", "\uFEFFone\r\n\ntwo\rthree")));
        FileTools unlisted = new FileTools(root, root, root, () -> {
            throw new AssertionError("listed the files");
        });
        assertThat(unlisted.read("./a", 0, 0, MAX_BYTES))
                .isEqualTo(new FileResult(
                        "1\tone\n2\t\n3\ttwo\n4\tthree", "a", hash, hash, new Part(1, 4, 4, false, false)));
    }

    @Test
    void aPartSaysHowToGetTheRest() throws IOException {
        put("a", "a\nb\nc\nd\n");
        assertThat(tools.read("a", 2, 2, MAX_BYTES).text()).isEqualTo("2\tb\n3\tc\n[1 more line: read with offset=4.]");
        assertThat(tools.read("a", 4, Integer.MAX_VALUE, MAX_BYTES).text()).isEqualTo("4\td");
    }

    @Test
    void limitsLinesByDefault() throws IOException {
        put("a", "x\n".repeat(FileViewer.DEFAULT_LINES + 1));
        assertThat(read("a")).endsWith("2000\tx\n[1 more line: read with offset=2001.]");
    }

    @Test
    void refusesAnOffsetOutOfRange() throws IOException {
        put("a", "a\n");
        assertRefused(() -> tools.read("a", 2, 0, MAX_BYTES), "has 1 line");
        assertRefused(() -> tools.read("a", -1, 0, MAX_BYTES), "negative");
    }

    @Test
    void saysThatAFileIsEmpty() throws IOException {
        put("a", "");
        assertThat(read("a")).isEqualTo("[The file is empty.]");
    }

    @Test
    void clipsALongLine() throws IOException {
        String longest = "x".repeat(FileViewer.MAX_LINE_CHARACTERS);
        put("a", longest + "\n" + longest + "y\n");
        assertThat(read("a")).startsWith("1\t" + longest + "\n2\t" + longest + "…\n[Long lines");
    }

    @Test
    void everyResultFitsItsBytesWithWholeCharacters() throws IOException {
        put("😀", ("a" + "😀é".repeat(1000) + "\n").repeat(5));
        for (int max = 0; max < 8000; max += 1 + max / 20) {
            for (FileResult result :
                    List.of(tools.read("😀", 1, 0, max), tools.grep("é$", null, max), tools.glob("*", null, max))) {
                assertThat(result.text().getBytes(UTF_8).length).isLessThanOrEqualTo(max);
                assertThat(UTF_8.newEncoder().canEncode(result.text())).isTrue();
            }
        }
        assertThat(tools.read("😀", 1, 0, 500).text()).contains("offset=2");
    }

    @Test
    void readsAndHashesAFileLargerThanItsBuffer() throws IOException {
        byte[] bytes =
                ("0123456789".repeat(10) + "\r\n").repeat(100_000).concat("end").getBytes(UTF_8);
        put("a", bytes);
        String hash = Hashes.sha256(bytes);
        assertThat(tools.read("a", 100_001, 0, MAX_BYTES))
                .isEqualTo(new FileResult(
                        "100001\tend", "a", hash, hash, new Part(100_001, 100_001, 100_001, false, false)));
    }

    @Test
    void aLineEndAtTheEdgeOfAPieceCountsOnce() throws IOException {
        for (int shift = -3; shift <= 3; shift++) {
            String line = "x".repeat(LineReader.PIECE_BYTES / 2 + shift);
            LineReader lines = LineReader.open(
                    new ByteArrayInputStream(("\uFEFF" + line + "\r\nb\r\n" + line).getBytes(UTF_16LE)), false);
            List<Long> started = new ArrayList<>();
            while (lines.advance()) {
                if (lines.startsLine()) {
                    started.add(lines.number());
                }
            }
            assertThat(started).containsExactly(1L, 2L, 3L);
        }
    }

    @Test
    void refusesABinaryFileButNotBinaryOutput() throws IOException {
        put("a", "ab\0\0cd");
        assertRefused(() -> read("a"), "binary");
        assertThat(read(saveOutput("ab\0\0cd"))).isEqualTo("1\tab\uFFFD\uFFFDcd");
    }

    @Test
    void neverOpensAPipe() throws Exception {
        pipe("p");
        assertRefused(() -> read("p"), "pipe");
        assertRefused(() -> grep("x", "p"), "pipe");
        assertRefused(() -> edit("p", "x", "y"), "pipe");
        assertRefused(() -> tools.write("p", "x", ALLOW), "pipe");
        assertThat(grep("x", null)).startsWith("[No matches");
    }

    @Test
    void listsAFolder() throws IOException {
        put("src/b", "");
        put("src/a/c", "");
        put("src/.git", "");
        assertRefused(() -> read("src"), "src is a folder. Read one of its files:\na/\nb");
    }

    @Test
    void limitsAFoldersEntries() throws IOException {
        for (int i = 0; i <= FileViewer.MAX_FOLDER_ENTRIES; i++) {
            put("f" + i, "");
        }
        assertRefused(() -> read("."), "[1 more left out");
    }

    @Test
    void suggestsFilesOfTheSameNameThatAreStillThere() throws IOException {
        put("src/Main.java", "");
        listed.add("gone/Main.java");
        assertRefused(() -> read("main.java"), "Did you mean src/Main.java?");
        assertRefused(() -> read("src/Main.kt"), "Did you mean src/Main.java?");
        assertRefused(() -> read("other"), "glob");
        assertRefused(() -> read("src/Main.java/x"), "is a file");
    }
}
