package dev.troupe.agent.files;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SearchTest extends FileToolsFixture {
    @BeforeEach
    void fill() throws IOException {
        put("a.md", "none\r\ntotal\r\n");
        put("src/b.py", "total total\n".getBytes(UTF_16));
        put("src/[id]/c.py", "subtotal\n");
        put("src/d.bin", "total\0\0\0");
        put("build/out", "total\n");
        listed.remove("build/out");
        listed.add("src/gone.py");
    }

    @Test
    void grepSearchesTheListedTextFiles() {
        assertThat(grep("total$", null))
                .isEqualTo("a.md:2:total\nsrc/[id]/c.py:1:subtotal\nsrc/b.py:1:total total\n"
                        + "[Not searched: 1 binary file (src/d.bin).]");
    }

    @Test
    void grepNamesWhatItDidNotSearch() throws IOException {
        put("big/data.csv", "version https://git-lfs.github.com/spec/v1\noid sha256:abc\nsize 12\n");
        put("big/module/a", "total\n");
        listed.remove("big/module/a");
        listed.add("big/module");
        assertThat(grep("total", "big"))
                .isEqualTo(
                        "[No matches in 0 files. Not searched: 1 LFS pointer (big/data.csv); 1 submodule (big/module).]");
    }

    @Test
    void sourceWithANulIsSearchedAndEdited() throws IOException {
        Path file = put("key.js", "const key = a + '\0' + b;\nimport  old\n");
        assertThat(grep("import[[:space:]]+\\<old\\>", "*.js")).isEqualTo("key.js:2:import  old");
        edit("key.js", "old", "new");
        assertThat(file).hasContent("const key = a + '\0' + b;\nimport  new\n");
    }

    @Test
    void grepTakesAFolderAGlobOrAnIgnoredFile() {
        assertThat(grep("total", "src/[id]")).isEqualTo("src/[id]/c.py:1:subtotal");
        assertThat(grep("total", root + "/src/*.{py,js}")).isEqualTo("src/b.py:1:total total");
        assertThat(grep("total", "build/out")).isEqualTo("build/out:1:total");
        assertThat(grep("sub", "*.py")).startsWith("src/[id]/c.py:1:").contains("**/*.py");
    }

    @Test
    void grepSaysWhyItSearchedNothing() {
        assertThat(grep("total", "build")).contains("0 files", "Ignored");
        assertRefused(() -> grep("total", "src/d.bin"), "binary");
        assertRefused(() -> grep("total", "b.js"), "Did you mean src/b.py?");
        assertRefused(() -> grep("total", "**/*.rs"), "glob that matches");
    }

    @Test
    void grepCountsWhatItLeavesOut() throws IOException {
        put("m1", "hit\n".repeat(Grep.MAX_MATCHES));
        assertThat(grep("hit", "m*")).endsWith("m1:200:hit");
        put("m2", "hit\nhit\n");
        put("m3", "hit\n");
        assertThat(grep("hit", null)).contains("m1:200:hit\n[3 more matching lines in 2 files left out.");
    }

    @Test
    void grepClipsAroundTheMatch() throws IOException {
        put("min.js", "x".repeat(5000) + "needle" + "y".repeat(5000));
        assertThat(grep(".*needle", "*.js"))
                .contains(":1:…x", "xneedley")
                .endsWith("y…")
                .hasSize("min.js:1:……".length() + Grep.MAX_LINE_CHARACTERS);
    }

    @Test
    void grepFindsAMatchAcrossPiecesOfAHugeLineOnce() throws IOException {
        String name = saveOutput("x".repeat(LineReader.PIECE_BYTES - 3) + "needle" + "é".repeat(3_000_000) + "z\nlast");
        assertThat(grep("needle", name)).hasLineCount(1).contains(":1:…x", "needleé");
        assertThat(grep("é", name)).hasLineCount(1);
        assertThat(grep("^é|é$|\uFFFD|^last", name)).isEqualTo(name + ":2:last");
    }

    @Test
    void grepExplainsCommonSlips() {
        assertRefused(() -> grep("total(", null), "backslash");
        assertRefused(() -> grep("", null), "empty");
        assertThat(grep("a\\|b", null)).contains("no backslash");
        assertThat(grep("none\\ntotal", null)).contains("cannot span lines");
    }

    @Test
    void grepStopsAtItsTimeLimit() {
        List<ResolvedPath> files = List.of(new ResolvedPath("a.md", root.resolve("a.md"), ResolvedPath.Kind.FILE));
        assertRefused(() -> new Grep("x", MAX_BYTES, Duration.ZERO).inFiles(files, ""), "a.md", "too long");
    }

    @Test
    void grepKeepsWhatItFoundBeforeItBrokeOff() throws IOException {
        put("z", "ab".repeat(100_000));
        assertThat(grep("(a|b)*l$", null)).startsWith("a.md:2:total").contains("Stopped in z");
    }

    @Test
    void aRegexIsStoppedByTheDeadlineOrTheStack() {
        long later = System.nanoTime() + Duration.ofHours(1).toNanos();
        assertThat(BoundedRegex.find(Pattern.compile("^b+$"), "bb", later)).isTrue();
        assertRefused(
                () -> BoundedRegex.find(Pattern.compile("(.*a){20}b"), "a".repeat(100), System.nanoTime()), "too long");
        assertRefused(() -> BoundedRegex.find(Pattern.compile("(a|b)*c"), "ab".repeat(500_000), later), "[ab]*");
    }

    @Test
    void globIsRelativeToItsPathAndAnswersFromTheRoot() {
        assertThat(glob("**/*.py", null)).isEqualTo("src/[id]/c.py\nsrc/b.py");
        assertThat(glob("*.py", "src/[id]")).isEqualTo("src/[id]/c.py");
        assertThat(glob(home + "/checkout/src/*.py", "build")).isEqualTo("src/b.py");
    }

    @Test
    void globLooksDeeperWhenTheTopHasNothing() {
        assertThat(glob("*.py", null))
                .isEqualTo("src/[id]/c.py\nsrc/b.py\n[Nothing matches in the top folder, so this is for **/*.py.]");
    }

    @Test
    void globMentionsDeeperMatchesThatItLeavesOut() {
        assertThat(glob("*.py", "src")).isEqualTo("src/b.py\n[**/*.py would match 1 more file.]");
    }

    @Test
    void globExplainsAnEmptyOrImpossibleSearch() {
        assertThat(glob("*.rs", null)).startsWith("[No file matches");
        assertRefused(() -> glob("*.{a", null), "unbalanced");
        assertRefused(() -> glob("../*", null), "'..'");
        assertRefused(() -> glob("src/**.py", null), "src/**/*.py");
        assertRefused(() -> glob("*", "a.md"), "Give a folder");
        assertRefused(() -> glob("*", "[id]"), "Did you mean src/[id]?");
    }

    @Test
    void globCountsWhatItLeavesOut() throws IOException {
        for (int i = 0; i <= FileListing.MAX_FILES; i++) {
            put("many/" + i, "");
        }
        assertThat(glob("many/*", null)).hasLineCount(FileListing.MAX_FILES + 1).contains("[1 more file left out.");
    }
}
