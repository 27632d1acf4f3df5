package dev.troupe.app.view;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows of text in aligned columns. */
public final class TextTable {
    private final List<List<String>> rows = new ArrayList<>();

    public TextTable row(Object... cells) {
        return cells(Stream.of(cells).map(String::valueOf).toList());
    }

    public TextTable cells(List<String> cells) {
        rows.add(cells);
        return this;
    }

    @Override
    public String toString() {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            for (int i = 0; i < row.size(); i++) {
                widths[i] = Math.max(widths[i], width(row.get(i)));
            }
        }
        return rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> row.get(i) + " ".repeat(widths[i] - width(row.get(i)) + 2))
                        .collect(joining())
                        .stripTrailing())
                .collect(joining("\n"));
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }
}
