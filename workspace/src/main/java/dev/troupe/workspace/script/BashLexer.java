package dev.troupe.workspace.script;

import dev.troupe.support.text.UserError;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Moves through the text of a bash script: blanks, comments, here-documents, operators and words. */
final class BashLexer {
    private static final String WORD_ENDS = " \t\n;&|<>()";
    private static final int MAX_DEPTH = 100;

    private record HereDocument(String delimiter, boolean indented) {}

    private final String text;
    private final Supplier<Block> substitution;
    private final List<HereDocument> pending = new ArrayList<>();
    private int at;
    private int limit;
    private int depth;
    private boolean inHereDocument;

    /** @param substitution parses the statements that start at the current position */
    BashLexer(String text, Supplier<Block> substitution) {
        this.text = text;
        this.limit = text.length();
        this.substitution = substitution;
    }

    int position() {
        return at;
    }

    boolean atEnd() {
        return at >= limit;
    }

    /** Whether the text ends inside a here-document, which bash accepts. */
    boolean endsInHereDocument() {
        return inHereDocument || !pending.isEmpty();
    }

    boolean sees(String operator) {
        return at + operator.length() <= limit && text.startsWith(operator, at);
    }

    boolean take(String operator) {
        boolean found = sees(operator);
        at += found ? operator.length() : 0;
        return found;
    }

    boolean seesKeyword(String word) {
        int end = at + word.length();
        return sees(word) && (end == limit || WORD_ENDS.indexOf(text.charAt(end)) >= 0);
    }

    boolean takeKeyword(String word) {
        return seesKeyword(word) && take(word);
    }

    boolean seesWord() {
        return !atEnd() && (WORD_ENDS.indexOf(text.charAt(at)) < 0 || sees("<(") || sees(">("));
    }

    void require(boolean found, String what) {
        if (!found) {
            long line = text.chars().limit(at).filter(c -> c == '\n').count() + 1;
            throw new UserError("bash's syntax needs " + what + " in line " + line + ".");
        }
    }

    /** Guards the stack against a script that nests without end. */
    <T> T nested(Supplier<T> part) {
        if (++depth > MAX_DEPTH) {
            throw new UserError("it nests more than " + MAX_DEPTH + " levels deep.");
        }
        T result = part.get();
        depth--;
        return result;
    }

    /** Skips blanks, escaped line ends and a comment. */
    void skipBlanks() {
        while (take(" ") || take("\t") || take("\\\n")) {
            // Each take moves on.
        }
        if (sees("#")) {
            at = lineEnd();
        }
    }

    /** Skips line ends too, and with them the here-documents that start there. */
    void skipLines() {
        for (skipBlanks(); take("\n"); skipBlanks()) {
            pending.forEach(this::skipBody);
            pending.clear();
        }
    }

    void expectHereDocument(String delimiter, boolean indented) {
        pending.add(new HereDocument(delimiter, indented));
    }

    private void skipBody(HereDocument document) {
        inHereDocument = true;
        while (inHereDocument && !atEnd()) {
            String line = text.substring(at, lineEnd());
            at = Math.min(limit, at + line.length() + 1);
            inHereDocument = !document.delimiter().equals(document.indented() ? line.replaceFirst("^\t+", "") : line);
        }
    }

    private int lineEnd() {
        int end = text.indexOf('\n', at);
        return end < 0 ? limit : Math.min(end, limit);
    }

    /** Takes {@code ((...))}, unless its parentheses show it to be two subshells. */
    boolean takeArithmetic() {
        int start = at;
        if (take("((") && skipToClose() && take(")")) {
            return true;
        }
        at = start;
        return false;
    }

    private boolean skipToClose() {
        int open = 1;
        while (open > 0 && !atEnd()) {
            char next = text.charAt(at);
            at += next == '\\' ? 2 : 1;
            open += next == '(' ? 1 : next == ')' ? -1 : 0;
        }
        return open == 0;
    }

    /** Returns the word without its quotes, and adds the statements that it holds to {@code blocks}. */
    String word(List<Block> blocks) {
        require(seesWord(), "a word");
        StringBuilder value = new StringBuilder();
        while (!atEnd()) {
            if (take("<(") || take(">(")) {
                blocks.add(closedSubstitution());
            } else if (take("=(")) {
                value.append('=');
                skipArray(blocks);
            } else if ("?*+@!".indexOf(text.charAt(at)) >= 0 && text.startsWith("(", at + 1)) {
                at += 2;
                require(skipToClose(), "')'");
            } else if (seesWord()) {
                piece(value, blocks, false);
            } else {
                break;
            }
        }
        return value.toString();
    }

    private void skipArray(List<Block> blocks) {
        for (skipLines(); !take(")"); skipLines()) {
            nested(() -> word(blocks));
        }
    }

    /** One character, escape, quoted text or expansion. */
    private void piece(StringBuilder value, List<Block> blocks, boolean quoted) {
        int start = at;
        if (take("\\")) {
            value.append(atEnd() || sees("\n") ? "" : text.charAt(at));
            at = Math.min(limit, at + 1);
        } else if (!quoted && take("'")) {
            value.append(upTo('\'', false));
        } else if (!quoted && take("$'")) {
            value.append(upTo('\'', true));
        } else if (take("\"")) {
            while (!take("\"")) {
                require(!atEnd(), "a closing \"");
                piece(value, blocks, true);
            }
        } else if (nested(() -> expansion(blocks))) {
            value.append(text, start, at);
        } else {
            value.append(text.charAt(at++));
        }
    }

    private boolean expansion(List<Block> blocks) {
        if (take("${")) {
            while (!take("}")) {
                require(!atEnd(), "'}'");
                piece(new StringBuilder(), blocks, false);
            }
        } else if (sees("$(") && take("$")) {
            if (!takeArithmetic() && take("(")) {
                blocks.add(closedSubstitution());
            }
        } else if (take("`")) {
            backquotes(blocks);
        } else {
            return take("$$");
        }
        return true;
    }

    private Block closedSubstitution() {
        Block block = substitution.get();
        require(take(")"), "')'");
        return block;
    }

    /** Backslashes mean something else in backquotes, so such a text is left as it is. */
    private void backquotes(List<Block> blocks) {
        int start = at;
        if (upTo('`', true).indexOf('\\') < 0) {
            int outerLimit = limit;
            limit = at - 1;
            at = start;
            blocks.add(substitution.get());
            at = limit + 1;
            limit = outerLimit;
        }
    }

    private String upTo(char quote, boolean escapes) {
        int start = at;
        while (!atEnd() && text.charAt(at) != quote) {
            at += escapes && text.charAt(at) == '\\' ? 2 : 1;
        }
        require(!atEnd(), "a closing " + quote);
        return text.substring(start, at++);
    }
}
