package dev.troupe.config.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values as people type them. */
class TypedValuesTest {
    @ParameterizedTest
    @CsvSource({"500k,500000", "128K,128000", "2M,2000000", "1.5m,1500000", "2 M,2000000"})
    void aCountTakesASuffix(String text, long count) {
        assertThat(Settings.defaults().with(Option.MAX_TOKENS, text).amount(Option.MAX_TOKENS))
                .isEqualTo(count);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.2345k", "1,5M", "k", "2MB", "-2k", "999999999M"})
    void aCountThatIsNotWholeOrTooLargeIsRefused(String text) {
        assertThatThrownBy(() -> Settings.defaults().with(Option.MAX_TOKENS, text))
                .hasMessageContaining("whole number");
    }

    @Test
    void envTakesNamesAndNoValues() {
        assertThat(Settings.defaults().with(Option.ENV, "A_KEY, B_KEY").texts(Option.ENV))
                .containsExactly("A_KEY", "B_KEY");
        assertThatThrownBy(() -> Settings.defaults().with(Option.ENV, "A_KEY=hunter2"))
                .hasMessageContaining("name alone")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a: 🎭\nprompt: Replace the colour #fff with a token",
                "a: b\nprompt: #123 is broken",
                "a: b\nprompt: Add a ## Usage heading",
                "prompt: Mend the bug\n  in issue\t#12",
                "prompt: Mend the bug in issue\n  #12 and no other"
            })
    void textThatYamlCutsIsRefusedWithItsLine(String yaml) {
        assertThatThrownBy(() -> prompt(yaml)).hasMessageContainingAll("line 2", "prompt", "quotes");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "prompt: a#b  # A comment",
                "prompt: a#b #",
                "prompt: 'a#b' #comment",
                "prompt: a#b\n#check: off",
                "prompt: a#b\nrun: make #quick",
                "prompt: >-\n  a#b\n#comment"
            })
    void aCommentStaysOne(String yaml) {
        assertThat(prompt(yaml)).isEqualTo("a#b");
    }

    /** If reading took quadratic time, each of these cases would take minutes. */
    @ParameterizedTest
    @ValueSource(strings = {"%s", "'%s'", "\"%s\"", "|-\n  %s"})
    void aValueOfManyMegabytesIsRead(String style) {
        String value = "xxxxxx🎭".repeat(1_500_000);
        assertThat(prompt("prompt: " + style.replace("%s", value) + "\n").equals(value))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\0", "\7"})
    void aControlCharacterFarIntoAValueIsRefused(String control) {
        assertThatThrownBy(() -> prompt("prompt: " + "x".repeat(5000) + control + "y"))
                .hasMessageContaining("control character");
    }

    @Test
    void pastedTextIsRefusedWithItsCause() {
        assertThatThrownBy(() -> prompt("```yaml\nprompt: a\n```\n")).hasMessageContaining("Markdown");
        assertThatThrownBy(() -> prompt("goal:\u00A0a # b\nprompt: a\n"))
                .hasMessageContaining("Line 1 has a no-break space");
    }

    @Test
    void aSpaceInAGlobsChoiceIsRefused() {
        assertThatThrownBy(() -> ValueReaders.globs(DocumentNode.scalar("each", "**/*.{ts, tsx}")))
                .hasMessageContaining("Did you mean '**/*.{ts,tsx}'?");
        assertThat(ValueReaders.globs(DocumentNode.scalar("each", "{a,b}/c, d.txt")))
                .containsExactly("{a,b}/c, d.txt");
    }

    @Test
    void anAnchorThatNoAliasUsesIsRefusedInProse() {
        assertThatThrownBy(() -> prompt("prompt: &nbsp; must go")).hasMessageContaining("'&nbsp;' as an anchor");
        assertThat(prompt("prompt: &same Fix it\nother: *same")).isEqualTo("Fix it");
    }

    private static String prompt(String yaml) {
        return Documents.parse(yaml.getBytes(UTF_8), "plan")
                .get("prompt")
                .uncut()
                .text();
    }
}
