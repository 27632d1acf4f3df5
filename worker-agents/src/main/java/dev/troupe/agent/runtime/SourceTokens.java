package dev.troupe.agent.runtime;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reduces a text file to tokens, so that two files which differ only in layout come out equal. Blank space counts where
 * it parts two words, is inside a string literal or ends a line comment. Where lines are syntax, so do the start of a
 * statement and its depth. This is no parser: it knows only the quotes and comments that most languages share.
 */
final class SourceTokens {
    /** A quote with a letter right after it closes nothing, since it is an apostrophe or a lifetime. */
    private static final String STRING = String.join(
            "|",
            "\"{3}(?s:.*?)\"{3}",
            "'{3}(?s:.*?)'{3}",
            "`(?:[^`\\\\]++|\\\\(?s:.))*+`",
            "\"(?:[^\"\\\\\n]++|\\\\(?s:.))*+\"",
            "'(?:[^'\\\\\n]++|\\\\(?s:.))*+'(?!\\w)");

    private static final String WORD = "[\\w\\P{ASCII}]++";

    /** In a shell script and in YAML, {@code a /b} is two words and {@code a/b} is one. */
    private static final String BARE_WORD = "[-\\w\\P{ASCII}/.:=$*+@%~]++";

    private static final String HASH_COMMENT = "(?<![${])#.*";
    private static final Pattern COMMENT_TOKEN = Pattern.compile(WORD + "|\\S");

    private enum Syntax {
        PYTHON(".*\\.(py[iwx]?|gd|nim)|#!.*python.*", WORD, HASH_COMMENT, "([{"),
        YAML(".*\\.ya?ml", BARE_WORD, HASH_COMMENT, "[{"),
        MAKE("(GNUm|M|m)akefile(\\..*)?|.*\\.(mk|mak)", WORD, HASH_COMMENT, ""),
        SHELL(".*\\.(ba|z)?sh|#!.*\\b(ba|da|z)?sh\\b.*", BARE_WORD, HASH_COMMENT, ""),
        OTHER_INDENTED(".*\\.(hs|elm|purs|fs[ix]?|coffee|sass|styl|pug|haml|slim)", WORD, "(?<!\\S)(//|-- |# ).*", ""),
        FREE_FORM(".*", WORD, "((?<!:)//|# ).*", "");

        private final Pattern files;
        private final Pattern token;
        private final String brackets;

        /**
         * @param files matches a file's name or its {@code #!} line
         * @param brackets those inside which a statement goes on over several lines
         */
        Syntax(String files, String word, String comment, String brackets) {
            this.files = Pattern.compile(files);
            this.token = Pattern.compile(
                    "(?<comment>" + comment + ")|" + STRING + "|" + word + "|\\\\(?s:.)|\\S|\n", Pattern.UNIX_LINES);
            this.brackets = brackets;
        }

        static Syntax of(String path, String text) {
            String name = path.substring(path.lastIndexOf('/') + 1);
            String shebang = text.startsWith("#!") ? text.lines().findFirst().orElseThrow() : name;
            for (Syntax syntax : values()) {
                if (syntax.files.matcher(name).matches()
                        || syntax.files.matcher(shebang).matches()) {
                    return syntax;
                }
            }
            return FREE_FORM;
        }
    }

    private final Syntax syntax;
    private final List<String> tokens = new ArrayList<>();
    private final Deque<String> indents = new ArrayDeque<>(List.of(""));
    private int openBrackets;

    private SourceTokens(Syntax syntax, String text, String brackets) {
        this.syntax = syntax;
        int lineStart = 0;
        boolean startsStatement = true;
        for (Matcher next = syntax.token.matcher(text); next.find(); ) {
            String token = next.group();
            if (token.equals("\n")) {
                lineStart = next.end();
                startsStatement = openBrackets == 0;
            } else if (next.group("comment") != null) {
                COMMENT_TOKEN.matcher(token).results().forEach(part -> tokens.add(part.group()));
                tokens.add("end of comment");
            } else if (!token.equals("\\\n")) {
                if (startsStatement && syntax != Syntax.FREE_FORM) {
                    startStatement(text.substring(lineStart, next.start()).replace('-', ' '));
                }
                // The dash of a YAML list indents what follows it.
                startsStatement &= syntax == Syntax.YAML && token.equals("-");
                countBracket(token, brackets);
                tokens.add(token);
            }
        }
    }

    static List<String> of(String path, String text) {
        String unix = text.replace("\r\n", "\n");
        Syntax syntax = Syntax.of(path, unix);
        SourceTokens read = new SourceTokens(syntax, unix, syntax.brackets);
        // A bracket that is never closed must not hide the depth of all that follows it.
        return read.openBrackets == 0 ? read.tokens : new SourceTokens(syntax, unix, "").tokens;
    }

    private void startStatement(String indent) {
        tokens.add(syntax == Syntax.MAKE && indent.startsWith("\t") ? "new recipe line" : "new statement");
        if (syntax == Syntax.SHELL || syntax == Syntax.MAKE) {
            return;
        }
        while (!indent.startsWith(indents.element())) {
            indents.pop();
            tokens.add("one level out");
        }
        if (!indent.equals(indents.element())) {
            indents.push(indent);
            tokens.add("one level in");
        }
    }

    private void countBracket(String token, String brackets) {
        int closing = ")]}".indexOf(token.charAt(0));
        if (brackets.indexOf(token.charAt(0)) >= 0) {
            openBrackets++;
        } else if (closing >= 0 && openBrackets > 0 && brackets.indexOf("([{".charAt(closing)) >= 0) {
            openBrackets--;
        }
    }
}
