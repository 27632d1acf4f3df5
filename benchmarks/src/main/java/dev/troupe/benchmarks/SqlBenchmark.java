package dev.troupe.benchmarks;

import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** A query over 1,000 past runs, before and after they are projected. */
final class SqlBenchmark {
    private static final int RUNS = 1000;
    private static final String QUERY =
            "test \"$(\"$TROUPE\" sql 'select count(distinct run) as n from events' --json)\" = '[{\"n\":" + RUNS
                    + "}]'";

    private SqlBenchmark() {}

    static void measure(Bench bench) throws IOException, InterruptedException {
        Path repository = bench.repository(Map.of("README.md", "A small project.\n"));
        bench.run(
                repository,
                "tasks: [{id: a, run: touch a}, {id: b, run: touch b}, {id: c, run: touch c, needs: [a, b]}]",
                "");
        RunFolders runs = new RunFolders(repository.resolve(".git"));
        RunFolder first = runs.find(RunFolders.LATEST);
        for (int copies = 1; copies < RUNS; copies++) {
            RunFolder copy = runs.create();
            Folders.copy(first.journal(), copy.journal());
            copy.announce();
        }
        Bench.report("The first query over 1,000 runs", bench.shell(repository, QUERY), "s");
        Bench.report("A later query, in a new process", bench.shell(repository, QUERY), "s");
        Bench.report("The first troupe runs", bench.shell(repository, "\"$TROUPE\" runs"), "s");
        Bench.report("A later troupe runs", bench.shell(repository, "\"$TROUPE\" runs"), "s");

        // A journal cannot be read without its tables, so a query that still answers in full has read none.
        for (RunFolder run : runs.list()) {
            Folders.list(run.journal()).stream()
                    .filter(file -> file.toString().endsWith(".sst"))
                    .forEach(Folders::delete);
        }
        Bench.report("The same with every journal's tables deleted", bench.shell(repository, QUERY), "s");
    }
}
