package dev.troupe.support.glob;

import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.ArrayList;
import java.util.List;

/** Expands the {@code {a,b}} groups of a glob. Its errors are the end of a sentence that starts with the glob. */
final class Braces {
    private static final int MAX_ALTERNATIVES = 1024;
    static final int MAX_DEPTH = 8;

    private final String pattern;
    private int at;

    private Braces(String pattern) {
        this.pattern = pattern;
    }

    static List<String> expand(String pattern) {
        return new Braces(pattern).sequence(0);
    }

    private List<String> sequence(int depth) {
        List<String> heads = List.of("");
        int plainStart = at;
        while (at < pattern.length()) {
            char next = pattern.charAt(at);
            if (depth > 0 && (next == ',' || next == '}')) {
                break;
            }
            if (next == '}') {
                throw unbalanced();
            }
            if (next == '{') {
                heads = product(heads, List.of(pattern.substring(plainStart, at)));
                heads = product(heads, group(depth + 1));
                plainStart = at;
            } else if (next == '[') {
                at = CharacterClass.parse(pattern, at).map(CharacterClass::end).orElse(at + 1);
            } else {
                at = Math.min(pattern.length(), at + (next == '\\' ? 2 : 1));
            }
        }
        return product(heads, List.of(pattern.substring(plainStart, at)));
    }

    private List<String> group(int depth) {
        if (depth > MAX_DEPTH) {
            throw new UserError("nests braces more than " + MAX_DEPTH + " deep. Split it into a list.");
        }
        int start = at;
        List<String> alternatives = new ArrayList<>();
        int choices = 0;
        do {
            at++;
            choices++;
            alternatives.addAll(sequence(depth));
            checkCount(alternatives.size());
            if (at == pattern.length()) {
                throw unbalanced();
            }
        } while (pattern.charAt(at) == ',');
        at++;
        // Braces with no comma are either a single choice, as in *.{ts}, or part of a name, as in {{project}}/**.
        if (choices == 1) {
            alternatives.remove("");
            alternatives.add(pattern.substring(start, at));
        }
        return alternatives;
    }

    private static List<String> product(List<String> heads, List<String> tails) {
        checkCount(heads.size() * tails.size());
        return heads.stream().flatMap(head -> tails.stream().map(head::concat)).toList();
    }

    private static void checkCount(int alternatives) {
        if (alternatives > MAX_ALTERNATIVES) {
            throw new UserError("has more than " + Text.count(MAX_ALTERNATIVES, "alternative")
                    + ". Use * in place of some braces.");
        }
    }

    private static UserError unbalanced() {
        return new UserError("has unbalanced braces. Write a choice as {a,b}, and a brace itself as \\{ or \\}.");
    }
}
