package dev.troupe.benchmarks;

import dev.troupe.support.text.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A command over many shards, beside a shell loop that edits and commits the same files. */
final class ShardsBenchmark {
    private static final int PER_SHARD = 100;
    private static final String PLAN =
            "tasks: {id: all, each: {glob: '**/*.txt', per: 100}, run: 'sed -i s/OldLog/Log/ \"$@\"'}";
    private static final String LOOP = """
            git worktree add -q "$PWD-tree" && cd "$PWD-tree"
            for module in m*; do sed -i s/OldLog/Log/ $module/*; git add $module; git -c gc.auto=0 commit -qm $module; done
            """;

    private ShardsBenchmark() {}

    static void measure(Bench bench) throws IOException, InterruptedException {
        for (int count : List.of(2_000, 20_000)) {
            Map<String, String> files = new TreeMap<>();
            IntStream.range(0, count)
                    .forEach(n -> files.put(
                            "m" + n / PER_SHARD + "/f" + n + ".txt", n + "\n" + "OldLog.write(x)\n".repeat(50)));
            // A repository each, because git does not write an object that it has already.
            Path repository = bench.repository(files);
            double troupe = bench.run(repository, PLAN, "--parallel 2");
            bench.shell(repository, "test $(\"$TROUPE\" diff | grep -c '^diff --git') = " + count);
            double loop = bench.shell(bench.repository(files), LOOP);
            String what = Text.count(count, "file") + " in " + count / PER_SHARD + " shards";
            Bench.report(what, troupe, "s");
            Bench.report(what + ", by a shell loop", loop, "s");
            Bench.report(what + ", against the loop", troupe / loop, "x");
        }
    }
}
