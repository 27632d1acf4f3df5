package dev.troupe.agent.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.support.io.Hashes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EditTest extends FileToolsFixture {
    private static final String SOURCE = "import os\n\ndef total(items):\n\tname = 'sum'\n\treturn add(items, name)\n";

    @Test
    void answersInALineWithBothHashes() throws IOException {
        put("a", "x\ny $1\n");
        String before = hashOf("a");
        FileResult result = edit("a", "$1", "\\$2");
        assertThat(result).isEqualTo(new FileResult("Edited a: 1 replacement at line 2.", "a", before, hashOf("a")));
        assertThat(root.resolve("a")).hasContent("x\ny \\$2\n");
    }

    /** N is LF, R is CR. */
    @ParameterizedTest
    @CsvSource({
        "aRNbRN, aNb, aNxNb, aRNxRNbRN",
        "aRNbRN, aRNb, aRNxRNb, aRNxRNbRN",
        "aRNbRN, aR, xR, xRNbRN",
        "aRNbRN, Nb, '', aRN",
        "aNb, b, bRNc, aNbNc",
        "aRbR, aNb, xNy, xRyR",
        "a, a, aNb, aNb",
        "aRNbNcRNdN, aNbNcNd, aNxNbNcNd, aRNxRNbNcRNdN",
        "aRNbNcRNdN, aNbNcN, aNcN, aRNcRNdN",
        "aRNbNcRNdN, aNbNcN, xNyNzN, xRNyNzRNdN",
        "aRNbNcRNdNe, aNbNcNdN, xNcNyNzN, xRNcRNyNzNe",
        "aRNbRNcN, c, cNx, aRNbRNcNxN",
        "aNbNcRNd, d, dNx, aNbNcRNdRNx",
        "aRbNcN, a, xNa, xNaRbNcN",
        "aRbNcN, b, Nb, aRRNbNcN",
        "aRbNcN, b, '', aRNcN",
    })
    void aNewLineStandsForTheFilesOwnEnd(String file, String old, String replacement, String expected)
            throws IOException {
        Path path = put("a", ends(file));
        edit("a", ends(old), ends(replacement));
        assertThat(Files.readString(path)).isEqualTo(ends(expected));
    }

    @Test
    void aHugeReplacementStillKeepsTheEndsOfItsOuterLines() throws IOException {
        int lines = 200_000;
        Path path = put("a", "a\r\n" + "b\n".repeat(lines) + "c\r\n");
        edit("a", "a\n" + "b\n".repeat(lines) + "c\n", "a\n" + "x\n".repeat(lines + 1) + "c\n");
        assertThat(Files.readString(path)).isEqualTo("a\r\n" + "x\n".repeat(lines + 1) + "c\r\n");
    }

    @Test
    void repeatedLinesBetweenChangesKeepTheirOwnEnds() throws IOException {
        Path path = put("a", ends("aN}RNbN}NcRN}RNdN"));
        edit("a", ends("aN}NbN}NcN}NdN"), ends("xNbN}NcN}NyN"));
        assertThat(Files.readString(path)).isEqualTo(ends("xNbN}NcRN}RNyN"));
    }

    /** A search that compares all of 'old' at every index would need about 10^12 steps here. */
    @Test
    void aLongTextIsFoundInARepetitiveFile() throws IOException {
        String run = "a".repeat(500_000);
        Path path = put("a", run.repeat(4) + "b");
        assertRefused(() -> edit("a", run, "x"), "4 times");
        edit("a", run + "b", "c");
        assertThat(Files.readString(path).equals(run.repeat(3) + "c")).isTrue();
    }

    @Test
    void anAmbiguousEditListsTheLines() throws IOException {
        put("a", "x\ny\nx x\n");
        assertRefused(() -> edit("a", "x", "z"), "3 times", "lines 1, 3.", "all=true");
        put("a", "x\n".repeat(13));
        assertRefused(() -> edit("a", "x", "z"), "11, 12 and 1 more");
    }

    @Test
    void overlappingMatchesAreAmbiguous() throws IOException {
        put("a", "aaa");
        assertRefused(() -> edit("a", "aa", "b"), "2 times");
    }

    @Test
    void allReplacesFromLeftToRight() throws IOException {
        Path path = put("a", "aaa\naa");
        assertThat(tools.edit("a", "aa", "baa", true, ALLOW).text()).contains("2 replacements at lines 1, 2");
        assertThat(path).hasContent("baaa\nbaa");
    }

    @Test
    void refusesAnEditThatMeansNothing() throws IOException {
        put("a", "x\n");
        assertRefused(() -> edit("a", "", "y"), "empty");
        assertRefused(() -> edit("a", "x", "x"), "the same");
        assertRefused(() -> edit("a", "x\n", "x\r\n"), "only in line ends");
        assertRefused(() -> edit("b", "x", "y"), "use write");
    }

    @Test
    void aNearMissShowsTheRealTextAndChangesNothing() throws IOException {
        Path path = put("a", SOURCE);
        String real = "3\tdef total(items):\n4\t\tname = 'sum'";
        assertRefused(() -> edit("a", "def total(items):\n    name = 'sum'", "x"), "whitespace", real);
        assertRefused(() -> edit("a", "def total(items):\n\tname = “sum”", "x"), "quotes", real);
        assertRefused(() -> edit("a", real, "x"), "line numbers of read", real);
        assertRefused(() -> edit("a", "def total(items):\n\tname = 'all'", "x"), "closest", real);
        assertRefused(() -> edit("a", "return add(item, name)", "x"), "closest", "5\t\treturn add(items, name)");
        assertRefused(() -> edit("a", "qwxyz", "x"), "Nothing there is close");
        assertThat(path).hasContent(SOURCE);
    }

    @Test
    void aLongNearMissShowsWhereItDiffers() throws IOException {
        String same = "the same long line\n".repeat(40);
        put("a", "start\n" + same + "\tend\n");
        assertRefused(
                () -> edit("a", "start\n" + same + "  end\n", "x"),
                "numbers:\n" + (43 - ClosestMatch.MAX_LINES_SHOWN) + "\t",
                "42\t\tend");
    }

    @Test
    void noticesAnEditThatWasMadeBefore() throws IOException {
        put("a", SOURCE);
        assertRefused(() -> edit("a", "def sum(items):", "def total(items):"), "there already");
    }

    @Test
    void keepsTheModeAndTheLinkAndLeavesNothingBehind() throws IOException {
        Path script = Files.setPosixFilePermissions(put("run.sh", "a"), PosixFilePermissions.fromString("r-xr-x---"));
        Path link = link("link", "run.sh");
        assertThat(edit("link", "a", "b").path()).isEqualTo("run.sh");
        assertThat(tools.write("link", "c", ALLOW).path()).isEqualTo("run.sh");
        assertThat(link).isSymbolicLink().hasContent("c");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(script)))
                .isEqualTo("r-xr-x---");
        assertThat(root.toFile().list()).containsExactlyInAnyOrder("run.sh", "link");
    }

    @Test
    void aHardLinkFromOutsideKeepsItsContent() throws IOException {
        Path outside = Files.createLink(home.resolve("store"), put("a", "x"));
        edit("a", "x", "y");
        assertThat(outside).hasContent("x");
    }

    @Test
    void theGuardSeesTheRealPathAndCanRefuse() throws IOException {
        Path path = put("a", "x");
        link("link", "a");
        List<String> seen = new ArrayList<>();
        WriteGuard guard = (name, hash) -> {
            seen.add(name + " " + hash);
            throw new ToolError("out of scope");
        };
        assertRefused(() -> tools.edit("link", "x", "y", false, guard), "out of scope");
        assertRefused(() -> tools.write("new/b", "y", guard), "out of scope");
        assertThat(seen).containsExactly("a " + hashOf("a"), "new/b null");
        assertThat(path).hasContent("x");
        assertThat(root.resolve("new")).doesNotExist();
    }

    @Test
    void limitsTheSizeOfAnEditedFile() throws IOException {
        put("a", "x".repeat(FileEditor.MAX_BYTES - 1) + "y");
        assertThat(edit("a", "y", "z").text()).startsWith("Edited");
        assertRefused(() -> edit("a", "z", "zz"), "grow past 32 MB");
        put("a", "x".repeat(FileEditor.MAX_BYTES) + "y");
        assertRefused(() -> edit("a", "y", "z"), "over 32 MB");
    }

    @Test
    void writeMakesFoldersAndAnOrdinaryFile() throws IOException {
        FileResult result = tools.write("a/b/c", "é\r\nx\n", ALLOW);
        assertThat(result).isEqualTo(new FileResult("Created a/b/c: 2 lines.", "a/b/c", null, hashOf("a/b/c")));
        assertThat(Files.readString(root.resolve("a/b/c"))).isEqualTo("é\r\nx\n");
        assertThat(Files.getPosixFilePermissions(root.resolve("a/b/c")))
                .isEqualTo(Files.getPosixFilePermissions(put("d", "")));
    }

    @Test
    void writeThroughADanglingLinkMakesItsTarget() throws IOException {
        Path link = link("link", "new/target");
        assertThat(tools.write("link", "x", ALLOW).path()).isEqualTo("new/target");
        assertThat(link).isSymbolicLink().hasContent("x");
    }

    @Test
    void writeRefusesAFolder() {
        assertRefused(() -> tools.write(".", "x", ALLOW), "folder");
        assertRefused(() -> tools.write("new/", "x", ALLOW), "folder");
    }

    @Test
    void writeTakesContentAsGivenOverMixedOrBinaryFiles() throws IOException {
        for (String before : List.of("a\r\nb\n", "\0\0\1")) {
            Path path = put("a", before);
            tools.write("a", "x\ny\r\n", ALLOW);
            assertThat(Files.readString(path)).isEqualTo("x\ny\r\n");
        }
    }

    private static String ends(String sketch) {
        return sketch.replace('N', '\n').replace('R', '\r');
    }

    private String hashOf(String path) throws IOException {
        return Hashes.sha256(Files.readAllBytes(root.resolve(path)));
    }
}
