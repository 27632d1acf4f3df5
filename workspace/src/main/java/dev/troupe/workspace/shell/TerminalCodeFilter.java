package dev.troupe.workspace.shell;

/** Takes out of a program's output what only a terminal would understand, or what could harm one. */
final class TerminalCodeFilter {
    private static final char ESCAPE = 0x1b;
    private static final char BELL = 0x07;
    private static final char VISIBLE_NUL = '␀';

    private TerminalCodeFilter() {}

    /** Keeps tabs and line ends. A NUL becomes a sign, since it often separates names. */
    static String of(String text) {
        char[] chars = text.toCharArray();
        int kept = 0;
        int at = 0;
        while (at < chars.length) {
            char c = chars[at++];
            if ((c >= ' ' && c < 0x7f) || c > 0x9f || c == '\n' || c == '\t' || c == '\r') {
                chars[kept++] = c;
            } else if (c == 0) {
                chars[kept++] = VISIBLE_NUL;
            } else if (c == ESCAPE && at < chars.length) {
                at = endOfSequence(chars, at);
            }
        }
        return new String(chars, 0, kept);
    }

    /** The three shapes of ECMA-48: a control sequence, a control string, and a short escape. */
    private static int endOfSequence(char[] chars, int start) {
        return switch (chars[start]) {
            case '[' -> afterFinal(chars, start + 1, '?');
            case ']', 'P', '_', '^' -> endOfString(chars, start + 1);
            default -> afterFinal(chars, start, '/');
        };
    }

    private static int afterFinal(char[] chars, int start, char lastParameter) {
        int at = start;
        while (at < chars.length && chars[at] >= ' ' && chars[at] <= lastParameter) {
            at++;
        }
        return at < chars.length && chars[at] > lastParameter && chars[at] <= '~' ? at + 1 : at;
    }

    /** A string that is never closed takes only the rest of its line. */
    private static int endOfString(char[] chars, int start) {
        int at = start;
        while (at < chars.length && chars[at] != BELL && chars[at] != ESCAPE && chars[at] != '\n') {
            at++;
        }
        return at;
    }
}
