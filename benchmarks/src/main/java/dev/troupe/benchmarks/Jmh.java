package dev.troupe.benchmarks;

import java.nio.file.Path;
import java.util.regex.Pattern;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs a JMH benchmark in a JVM of its own, with the compiler and the collector that the launcher chooses. */
final class Jmh {
    private Jmh() {}

    /** Prints the score with its error at 99.9%, and returns the score. */
    static double report(String what, Class<?> type, String method, Path folder) {
        try {
            Result<?> result = new Runner(new OptionsBuilder()
                            .include(Pattern.quote(type.getName() + "." + method) + "$")
                            .param("folder", folder.toString())
                            .forks(1)
                            .jvmArgsAppend("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                            .shouldFailOnError(true)
                            .verbosity(VerboseMode.SILENT)
                            .build())
                    .runSingle()
                    .getPrimaryResult();
            Bench.report(what, result.getScore(), "± %.2f %s".formatted(result.getScoreError(), result.getScoreUnit()));
            return result.getScore();
        } catch (RunnerException e) {
            throw new IllegalStateException("JMH could not run " + method + ".", e);
        }
    }
}
