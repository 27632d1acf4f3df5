package dev.troupe.workspace.git;

import dev.troupe.workspace.git.DiffPattern.Line;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Finds the lines of one pattern whose change stands among other tokens than that of nearly all the rest, as
 * {@code MAX = 3} does among many {@code retry(x, 3)}. Each of the {@link LineEdit#NEIGHBOURS} is judged alone, and one
 * that varies from line to line says nothing. It keeps a fixed number of lines, however many the pattern has.
 */
final class UnusualLines {
    private static final int MAX_LINES = 10;
    private static final int MAX_VALUES = 64;

    /** The commonest value has at least this many lines for each line of a rare one, and so has the pattern for all rare ones. */
    private static final int MIN_RATIO = 5;

    /**
     * @param usual a line that can stand for the pattern
     * @param lines the most unusual lines, rarest first
     * @param leftOut at least so many more are unusual
     */
    record Result(Line usual, List<Line> lines, int leftOut) {}

    private record Sample(Line line, List<Integer> neighbours) {}

    /** For each neighbour, how many lines have each value. */
    private final List<Map<Integer, Integer>> counts = IntStream.range(0, LineEdit.NEIGHBOURS)
            .<Map<Integer, Integer>>mapToObj(unused -> new HashMap<>())
            .toList();

    /** The first lines that had each value. */
    private final List<Sample> samples = new ArrayList<>();

    private int lines;

    void add(List<Integer> neighbours, Supplier<Line> line) {
        lines++;
        boolean keep = false;
        for (int i = 0; i < counts.size(); i++) {
            Map<Integer, Integer> values = counts.get(i);
            if (values.size() < MAX_VALUES || values.containsKey(neighbours.get(i))) {
                keep |= values.merge(neighbours.get(i), 1, Integer::sum) <= MAX_LINES;
            }
        }
        if (keep) {
            samples.add(new Sample(line.get(), neighbours));
        }
    }

    Result find() {
        int[] rareUpTo = new int[counts.size()];
        int atLeast = 0;
        for (int i = 0; i < counts.size(); i++) {
            int limit = counts.get(i).values().stream().reduce(0, Math::max) / MIN_RATIO;
            int rare = lines
                    - counts.get(i).values().stream()
                            .filter(count -> count > limit)
                            .reduce(0, Integer::sum);
            if (rare <= lines / MIN_RATIO) {
                rareUpTo[i] = limit;
                atLeast = Math.max(atLeast, rare);
            }
        }
        List<Sample> unusual = samples.stream()
                .filter(sample -> rarity(sample, rareUpTo) > 0)
                .sorted(Comparator.comparingDouble(sample -> -rarity(sample, rareUpTo)))
                .toList();
        Sample usual = samples.stream()
                .min(Comparator.comparingDouble(sample -> rarity(sample, rareUpTo)))
                .orElseThrow();
        List<Line> shown = unusual.stream().limit(MAX_LINES).map(Sample::line).toList();
        return new Result(usual.line(), shown, Math.max(atLeast, unusual.size()) - shown.size());
    }

    /** It is 0 for a usual line, and grows with each rare neighbour, the more the rarer that is. */
    private double rarity(Sample sample, int[] rareUpTo) {
        double rarity = 0;
        for (int i = 0; i < counts.size(); i++) {
            int count = counts.get(i).getOrDefault(sample.neighbours().get(i), 1);
            rarity += count <= rareUpTo[i] ? 1.0 / count : 0;
        }
        return rarity;
    }
}
