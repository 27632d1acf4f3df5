package dev.troupe.agent.model.http;

import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the wait that a provider asks for, in its headers or in its error. */
final class RetryAfter {
    static final long MAX_MILLIS = 86_400_000;

    private static final Pattern NUMBER = Pattern.compile("\\d{1,30}(\\.\\d{1,30})?");
    private static final Pattern HINT =
            Pattern.compile("(?:try again in|retry in|retry after|retrydelay\":\") ?(?=\\d)");
    private static final Pattern PART = Pattern.compile("\\G ?(\\d{1,12}(?:\\.\\d{1,12})?) ?(ms|milli|s|m|h)[a-z]*");

    private RetryAfter() {}

    /** The wait in milliseconds, or 0 if none is given. */
    static long millis(HttpHeaders headers, String lowerCaseError, Instant now) {
        String millis = headers.firstValue("retry-after-ms").orElse("").strip();
        String after = headers.firstValue("retry-after").orElse("").strip();
        if (NUMBER.matcher(millis).matches()) {
            return bounded(Double.parseDouble(millis));
        }
        if (NUMBER.matcher(after).matches()) {
            return bounded(Double.parseDouble(after) * 1000);
        }
        Instant until = date(after);
        if (until == null) {
            return bounded(hinted(lowerCaseError));
        }
        // Measured on the server's clock where it gives one, since ours may differ.
        Instant sent =
                Objects.requireNonNullElse(date(headers.firstValue("date").orElse("")), now);
        return bounded((double) Duration.between(sent, until).toMillis());
    }

    private static double hinted(String error) {
        Matcher hint = HINT.matcher(error);
        double millis = 0;
        if (hint.find()) {
            Matcher part = PART.matcher(error.substring(hint.end()));
            while (part.find()) {
                int unit = switch (part.group(2)) {
                    case "s" -> 1000;
                    case "m" -> 60_000;
                    case "h" -> 3_600_000;
                    default -> 1;
                };
                millis += Double.parseDouble(part.group(1)) * unit;
            }
        }
        return millis;
    }

    /** HTTP has three forms of date. */
    private static @Nullable Instant date(String text) {
        if (text.isEmpty()) {
            return null;
        }
        for (DateTimeFormatter form : List.of(
                DateTimeFormatter.RFC_1123_DATE_TIME,
                DateTimeFormatter.ofPattern("EEEE, dd-MMM-yy HH:mm:ss 'GMT'", Locale.US)
                        .withZone(ZoneOffset.UTC),
                DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.US)
                        .withZone(ZoneOffset.UTC))) {
            try {
                return ZonedDateTime.parse(text, form).toInstant();
            } catch (DateTimeParseException e) {
                // The next form may fit.
            }
        }
        return null;
    }

    private static long bounded(double millis) {
        return Math.max(0, Math.min(MAX_MILLIS, Math.round(millis)));
    }
}
