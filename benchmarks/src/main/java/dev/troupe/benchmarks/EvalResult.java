package dev.troupe.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.support.text.Text;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;

/**
 * How one case went in one mode.
 *
 * @param run what {@code troupe --json} printed
 * @param passed whether the case's own check passed, whatever Troupe said
 * @param calls the calls of the model, without those of the review, which one agent does not have
 * @param uncached the input tokens of those calls that did not come from the cache
 */
record EvalResult(
        String name, EvalTrial.Mode mode, JsonNode run, boolean passed, long calls, long uncached, long seconds) {
    static final String HEADING = """
            | Case | Mode | Check | Troupe said | Calls | Uncached | Tokens in | Tokens out | Cost | Seconds |
            |---|---|---|---|---:|---:|---:|---:|---:|---:|""";
    static final String TOTALS_HEADING = """
            | Mode | Passed | False successes | Calls | Uncached | Tokens in | Tokens out | Cost | Seconds |
            |---|---:|---:|---:|---:|---:|---:|---:|---:|""";

    boolean isFalseSuccess() {
        return !passed && run.path("status").asText().equals("succeeded");
    }

    String row() {
        String check = isFalseSuccess() ? "**false success**" : "failed";
        return "| " + name + " | " + mode.label() + " | " + (passed ? "passed" : check) + " | "
                + run.path("status").asText() + " | " + spending(List.of(this));
    }

    static String totals(EvalTrial.Mode mode, List<EvalResult> all) {
        List<EvalResult> results =
                all.stream().filter(result -> result.mode == mode).toList();
        return "| " + mode.label() + " | "
                + results.stream().filter(EvalResult::passed).count() + " of " + results.size() + " | "
                + results.stream().filter(EvalResult::isFalseSuccess).count() + " | " + spending(results);
    }

    private static String spending(List<EvalResult> results) {
        boolean priced =
                results.stream().allMatch(result -> result.usage("cost_usd").isNumber());
        double dollars = results.stream()
                .mapToDouble(result -> result.usage("cost_usd").asDouble())
                .sum();
        return String.format(
                Locale.ROOT,
                "%,d | %,d | %,d | %,d | %s | %,d |",
                sum(results, EvalResult::calls),
                sum(results, EvalResult::uncached),
                sum(results, result -> result.usage("input_tokens").asLong()),
                sum(results, result -> result.usage("output_tokens").asLong()),
                priced ? Text.dollars(dollars) : "unknown",
                sum(results, EvalResult::seconds));
    }

    private static long sum(List<EvalResult> results, ToLongFunction<EvalResult> part) {
        return results.stream().mapToLong(part).sum();
    }

    private JsonNode usage(String field) {
        return run.path("usage").path(field);
    }
}
