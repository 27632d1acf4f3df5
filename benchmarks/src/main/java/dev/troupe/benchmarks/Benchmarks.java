package dev.troupe.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the benchmarks that its arguments name, from the root of a checkout. */
final class Benchmarks {
    private interface Benchmark {
        void measure(Bench bench) throws IOException, InterruptedException;
    }

    /** By name, or by a name and a scenario. */
    private static final Map<String, Benchmark> ALL = new LinkedHashMap<>();

    static {
        ALL.put("peer launch", PeerBenchmark::launch);
        ALL.put("peer steps", PeerBenchmark::steps);
        ALL.put("peer 128", PeerBenchmark::wide);
        ALL.put("peer 1000", PeerBenchmark::widest);
        ALL.put("journal", JournalBenchmark::measure);
        ALL.put("resume", ResumeBenchmark::measure);
        ALL.put("cluster throughput", ClusterBenchmark::throughput);
        ALL.put("cluster events", ClusterBenchmark::events);
        ALL.put("context", ContextBenchmark::measure);
        ALL.put("shards", ShardsBenchmark::measure);
        ALL.put("learn", LearnBenchmark::measure);
        ALL.put("sql", SqlBenchmark::measure);
    }

    private Benchmarks() {}

    public static void main(String[] words) throws IOException, InterruptedException {
        for (String name : words.length == 0 ? ALL.keySet() : choose(List.of(words))) {
            try (Bench bench = new Bench()) {
                requireNonNull(ALL.get(name)).measure(bench);
            }
        }
    }

    /** A name that no scenario follows stands for all of its scenarios. */
    private static List<String> choose(List<String> words) {
        List<String> chosen = new ArrayList<>();
        int next = 0;
        while (next < words.size()) {
            String name = words.get(next++);
            int before = chosen.size();
            while (next < words.size() && ALL.containsKey(name + " " + words.get(next))) {
                chosen.add(name + " " + words.get(next++));
            }
            if (chosen.size() == before) {
                ALL.keySet().stream()
                        .filter(key -> (key + " ").startsWith(name + " "))
                        .forEach(chosen::add);
            }
            if (chosen.size() == before) {
                System.err.println(
                        "There is no benchmark '" + name + "'. There are: " + String.join(", ", ALL.keySet()));
                System.exit(2);
            }
        }
        return chosen;
    }
}
