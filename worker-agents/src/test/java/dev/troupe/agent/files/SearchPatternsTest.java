package dev.troupe.agent.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SearchPatternsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a[[:space:]]+b          | a  b           | true
            a[[:space:]]+b          | aspb           | false
            ^[^[:space:]]+$         | space          | true
            ^[^[:space:]x]+$        | a b            | false
            ^[[:upper:][:digit:]_]+$ | É_1           | true
            ^[[:^alpha:]]$          | a              | false
            ^[][:punct:]]+$         | ]!             | true
            \\<old\\>               | the old one    | true
            \\<old\\>               | bold older     | false
            \\<old\\>               | old_ oldé      | false
            [[:<:]]old[[:>:]]       | (old)          | true
            List\\<String\\> names  | List<String> names | true
            \\\\<b                  | b              | false
            [\\<]b                  | b              | false
            \\Q[[:space:]]\\<\\E    | [[:space:]]\\< | true
            """)
    void readsWhatGrepReads(String pattern, String text, boolean found) {
        assertThat(SearchPatterns.compile(pattern, 0).matcher(text).find()).isEqualTo(found);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a[:space:]b", "[[:spaces:]]"})
    void refusesAClassThatWouldBeReadAsLetters(String pattern) {
        assertThatThrownBy(() -> SearchPatterns.compile(pattern, 0)).hasMessageContaining("POSIX class");
    }
}
