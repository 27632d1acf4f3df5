package shop.log;

import java.util.ArrayList;
import java.util.List;

/** Collects the lines of the log. */
public final class Sink {
    private static final List<String> LINES = new ArrayList<>();

    private Sink() {}

    static void add(String line) {
        LINES.add(line);
    }

    public static List<String> lines() {
        return List.copyOf(LINES);
    }
}
