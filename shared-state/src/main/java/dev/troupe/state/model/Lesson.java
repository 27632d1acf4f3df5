package dev.troupe.state.model;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What an agent is to learn a command from.
 *
 * @param diffCharacters how much of the examples' diffs fits into its context
 */
public record Lesson(List<Example> examples, int diffCharacters) {
    /**
     * A shard that an agent has solved.
     *
     * @param base the commit that holds the shard's starting files
     * @param solution the commit that holds them as the agent left them
     */
    public record Example(
            String shard, String base, String solution, Assignment.Bounds bounds, Map<String, String> variables) {}

    /** Returns the commits that a replay needs. */
    public List<String> commits() {
        return examples.stream()
                .flatMap(example -> Stream.of(example.base(), example.solution()))
                .toList();
    }
}
