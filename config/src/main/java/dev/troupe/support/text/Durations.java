package dev.troupe.support.text;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people write them: {@code 500ms}, {@code 90s}, {@code 10m}, {@code 1.5h}, {@code 1h30m}. */
public final class Durations {
    private static final long MAX_MILLIS = Duration.ofDays(365).toMillis();
    private static final Pattern PART = Pattern.compile("\\G\\s*(\\d{1,12}(?:\\.\\d{1,6})?)\\s*([a-z]+)");

    private Durations() {}

    /** @throws UserError if the text is not a duration between a millisecond and a year */
    public static long parseMillis(String text) {
        String plain = text.strip().toLowerCase(Locale.ROOT);
        Matcher part = PART.matcher(plain);
        double millis = 0;
        int end = 0;
        while (part.find() && unitMillis(part.group(2)) > 0) {
            millis += Double.parseDouble(part.group(1)) * (double) unitMillis(part.group(2));
            end = part.end();
        }
        if (end == 0 || end < plain.length()) {
            throw new UserError("'" + Text.line(text, 40) + "' is not a duration. Give a unit, as in 90s, 10m or 2h.");
        }
        if (millis < 1 || millis > (double) MAX_MILLIS) {
            throw new UserError("'" + Text.line(text, 40) + "' is out of range. A duration is between 1ms and 365d.");
        }
        return Math.round(millis);
    }

    /** The shortest text that {@link #parseMillis} reads back as the same duration. */
    public static String exact(long millis) {
        for (String unit : List.of("h", "m", "s")) {
            if (millis % unitMillis(unit) == 0) {
                return millis / unitMillis(unit) + unit;
            }
        }
        return millis + "ms";
    }

    /** Formats a duration for reading, rounded as in "0.4s", "12s", "3m 05s" or "2h 10m". */
    public static String rounded(long millis) {
        long seconds = millis / 1000;
        if (seconds < 10) {
            return String.format(Locale.ROOT, "%.1fs", (double) millis / 1000);
        }
        if (seconds < 60) {
            return seconds + "s";
        }
        return seconds < 3600
                ? String.format(Locale.ROOT, "%dm %02ds", seconds / 60, seconds % 60)
                : String.format(Locale.ROOT, "%dh %02dm", seconds / 3600, seconds / 60 % 60);
    }

    private static long unitMillis(String unit) {
        return switch (unit) {
            case "ms" -> 1;
            case "s", "sec", "secs", "second", "seconds" -> 1000;
            case "m", "min", "mins", "minute", "minutes" -> 60_000;
            case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
            case "d", "day", "days" -> 86_400_000;
            default -> 0;
        };
    }
}
