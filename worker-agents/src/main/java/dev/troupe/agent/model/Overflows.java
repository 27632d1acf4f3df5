package dev.troupe.agent.model;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognises the many ways in which servers say that a request is too large. */
public final class Overflows {
    private static final Pattern OVERFLOW = Pattern.compile(String.join(
            "|",
            "(prompt|input) (is )?too long",
            "context[_ ](length|window)[_ ]?exceeded",
            "exceeds? the (model's )?(available )?context (window|size|length)",
            "exceed_context_size",
            "exceed context limit",
            "input tokens exceed the configured limit",
            "maximum (context|prompt) length",
            "input token count.{0,40} exceeds the maximum",
            "(longer|greater) than the context length",
            "reduce the length of the messages",
            "request_too_large"));

    private static final String NUMBER = "(\\d{1,3}(?:,\\d{3}){1,2}|\\d{3,9})(?!,?\\d)";
    private static final List<Pattern> WINDOWS = Stream.of(
                    "> ?N maximum",
                    "\\+ \\d+ > N",
                    "with N maximum context length",
                    "n_ctx\\W{1,3}N",
                    "(?:context|prompt) (?:length|size|window)(?: is| of)?(?: only)? \\(?N",
                    "configured limit of N",
                    "tokens allowed \\(?N",
                    "\\blimit:? N, requested")
            .map(form -> Pattern.compile(form.replace("N", NUMBER)))
            .toList();

    private Overflows() {}

    /** The window, in tokens, that the message of an overflow states, or 0. */
    public static int window(String message) {
        String plain = message.toLowerCase(Locale.ROOT);
        for (Pattern form : WINDOWS) {
            Matcher stated = form.matcher(plain);
            if (stated.find()) {
                return Integer.parseInt(stated.group(1).replace(",", ""));
            }
        }
        return 0;
    }

    /** Whether an error is llama.cpp's for requests that each fit its window, but not all at once. */
    public static boolean isShared(String message) {
        return message.toLowerCase(Locale.ROOT).contains("context size has been exceeded");
    }

    public static boolean isStatedIn(String lowerCaseError) {
        return OVERFLOW.matcher(lowerCaseError).find();
    }
}
