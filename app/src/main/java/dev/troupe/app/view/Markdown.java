package dev.troupe.app.view;

import dev.troupe.support.text.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts text into Markdown so that it stays text: it makes no link, image or tag, mentions nobody and closes no issue. */
final class Markdown {
    /** The group is text that is already set as code, and stays as it is. */
    private static final Pattern WORD = Pattern.compile("(`[^`]+`[.,;:]?)(?!\\S)|\\S+");

    private static final Pattern SPECIAL = Pattern.compile("[@#<>\\[\\]*_`&|~\\\\$=]|:\\S|www\\.|(?i:gh)-\\d|^[-+]+$");
    private static final Pattern BACKTICKS = Pattern.compile("`+");

    private Markdown() {}

    /** Returns the text on one line, with each word that Markdown or GitHub would act on set as code. */
    static String prose(String text, int maxCharacters) {
        return WORD.matcher(Text.line(text, maxCharacters))
                .replaceAll(word -> Matcher.quoteReplacement(
                        word.group(1) == null && SPECIAL.matcher(word.group()).find()
                                ? span(word.group())
                                : word.group()));
    }

    static String code(String text) {
        return span(Text.line(text, 200));
    }

    private static String span(String text) {
        String ticks = "`".repeat(longestBackticks(text) + 1);
        return ticks.length() == 1 ? ticks + text + ticks : ticks + " " + text + " " + ticks;
    }

    static String block(String language, String text) {
        String fence = "`".repeat(Math.max(3, longestBackticks(text) + 1));
        return fence + language + "\n" + text + "\n" + fence;
    }

    private static int longestBackticks(String text) {
        return BACKTICKS
                .matcher(text)
                .results()
                .mapToInt(found -> found.end() - found.start())
                .max()
                .orElse(0);
    }
}
