package dev.troupe.config.document;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.support.text.UserError;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentsTest {
    private static final String YAML = "goal: Köln 😀\nrun: |\n  a\n  b\nlast: x\n";
    private static final String JSON =
            "{\n\t\"goal\": \"Köln 😀\",\n\t\"run\": \"a\\nb\\n\",\n\n\t\"last\": \"\\/\"\n}";

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void readsEveryEncodingAndLineEndAlike(String charset) {
        for (String text : List.of("\uFEFF" + YAML, "\uFEFF" + JSON)) {
            for (String end : List.of("\n", "\r\n", "\r")) {
                DocumentNode plan = Documents.parse(text.replace("\n", end).getBytes(Charset.forName(charset)), "plan");
                assertThat(plan.get("goal").text()).isEqualTo("Köln 😀");
                assertThat(plan.get("run").text()).isEqualTo("a\nb\n");
                assertThat(plan.get("last").error("x")).hasMessage("plan, line 5: x");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void refusesAWideEncodingThatHasNoByteOrderMark(String charset) {
        for (String text : List.of("a: b", YAML, JSON)) {
            assertThatThrownBy(() -> Documents.parse(text.getBytes(Charset.forName(charset)), "plan"))
                    .isInstanceOf(UserError.class)
                    .hasMessageEndingWith("as UTF-8.");
        }
    }

    @Test
    void namesTheLineThatIsNotUtf8() {
        for (String end : List.of("\n", "\r\n", "\r")) {
            assertThatThrownBy(() -> Documents.parse(("a: b" + end + "c: Köln").getBytes(ISO_8859_1), "plan"))
                    .hasMessageContaining("line 2: this is not UTF-8");
        }
    }

    @Test
    void keepsScalarsAsWritten() {
        assertThat(parse("a: [no, 010, 1.10, true, 'null']").get("a").texts())
                .containsExactly("no", "010", "1.10", "true", "null");
        assertThat(parse("{\"a\": [1.10, true]}").get("a").texts()).containsExactly("1.10", "true");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\uFEFF", "# nothing\n", "---\n", "~"})
    void anEmptyDocumentIsAbsent(String text) {
        assertThat(parse(text).isPresent()).isFalse();
    }

    @Test
    void jsonMayHaveCommentsAndTrailingCommas() {
        assertThat(parse("{ // why\n\"a\": [\"b\",],}").get("a").texts()).containsExactly("b");
    }

    @Test
    void jsonMayStartWithAComment() {
        assertThat(Documents.parse("// why\n{\"a\": \"b\"}".getBytes(UTF_8), "p.json")
                        .get("a")
                        .text())
                .isEqualTo("b");
    }

    @Test
    void aLeadingBraceMayBeYaml() {
        assertThat(parse("{a: b}").get("a").text()).isEqualTo("b");
    }

    @Test
    void aJsonFileGetsAJsonError() {
        assertThatThrownBy(() -> Documents.parse("{\n\"a\": 1\n\"b\": 2}".getBytes(UTF_8), "p.json"))
                .hasMessageStartingWith("p.json, line 3: this is not valid JSON");
        assertThatThrownBy(() -> Documents.parse("{}\n{}".getBytes(UTF_8), "p.json"))
                .hasMessageContaining("line 2: there is more after");
    }

    @Test
    void refusesAKeyGivenTwice() {
        assertRefused("a: 1\nb: 2\na: 3", "line 3: the key 'a' is given twice");
        assertRefused("{\"a\": 1,\n\"a\": 2}", "line 2: the key 'a' is given twice");
    }

    @Test
    void tabsInJsonDoNotHideTheRealMistake() {
        assertRefused("{\n\t\"a\": 1,\n\t\"a\": 2\n}", "line 3: the key 'a' is given twice");
        assertRefused("{\n\t\"a\": 1\n\t\"b\": 2\n}", "line 3: this is not valid JSON");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "! grep x",
                "!grep x",
                "!web/**",
                "[a, !web/**]",
                "! [ -f x ]",
                "! [a]",
                "! {a: b}",
                "!! grep x",
                "!!web"
            })
    void refusesAnUnquotedExclamationMark(String value) {
        assertRefused("a: b\ncheck: " + value + "\n", "line 2");
        assertRefused("a: b\ncheck: " + value + "\n", "quotes");
    }

    @Test
    void acceptsAStandardTag() {
        assertThat(parse("a: !!str 1").get("a").text()).isEqualTo("1");
    }

    @Test
    void anUnquotedGlobIsToldToUseQuotes() {
        assertRefused("scope: *.ts", "quotes");
        assertRefused("scope: **/*.ts", "quotes");
    }

    @Test
    void namesTheLineOfASyntaxError() {
        assertRefused("a:\n\tb: c", "line 2");
        assertRefused("a:\n\tb: c", "not tabs");
        assertRefused("a: b\nc: 'open\nd: e\n", "line 2");
        assertRefused("a: b\nc: \007", "line 2: the control character U+0007");
        assertRefused("a: b\n---\nc: d", "line 3: a second YAML document");
    }

    @Test
    void ownKeysWinOverMergedOnes() {
        DocumentNode merged =
                parse("x: &base {a: 1, b: 2}\ny:\n  b: 3\n  <<: *base").get("y");
        assertThat(merged.get("a").text() + merged.get("b").text()).isEqualTo("13");
    }

    @Test
    void refusesAnAliasBomb() {
        StringBuilder bomb = new StringBuilder("a0: &a0 x\n");
        for (int i = 1; i < 30; i++) {
            bomb.append("a" + i + ": &a" + i + " [" + ("*a" + (i - 1) + ",").repeat(9) + "]\n");
        }
        assertRefused(bomb.toString(), "1,000,000 values");
    }

    @Test
    void refusesAliasesThatRepeatALongText() {
        assertRefused("a: &a " + "word ".repeat(20_000) + "\nb: [" + "*a,".repeat(200) + "]", "aliases");
    }

    @Test
    void refusesAnAliasOfItself() {
        assertRefused("a: &a [*a]", "alias");
    }

    @Test
    void limitsDepth() {
        int max = Documents.MAX_DEPTH;
        assertThat(parse("[".repeat(max) + "x" + "]".repeat(max)).isPresent()).isTrue();
        assertRefused("[".repeat(max + 1) + "x" + "]".repeat(max + 1), "deeper");
        assertRefused("{\"a\":".repeat(50_000), "deeper");
    }

    @Test
    void limitsValues() {
        String max = "{\"a\":[" + "1,".repeat(Documents.MAX_VALUES - 2);
        assertThat(parse(max + "]}").get("a").items()).hasSize(Documents.MAX_VALUES - 2);
        assertRefused(max + "1]}", "1,000,000 values");
    }

    @Test
    void limitsBytes() {
        String max = "{}" + " ".repeat(Documents.MAX_BYTES - 2);
        assertThat(parse(max).isMap()).isTrue();
        assertRefused(max + " ", "16 MB");
    }

    @Test
    void saysWhyAFileCannotBeRead(@TempDir Path folder) throws Exception {
        assertThat(Documents.read(Files.writeString(folder.resolve("p"), "a: b"), "p")
                        .isMap())
                .isTrue();
        assertThatThrownBy(() -> Documents.read(folder.resolve("q"), "q")).hasMessageContaining("no file q");
        assertThatThrownBy(() -> Documents.read(folder, "here")).hasMessageContaining("it is a folder");
    }

    @Test
    void anyDamageGivesADocumentOrAUserError() {
        Random random = new Random(1);
        List<String> pieces = List.of(
                "\\U",
                "\\x",
                "FFFFFFFF",
                "\"",
                "'",
                "&a ",
                "*a",
                "<<: ",
                "? ",
                "- ",
                ": ",
                "!",
                "!<",
                "%",
                "%YAML ",
                "%TAG ",
                "|9",
                ">",
                "[",
                "]",
                "{",
                "}",
                ",",
                "\n",
                "\t",
                "\0",
                "---\n",
                "...\n",
                "#",
                "/*",
                "😀",
                "\u2028");
        for (int round = 0; round < 10_000; round++) {
            StringBuilder text =
                    new StringBuilder(List.of(YAML, JSON, "", "a: \"").get(random.nextInt(4)));
            for (int i = random.nextInt(5); i >= 0; i--) {
                text.insert(
                        random.nextBoolean() ? text.length() : random.nextInt(text.length() + 1),
                        pieces.get(random.nextInt(pieces.size())));
            }
            try {
                parse(text.toString());
            } catch (UserError e) {
                assertThat(e).hasMessageStartingWith("plan");
            }
        }
    }

    @Test
    void anEscapeBeyondUnicodeIsAUserError() {
        assertRefused("a: \"\\UFFFFFFFF\"", "not valid YAML");
        assertRefused("a: \"\\U00110000\"", "not valid YAML");
    }

    private static DocumentNode parse(String text) {
        return Documents.parse(text.getBytes(UTF_8), "plan");
    }

    private static void assertRefused(String text, String why) {
        assertThatThrownBy(() -> parse(text)).isInstanceOf(UserError.class).hasMessageContaining(why);
    }
}
