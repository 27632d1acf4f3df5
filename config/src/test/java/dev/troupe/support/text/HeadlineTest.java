package dev.troupe.support.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HeadlineTest {
    @Test
    void aSentenceOutlastsAbbreviationsAndWrappedLines() {
        assertThat(Headline.firstSentence("Use Log, e.g. Log.info, in\nevery file. Keep the rest."))
                .isEqualTo("Use Log, e.g. Log.info, in every file");
        assertThat(Headline.firstSentence("Use Log\n\nthe old one is slow.")).isEqualTo("Use Log");
        assertThat(Headline.firstSentence("Use Log.")).isEqualTo("Use Log");
    }

    @Test
    void aCutFallsBetweenWordsIfThereAreAny() {
        assertThat(Headline.shorten("alpha beta, gamma", 17)).isEqualTo("alpha beta, gamma");
        assertThat(Headline.shorten("alpha beta, gamma", 16)).isEqualTo("alpha beta…");
        assertThat(Headline.shorten("a " + "x".repeat(20), 10)).isEqualTo("a xxxxxxx…");
    }
}
