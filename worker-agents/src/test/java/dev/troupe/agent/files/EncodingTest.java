package dev.troupe.agent.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class EncodingTest extends FileToolsFixture {
    private static final List<List<String>> LINE_ENDS =
            List.of(List.of("\n"), List.of("\r\n"), List.of("\r"), List.of("\n", "\r\n"), List.of("\n", "\r\n", "\r"));

    /** @param readable whether the words come back as written, and may be sent in an edit */
    record Style(String charset, String bom, String words, boolean readable) {
        byte[] store(String text) {
            return (bom + text).getBytes(Charset.forName(charset));
        }

        String word(Random random) {
            String[] all = words.split(" ");
            return all[random.nextInt(all.length)];
        }
    }

    static List<Style> styles() {
        List<Style> styles = new ArrayList<>();
        for (String charset : List.of("UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE")) {
            styles.add(new Style(charset, "\uFEFF", "Köln 😀 一上 мир ਊ", true));
        }
        styles.add(new Style("UTF-8", "", "Köln 😀 一上 мир ਊ", true));
        styles.add(new Style("windows-1252", "", "Köln Größe ação “naïve” €5 l’été äöüß", false));
        styles.add(new Style("windows-1251", "", "мир привет", false));
        styles.add(new Style("Shift_JIS", "", "表示 ソース 可能 ｶﾅ表", false));
        styles.add(new Style("EUC-JP", "", "表示 ソース", false));
        styles.add(new Style("GBK", "", "中文 測試 编码", false));
        styles.add(new Style("Big5", "", "許功蓋 中文", false));
        return styles;
    }

    @ParameterizedTest
    @MethodSource("styles")
    void anEditOfLinesChangesNoOtherByte(Style style) throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 60; round++) {
            List<String> choices = LINE_ENDS.get(random.nextInt(LINE_ENDS.size()));
            List<String> lines = new ArrayList<>();
            for (int i = 0, count = 3 + random.nextInt(8); i < count; i++) {
                String word = style.readable() ? style.word(random) : "plain";
                lines.add("<" + i + "> " + word + " text" + choices.get(random.nextInt(choices.size())));
            }
            String head = "// " + style.word(random) + " " + style.word(random) + " starts" + choices.get(0);
            String tail = random.nextBoolean() ? "" : "no final newline";
            Path path = put("a", style.store(head + String.join("", lines) + tail));
            int first = random.nextInt(lines.size() - 1);
            List<String> span = lines.subList(first, first + 2 + random.nextInt(lines.size() - first - 1));
            String old = sent(span, random);
            change(span, style.readable() ? style.word(random) : "other", choices.get(0), random);
            edit("a", old, sent(span, random));
            assertThat(path).as("round %d", round).hasBinaryContent(style.store(head + String.join("", lines) + tail));
        }
    }

    @ParameterizedTest
    @MethodSource("styles")
    void writeKeepsTheEncodingAndTheLineEnds(Style style) throws IOException {
        for (String end : List.of("\n", "\r\n", "\r")) {
            Path path = put("a", style.store("some text before the words " + style.words() + end));
            String words = style.readable() ? style.words() : "plain";
            tools.write("a", style.bom() + words + "\nb\r\n", ALLOW);
            assertThat(path).hasBinaryContent(style.store(words + end + "b" + end));
        }
    }

    @Test
    void anEditOfAnyBytesReplacesJustTheMatch() throws IOException {
        Random random = new Random(2);
        String alphabet = "ab \r\n\\\200\201\225\251\303\303\342\355\240\360\237\377";
        for (int round = 0; round < 500; round++) {
            StringBuilder text = new StringBuilder("start ");
            random.ints(random.nextInt(30), 0, alphabet.length()).forEach(i -> text.append(alphabet.charAt(i)));
            text.insert(6 + random.nextInt(text.length() - 5), " OLD ");
            Path path = put("a", text.toString().getBytes(ISO_8859_1));
            edit("a", "OLD", "NEWER");
            assertThat(path)
                    .hasBinaryContent(text.toString().replace("OLD", "NEWER").getBytes(ISO_8859_1));
        }
    }

    @Test
    void anyEditIsMadeAsReadShowsItOrRefused() throws IOException {
        Random random = new Random(3);
        for (int round = 0; round < 1500; round++) {
            String text = noise(random, 30);
            String old = noise(random, 5);
            String replacement = noise(random, 8);
            Path path = put("a", text);
            try {
                tools.edit("a", old, replacement, true, ALLOW);
                String expected =
                        LineEnds.normalize(text).replace(LineEnds.normalize(old), LineEnds.normalize(replacement));
                assertThat(path)
                        .content(UTF_8)
                        .satisfies(
                                actual -> assertThat(LineEnds.normalize(actual)).isEqualTo(expected));
            } catch (ToolError e) {
                assertThat(path).hasBinaryContent(text.getBytes(UTF_8));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"Shift_JIS,表", "Shift_JIS,ソース", "Big5,許功蓋", "GBK,中文乗"})
    void aTrailByteIsNotABackslash(String name, String word) throws IOException {
        Charset charset = Charset.forName(name);
        Path path = put("a", (word + " a\\b\n").getBytes(charset));
        assertRefused(() -> tools.edit("a", "\\", "/", true, ALLOW), "line 1", "multi-byte character");
        edit("a", "a\\", "a/");
        assertThat(path).hasBinaryContent((word + " a/b\n").getBytes(charset));
    }

    @Test
    void aStrayByteInUtf8IsShownAsUnreadableAndSurvivesAnEditBesideIt() throws IOException {
        Path path = put("a", "\303\251 a\377 b\n".getBytes(ISO_8859_1));
        assertThat(read("a")).isEqualTo("1\té a\uFFFD b");
        assertRefused(() -> edit("a", "a\uFFFD b", "a\uFFFD c"), "a is not valid UTF-8", "U+FFFD");
        edit("a", " a", " longer");
        assertThat(path).hasBinaryContent("\303\251 longer\377 b\n".getBytes(ISO_8859_1));
    }

    @Test
    void aNulSurvivesBeingCopied() throws IOException {
        Path path = put("a", "a = '\0'\n");
        edit("a", "a = '\uFFFD'", "é = '\uFFFD'");
        assertThat(path).hasBinaryContent("é = '\0'\n".getBytes(UTF_8));
        assertRefused(() -> edit("a", "'\uFFFD'", "'\uFFFD\uFFFD'"), "unclear");
    }

    @Test
    void anOddLastByteOfUtf16Stays() throws IOException {
        Path path = put("a", new byte[] {-1, -2, 'a', 0, '\n'});
        edit("a", "a", "b");
        assertThat(path).hasBinaryContent(new byte[] {-1, -2, 'b', 0, '\n'});
    }

    @Test
    void anInvalidUnitOfUtf16OrUtf32Stays() throws IOException {
        Path wide = put("a", new byte[] {-1, -2, 0, 0, 'a', 0, 0, 0, 1, 1, 1, 1});
        edit("a", "a", "bc");
        assertThat(wide).hasBinaryContent(new byte[] {-1, -2, 0, 0, 'b', 0, 0, 0, 'c', 0, 0, 0, 1, 1, 1, 1});
        Path narrow = put("b", new byte[] {-2, -1, 0, 'x', -40, 0, 0, 'a'});
        edit("b", "x", "");
        assertThat(narrow).hasBinaryContent(new byte[] {-2, -1, -40, 0, 0, 'a'});
    }

    @Test
    void refusesTextThatTheEncodingCannotHold() throws IOException {
        put("a", "Köln".getBytes(ISO_8859_1));
        assertRefused(() -> edit("a", "K", "→"), "a is not valid UTF-8", "U+2192");
        assertRefused(() -> tools.write("a", "😀", ALLOW), "U+1F600");
        assertRefused(() -> tools.write("b", "\uD83D", ALLOW), "surrogate");
        put("c", "😀");
        assertRefused(() -> edit("c", "\uD83D", "x"), "surrogate");
    }

    @Test
    void tellsTextFromBinary() {
        assertThat(TextFile.textOf("\uFEFFa\r\n".getBytes(UTF_16LE))).isEqualTo("a\r\n");
        assertThat(TextFile.textOf("no mark\n".getBytes(UTF_16LE))).isNull();
        assertThat(TextFile.textOf(new byte[0])).isEmpty();
        assertThat(List.of("hello\0world!", "bin\0", "line\n\0more", "\0", "\211PNG\r\n\032\n\0\0\0\r", "\1\0\0\0"))
                .allMatch(bytes -> TextFile.textOf(bytes.getBytes(ISO_8859_1)) == null);
    }

    @Test
    void aStrayNulDoesNotMakeSourceBinary() {
        assertThat(TextFile.textOf("a = '\0'\n".getBytes(UTF_8))).isEqualTo("a = '\uFFFD'\n");
    }

    @Test
    void onlyAnEarlyNulMakesAFileBinary() {
        byte[] bytes =
                "x\1".repeat(TextEncoding.BINARY_SAMPLE_BYTES / 2).concat("\0").getBytes(UTF_8);
        assertThat(TextFile.textOf(bytes)).isNotNull();
        assertThat(TextFile.textOf(Arrays.copyOfRange(bytes, 1, bytes.length))).isNull();
    }

    /** Rewords, removes or adds a line. The lines keep their ends, so the list is also the expected result. */
    private static void change(List<String> span, String word, String usualEnd, Random random) {
        int at = random.nextInt(span.size());
        String line = span.get(at);
        String end = line.substring(line.stripTrailing().length());
        int kind = random.nextInt(3);
        if (kind == 0) {
            span.remove(at);
        } else if (kind == 1 || (end.equals("\r") && !usualEnd.equals("\r"))) {
            span.set(at, "changed " + word + end);
        } else {
            span.add(at + 1, "added " + word + end);
        }
    }

    private static String sent(List<String> lines, Random random) {
        return LineEnds.normalize(String.join("", lines)).replace("\n", random.nextInt(4) == 0 ? "\r\n" : "\n");
    }

    private static String noise(Random random, int maxPieces) {
        List<String> pieces = List.of("a", "a", "b", " ", "\n", "\n", "\r\n", "1\t", "😀", "x\rx");
        return String.join(
                "",
                random.ints(random.nextInt(maxPieces), 0, pieces.size())
                        .mapToObj(pieces::get)
                        .toList());
    }
}
