package dev.troupe.state.model;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Compares the tests of a commit with those of the run's base, by the JUnit XML reports that verify wrote on each.
 *
 * @param newFailures tests that fail now, and did not fail on the base
 * @param knownFailures tests that fail now, and failed on the base too
 * @param lost tests that ran on the base, and are now skipped or gone with no new test in their place
 * @param messages the messages of the first few new failures, by test name
 * @param lossAllowed whether the user has allowed fewer tests
 */
public record TestComparison(
        Counts base,
        Counts result,
        Names newFailures,
        Names knownFailures,
        Names lost,
        Map<String, String> messages,
        boolean lossAllowed) {

    private static final int MAX_NAMES_IN_LINE = 5;

    public record Counts(int passed, int failed, int skipped) {
        /** Formats the counts, as in "8 passed, 1 failed, 1 skipped". */
        public String describe() {
            return Text.number(passed) + " passed, " + Text.number(failed) + " failed, " + Text.number(skipped)
                    + " skipped";
        }
    }

    /** How many tests there are, and the first {@value #MAX_NAMES} by name. */
    public record Names(int count, List<String> first) {
        public static final int MAX_NAMES = 1000;

        public static Names of(Collection<String> all) {
            return new Names(all.size(), all.stream().sorted().limit(MAX_NAMES).toList());
        }

        public boolean isEmpty() {
            return count == 0;
        }

        /** Lists the first {@code max} names and counts the rest, as in "a, b and 3 more". */
        public String some(int max) {
            String shown = first.stream().limit(max).collect(joining(", "));
            return count <= max ? shown : shown + " and " + Text.number(count - max) + " more";
        }
    }

    /** Whether lost tests make the verdict red. */
    public boolean losesTests() {
        return !lost.isEmpty() && !lossAllowed;
    }

    /**
     * Returns the {@code tests} of the run object, with at most {@code max} names in each list. The fields are
     * documented, so they must not change.
     */
    public ObjectNode toJson(int max) {
        ObjectNode json = Json.object();
        json.set("base", Json.MAPPER.valueToTree(base));
        json.set("result", Json.MAPPER.valueToTree(result));
        newFailures.first().stream().limit(max).forEach(json.putArray("new_failures")::add);
        knownFailures.first().stream().limit(max).forEach(json.putArray("known_failures")::add);
        lost.first().stream().limit(max).forEach(json.putArray("lost")::add);
        return json;
    }

    /**
     * Describes the comparison: the counts, a line for each of the first {@code max} messages of new failures, a line for the lost
     * tests and a line for the known failures.
     */
    public String describe(int max) {
        List<String> lines = new ArrayList<>(List.of(result.describe() + "; on the base " + base.describe()));
        Map<String, List<String>> byMessage = new LinkedHashMap<>();
        newFailures
                .first()
                .forEach(name -> byMessage
                        .computeIfAbsent(messages.getOrDefault(name, ""), message -> new ArrayList<>())
                        .add(name));
        int shown = 0;
        for (Map.Entry<String, List<String>> same :
                byMessage.entrySet().stream().limit(max).toList()) {
            lines.add("New failure: " + Text.some(same.getValue(), MAX_NAMES_IN_LINE)
                    + (same.getKey().isEmpty() ? "" : ": " + same.getKey()));
            shown += same.getValue().size();
        }
        if (newFailures.count() > shown) {
            lines.add("and " + Text.count(newFailures.count() - shown, "more new failure"));
        }
        if (!lost.isEmpty()) {
            lines.add("Ran on the base, and now gone or skipped: " + lost.some(max));
        }
        if (!knownFailures.isEmpty()) {
            lines.add("Failed on the base too: " + knownFailures.some(max));
        }
        return String.join("\n", lines);
    }
}
