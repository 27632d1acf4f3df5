package dev.troupe.state.model;

import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An item of a task's {@code read}: lines {@code first} to {@code last} of a file, counted from 1. */
public record FileRange(String path, int first, int last) {
    private static final Pattern LINES = Pattern.compile("(?s)(.+):(\\d{1,9})(?:-(\\d{1,9}))?");

    public static FileRange whole(String path) {
        return new FileRange(path, 1, Integer.MAX_VALUE);
    }

    /** Reads {@code path}, {@code path:10} or {@code path:10-80}. */
    public static FileRange parse(String text) {
        Matcher lines = LINES.matcher(text);
        if (!lines.matches()) {
            return whole(text);
        }
        int first = Integer.parseInt(lines.group(2));
        int last = lines.group(3) == null ? first : Integer.parseInt(lines.group(3));
        if (first < 1 || last < first) {
            throw new UserError("'" + Text.line(text, 80)
                    + "' names no lines. Count from 1 and put the first line first, as in api.py:10-80.");
        }
        return new FileRange(lines.group(1), first, last);
    }
}
