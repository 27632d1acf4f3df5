package dev.troupe.support.glob;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A glob's {@code [a-z]}, {@code [!a]} or {@code [[:digit:]]}, read as git reads it.
 *
 * @param ranges pairs of lowest and highest code point
 * @param end the index in the pattern after the closing bracket
 */
record CharacterClass(List<Integer> ranges, boolean negated, int end) {
    private static final int NONE = -1;

    /** Returns empty if the bracket at {@code open} is never closed or names an unknown class. */
    static Optional<CharacterClass> parse(String pattern, int open) {
        boolean negated = pattern.startsWith("!", open + 1) || pattern.startsWith("^", open + 1);
        int first = open + (negated ? 2 : 1);
        List<Integer> ranges = new ArrayList<>();
        int previous = NONE;
        int at = first;
        while (at < pattern.length()) {
            if (pattern.charAt(at) == ']' && at > first) {
                return Optional.of(new CharacterClass(ranges, negated, at + 1));
            }
            int close = pattern.startsWith("[:", at) ? pattern.indexOf(']', at) : NONE;
            if (close > at + 2 && pattern.charAt(close - 1) == ':') {
                String named = rangesOf(pattern.substring(at + 2, close - 1));
                if (named.isEmpty()) {
                    break;
                }
                named.chars().forEach(ranges::add);
                previous = NONE;
                at = close + 1;
                continue;
            }
            boolean range = pattern.charAt(at) == '-' && previous != NONE && !pattern.startsWith("]", at + 1);
            at += range ? 1 : 0;
            at += pattern.startsWith("\\", at) ? 1 : 0;
            if (at < pattern.length()) {
                int character = pattern.codePointAt(at);
                ranges.add(range ? previous : character);
                ranges.add(character);
                previous = range ? NONE : character;
                at += Character.charCount(character);
            }
        }
        return Optional.empty();
    }

    boolean contains(int character) {
        boolean listed = false;
        for (int i = 0; i < ranges.size() && !listed; i += 2) {
            listed = ranges.get(i) <= character && character <= ranges.get(i + 1);
        }
        return listed != negated && character != '/';
    }

    private static String rangesOf(String name) {
        return switch (name) {
            case "alnum" -> "09AZaz";
            case "alpha" -> "AZaz";
            case "blank" -> "  \t\t";
            case "cntrl" -> "\0\037\177\177";
            case "digit" -> "09";
            case "graph" -> "!~";
            case "lower" -> "az";
            case "print" -> " ~";
            case "punct" -> "!/:@[`{~";
            case "space" -> "  \t\n\r\r";
            case "upper" -> "AZ";
            case "xdigit" -> "09AFaf";
            default -> "";
        };
    }
}
