package dev.troupe.state.memory;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Orders a fixed list of memories by their relevance to a task. */
final class MemoryRanking {
    private static final Pattern NOT_OF_A_PATH = Pattern.compile("[^\\p{L}\\p{N}\\p{M}_./+@-]+");

    /** How a memory matches a task. In the ranking, each criterion outweighs all of those after it. */
    private record Match(Memory memory, boolean named, boolean worded, boolean inScope, double score) {}

    private static final Comparator<Match> BEST_FIRST = Comparator.comparing(Match::named)
            .thenComparing(Match::worded)
            .thenComparing(Match::inScope)
            .thenComparingDouble(Match::score)
            .thenComparingLong(match -> match.memory().id())
            .reversed();

    private final List<Memory> memories;
    private final WordIndex words;

    MemoryRanking(List<Memory> memories) {
        this.memories = memories;
        this.words = new WordIndex(memories);
    }

    List<Memory> best(String topic, Predicate<String> inScope, @Nullable String role, int max) {
        List<Memory> visible = memories.stream()
                .filter(memory -> memory.role() == null || memory.role().equals(role))
                .toList();
        if (visible.isEmpty()) {
            return List.of();
        }
        Map<Long, Double> scores = words.scores(topic);
        Set<String> mentions = mentions(topic);
        return visible.stream()
                .map(memory -> new Match(
                        memory,
                        memory.files().keySet().stream().anyMatch(path -> isNamed(path, topic, mentions)),
                        scores.containsKey(memory.id()),
                        memory.files().keySet().stream().anyMatch(inScope),
                        scores.getOrDefault(memory.id(), 0.0)))
                .filter(match -> match.named() || match.worded() || match.inScope())
                .sorted(BEST_FIRST)
                .limit(max)
                .map(Match::memory)
                .toList();
    }

    void retire() {
        words.retire();
    }

    /** Returns the parts of the topic that could be paths, without a leading {@code ./} or a sentence's full stop. */
    private static Set<String> mentions(String topic) {
        return NOT_OF_A_PATH
                .splitAsStream(topic)
                .map(word -> word.startsWith("./") ? word.substring(2) : word)
                .map(word -> word.endsWith(".") ? word.substring(0, word.length() - 1) : word)
                .collect(Collectors.toSet());
    }

    /** Whether the topic names a file, by its whole path or by its end, such as {@code db.py} for {@code app/db.py}. */
    private static boolean isNamed(String path, String topic, Set<String> mentions) {
        if (NOT_OF_A_PATH.matcher(path).find() && topic.contains(path)) {
            return true;
        }
        int start = 0;
        do {
            if (mentions.contains(path.substring(start))) {
                return true;
            }
            start = path.indexOf('/', start) + 1;
        } while (start > 0);
        return false;
    }
}
