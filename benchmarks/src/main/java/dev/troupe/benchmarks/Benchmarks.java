package dev.troupe.benchmarks;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Runs the benchmarks that its arguments name, from the root of a checkout. */
final class Benchmarks {
    private interface Benchmark {
        void measure(Bench bench) throws IOException, InterruptedException;
    }

    private Benchmarks() {}

    public static void main(String[] names) throws IOException, InterruptedException {
        Map<String, Benchmark> all = new TreeMap<>(Map.of(
                "context",
                ContextBenchmark::measure,
                "sql",
                SqlBenchmark::measure,
                "shards",
                ShardsBenchmark::measure));
        for (String name : names.length == 0 ? all.keySet() : List.of(names)) {
            Benchmark benchmark = all.get(name);
            if (benchmark == null) {
                System.err.println(
                        "There is no benchmark '" + name + "'. There are: " + String.join(", ", all.keySet()));
                System.exit(2);
                return;
            }
            try (Bench bench = new Bench()) {
                benchmark.measure(bench);
            }
        }
    }
}
