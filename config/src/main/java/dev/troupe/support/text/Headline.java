package dev.troupe.support.text;

import java.util.regex.Pattern;

/** Makes a commit's subject or a pull request's title out of a longer text. */
public final class Headline {
    public static final int MAX_CHARACTERS = 72;

    /** A line break ends a sentence too, unless the next line goes on in lower case. */
    private static final Pattern SENTENCE_END =
            Pattern.compile("(?<!\\be\\.g|\\bi\\.e|\\bvs|\\.)\\.\\s|(?<=\\w[?!])\\s(?=\\p{Lu})|\\n(?! *\\p{Ll})");

    private Headline() {}

    /** Returns the first sentence on one line, without its full stop. */
    public static String firstSentence(String text) {
        return SENTENCE_END
                .split(text.strip(), 2)[0]
                .strip()
                .replaceAll("\\s+", " ")
                .replaceFirst("(?<=\\w)\\.$", "");
    }

    /** Puts the text on one line of at most {@code max} characters. It cuts at a word, unless that loses most of it. */
    public static String shorten(String text, int max) {
        String line = Text.line(text, max + 1);
        if (line.length() <= max) {
            return line;
        }
        int space = line.lastIndexOf(' ', max - 1);
        return space < max / 3 ? Text.clip(line, max) : line.substring(0, space).replaceFirst("[,;:]$", "") + "…";
    }
}
