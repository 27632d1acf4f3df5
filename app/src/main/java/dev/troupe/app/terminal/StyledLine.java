package dev.troupe.app.terminal;

import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.List;
import org.jline.utils.WCWidth;

/** One line of the live view: coloured pieces that are cut to the window's width. */
final class StyledLine {
    enum Style {
        PLAIN(""),
        BOLD("1"),
        DIM("2"),
        RED("31"),
        GREEN("32"),
        YELLOW("33"),
        CYAN("36");

        private final String code;

        Style(String code) {
            this.code = code;
        }
    }

    private record Piece(String text, Style style) {}

    private final List<Piece> pieces = new ArrayList<>();

    StyledLine add(String text, Style style) {
        pieces.add(new Piece(Printer.safe(text).replace('\n', ' ').replace('\t', ' '), style));
        return this;
    }

    /** Adds text, cut or padded to exactly the given number of columns. */
    StyledLine cell(String text, int columns, Style style) {
        String fitted = fit(Printer.safe(Text.line(text, 400)), columns);
        return add(fitted + " ".repeat(Math.max(0, columns - columnsOf(fitted))), style);
    }

    String render(int width, boolean colour) {
        StringBuilder line = new StringBuilder();
        int left = width;
        for (Piece piece : pieces) {
            String text = fit(piece.text(), left);
            left -= columnsOf(text);
            boolean styled = colour && piece.style() != Style.PLAIN && !text.isBlank();
            line.append(styled ? "\033[" + piece.style().code + "m" + text + "\033[0m" : text);
        }
        return line.toString().stripTrailing();
    }

    static int columnsOf(String text) {
        return text.codePoints()
                .map(character -> Math.max(0, WCWidth.wcwidth(character)))
                .sum();
    }

    private static String fit(String text, int columns) {
        if (columnsOf(text) <= columns) {
            return text;
        }
        int end = 0;
        for (int used = 0; end < text.length(); end = text.offsetByCodePoints(end, 1)) {
            used += Math.max(0, WCWidth.wcwidth(text.codePointAt(end)));
            if (used >= columns) {
                break;
            }
        }
        return columns <= 0 ? "" : text.substring(0, end) + "…";
    }
}
