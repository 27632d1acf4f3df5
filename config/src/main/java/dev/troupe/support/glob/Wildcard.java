package dev.troupe.support.glob;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/**
 * One glob with no braces. It follows all possible matches at once and never backtracks, so its cost is at most the
 * pattern's length times the path's.
 */
final class Wildcard {
    private enum Kind {
        ONE,
        REPEAT,
        /** Takes no character, and goes on at the next step or {@code skip} steps ahead. */
        FORK,
        /** Takes no character, and goes on {@code skip} steps ahead. */
        JUMP
    }

    private record Step(Kind kind, IntPredicate accepts, int skip) {
        Step(Kind kind, IntPredicate accepts) {
            this(kind, accepts, 1);
        }

        static Step skipping(Kind kind, int skip) {
            return new Step(kind, character -> false, skip);
        }
    }

    private final String prefix;
    private final List<Step> steps;

    private Wildcard(String prefix, List<Step> steps) {
        this.prefix = prefix;
        this.steps = steps;
    }

    /** Returns empty if the pattern can only be a plain name, because it has no wildcard or a malformed one. */
    static Optional<Wildcard> compile(String pattern) {
        int start = 0;
        while (start < pattern.length() && "\\*?[".indexOf(pattern.charAt(start)) < 0) {
            start++;
        }
        // Git matches the literal prefix separately from the rest, so the stars of "src**" cross folders too.
        String rest = pattern.substring(start);
        List<Step> steps = new ArrayList<>();
        int at = 0;
        while (at >= 0 && at < rest.length()) {
            at = rest.charAt(at) == '*' ? addStars(rest, at, steps) : addOne(rest, at, steps);
        }
        return at > 0 ? Optional.of(new Wildcard(pattern.substring(0, start), steps)) : Optional.empty();
    }

    private static int addStars(String pattern, int start, List<Step> steps) {
        int end = start;
        while (pattern.startsWith("*", end)) {
            end++;
        }
        boolean crossesFolders = end - start > 1
                && (start == 0 || pattern.charAt(start - 1) == '/')
                && (end == pattern.length() || pattern.startsWith("/", end) || pattern.startsWith("\\/", end));
        if (crossesFolders && pattern.startsWith("/", end)) {
            // "**/" also matches no folder at all, in which case the stars and the slash are skipped.
            steps.add(Step.skipping(Kind.FORK, 3));
        }
        steps.add(new Step(Kind.REPEAT, character -> crossesFolders || character != '/'));
        return end;
    }

    /** Adds one step. Returns the index in the pattern after that step, or -1 if the step is malformed. */
    private static int addOne(String pattern, int start, List<Step> steps) {
        char first = pattern.charAt(start);
        if (first == '?') {
            steps.add(new Step(Kind.ONE, character -> character != '/'));
            return start + 1;
        }
        if (first == '[') {
            Optional<CharacterClass> parsed = CharacterClass.parse(pattern, start);
            parsed.ifPresent(characters -> addClass(characters, pattern.substring(start, characters.end()), steps));
            return parsed.map(CharacterClass::end).orElse(-1);
        }
        int at = first == '\\' ? start + 1 : start;
        if (at == pattern.length()) {
            return -1;
        }
        int wanted = pattern.codePointAt(at);
        steps.add(new Step(Kind.ONE, character -> character == wanted));
        return at + Character.charCount(wanted);
    }

    /**
     * Matches one character of the class, or else the literal text of the class, because web frameworks give folders
     * names like {@code [id]}.
     */
    private static void addClass(CharacterClass characters, String text, List<Step> steps) {
        steps.add(Step.skipping(Kind.FORK, 3));
        steps.add(new Step(Kind.ONE, characters::contains));
        steps.add(Step.skipping(Kind.JUMP, 1 + text.codePointCount(0, text.length())));
        text.codePoints().forEach(wanted -> steps.add(new Step(Kind.ONE, character -> character == wanted)));
    }

    boolean matches(String path) {
        if (!path.startsWith(prefix)) {
            return false;
        }
        boolean[] reached = new boolean[steps.size() + 1];
        reached[0] = true;
        skipEmptySteps(reached);
        int at = prefix.length();
        while (at < path.length()) {
            int character = path.codePointAt(at);
            if (!advance(reached, character)) {
                return false;
            }
            skipEmptySteps(reached);
            at += Character.charCount(character);
        }
        return reached[steps.size()];
    }

    /**
     * Consumes one character, and returns false if no match is possible any more. It goes through the steps backwards,
     * so that each step sees the state from before this character.
     */
    private boolean advance(boolean[] reached, int character) {
        boolean alive = false;
        reached[steps.size()] = false;
        for (int i = steps.size() - 1; i >= 0; i--) {
            Step step = steps.get(i);
            boolean taken = reached[i] && step.accepts().test(character);
            reached[i] = taken && step.kind() == Kind.REPEAT;
            reached[i + 1] |= taken;
            alive |= taken;
        }
        return alive;
    }

    private void skipEmptySteps(boolean[] reached) {
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            if (reached[i] && step.kind() != Kind.ONE) {
                reached[i + 1] |= step.kind() != Kind.JUMP;
                reached[i + step.skip()] = true;
            }
        }
    }
}
