package dev.troupe.support.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TextTest {
    @Test
    void countsInWords() {
        assertThat(List.of(Text.count(0, "file"), Text.count(1, "file"), Text.count(2000, "file")))
                .containsExactly("0 files", "1 file", "2,000 files");
    }

    @Test
    void listsSomeAndCountsTheRest() {
        assertThat(Text.some(List.of("a", "b"), 2)).isEqualTo("a, b");
        assertThat(Text.some(List.of("a", "b", "c"), 2)).isEqualTo("a, b and 1 more");
    }

    @Test
    void clipsOnlyWhatIsTooLong() {
        assertThat(Text.clip("abc", 3)).isEqualTo("abc");
        assertThat(Text.clip("abcd", 3)).isEqualTo("ab…");
        assertThat(Text.clipMiddle("abcd", 4)).isEqualTo("abcd");
        assertThat(Text.clipMiddle("abcdefg", 4)).isEqualTo("ab\n[… 3 characters left out …]\nfg");
    }

    @Test
    void noLimitSplitsASurrogatePair() {
        String text = "😀a😀😀 b😀";
        for (int max = 0; max <= text.length(); max++) {
            assertThat(Text.clip(text, max).length()).isLessThanOrEqualTo(max);
            assertThat(List.of(Text.clip(text, max), Text.clipMiddle(text, max), Text.line(text, max)))
                    .allMatch(UTF_8.newEncoder()::canEncode);
        }
    }

    @Test
    void putsTextOnOneLine() {
        assertThat(Text.line(" a\r\n\tb ", 10)).isEqualTo("a b");
    }

    @Test
    void suggestsOnlyANearName() {
        List<String> names = List.of("scope", "id", "prompt");
        assertThat(Text.suggestion("Promt", names)).isEqualTo(" Did you mean 'prompt'?");
        assertThat(Text.suggestion("xy", names)).isEmpty();
        assertThat(Text.suggestion("scope", List.of())).isEmpty();
    }
}
