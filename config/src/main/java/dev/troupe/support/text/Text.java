package dev.troupe.support.text;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** Small helpers for text that people and models read. */
public final class Text {
    private Text() {}

    /** Formats a number with its noun, as in "1 file" or "2,000 files". */
    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** Returns the name of an enum constant in lower case, as users write it. */
    public static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    /** Formats an amount as "$1.50", or as "$0.0042" if it is less than a cent. */
    public static String dollars(double amount) {
        return String.format(Locale.ROOT, amount > 0 && amount < 0.01 ? "$%.4f" : "$%,.2f", amount);
    }

    /** Lists the first {@code max} items and counts the rest, as in "a, b and 3 more". */
    public static String some(Collection<String> items, int max) {
        String shown = items.stream().limit(max).collect(joining(", "));
        return items.size() <= max ? shown : shown + " and " + number(items.size() - max) + " more";
    }

    /** Cuts the text to at most {@code max} characters. The result never ends in half a surrogate pair. */
    public static String clip(String text, int max) {
        if (text.length() <= max) {
            return text;
        }
        return max <= 0 ? "" : text.substring(0, boundary(text, max - 1)) + "…";
    }

    /** The start and the end of a long text, about {@code max} characters together. */
    public static String clipMiddle(String text, int max) {
        if (text.length() <= max) {
            return text;
        }
        int head = boundary(text, max / 2);
        int tail = boundary(text, text.length() - max / 2);
        return text.substring(0, head) + "\n[… " + count(tail - head, "character") + " left out …]\n"
                + text.substring(tail);
    }

    /** The text on one line of at most {@code max} characters. */
    public static String line(String text, int max) {
        return clip(clip(text.strip(), max * 8).replaceAll("\\s+", " "), max);
    }

    /** Returns " Did you mean 'x'?" if the typed text looks like a typo of a candidate, and otherwise "". */
    public static String suggestion(String typed, Collection<String> candidates) {
        String plain = clip(typed, 80).toLowerCase(Locale.ROOT);
        return candidates.stream()
                .filter(candidate -> Math.abs(candidate.length() - plain.length()) <= 2)
                .min(Comparator.comparingInt(candidate -> distance(plain, candidate)))
                .filter(best -> distance(plain, best) <= (plain.length() < 4 ? 1 : 2))
                .map(best -> " Did you mean '" + best + "'?")
                .orElse("");
    }

    private static int boundary(String text, int index) {
        return index > 0 && index < text.length() && Character.isLowSurrogate(text.charAt(index)) ? index - 1 : index;
    }

    public static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
