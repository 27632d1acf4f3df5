package dev.troupe.agent.model;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What a server's word for the end of a reply means. Gateways pass on their upstream's words, so all protocols share these. */
public enum StopReason {
    /** The model finished. No other reply can be a report. */
    NORMAL,
    /** The model stopped to have its tool calls run. */
    CALLS,
    /** Nothing says that the text is whole. Calls that parse may still run. */
    UNKNOWN,
    CUT,
    FILTERED;

    private static final Set<String> NORMAL_WORDS = Set.of(
            "stop",
            "end_turn",
            "stop_sequence",
            "eos",
            "eos_token",
            "eot",
            "end",
            "endoftext",
            "end_of_text",
            "finish",
            "finished",
            "complete",
            "completed");
    private static final Set<String> CALL_WORDS = Set.of("tool_calls", "tool_call", "tool_use", "function_call");
    private static final Set<String> CUT_WORDS = Set.of(
            "length",
            "max_tokens",
            "max_output_tokens",
            "model_length",
            "model_context_window_exceeded",
            "pause_turn",
            "incomplete");
    private static final Pattern FILTER_WORDS = Pattern.compile(
            "content_filter|refusal|safety|guardrail|recitation|blocklist|prohibited_content|spii|sensitive");

    public static StopReason of(String given) {
        String word = given.strip().toLowerCase(Locale.ROOT);
        if (NORMAL_WORDS.contains(word)) {
            return NORMAL;
        }
        if (CALL_WORDS.contains(word)) {
            return CALLS;
        }
        if (CUT_WORDS.contains(word)) {
            return CUT;
        }
        return FILTER_WORDS.matcher(word).find() ? FILTERED : UNKNOWN;
    }

    /** Whether the server has said that part of the reply is missing, which no later word takes back. */
    public boolean losesOutput() {
        return this == CUT || this == FILTERED;
    }
}
