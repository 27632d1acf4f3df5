package dev.troupe.benchmarks;

import dev.troupe.benchmarks.Contender.Figures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Troupe beside LangGraph, on the same work. They take turns, so that a change in the machine's load hits both. */
final class PeerBenchmark {
    private static final int READS = 10;
    private static final int REPLY_MILLIS = 200;
    private static final double NO_TARGET = Double.POSITIVE_INFINITY;

    private final List<Figures> troupe = new ArrayList<>();
    private final List<Figures> peer = new ArrayList<>();

    private PeerBenchmark(Bench bench, String title, Work work, int rounds) throws IOException, InterruptedException {
        System.out.println(String.format(
                Locale.ROOT,
                "%-44s %12s %12s %6s  %s",
                title + (rounds > 1 ? ", median of " + rounds : ""),
                "Troupe",
                "LangGraph",
                "Ratio",
                "Target"));
        for (int round = 0; round < rounds; round++) {
            troupe.add(Contender.TROUPE.perform(work, bench, bench.repository(Work.files())));
            peer.add(Contender.LANGGRAPH.perform(work, bench, bench.repository(Work.files())));
        }
    }

    static void launch(Bench bench) throws IOException, InterruptedException {
        new PeerBenchmark(bench, "One agent", new Work(1, 1, 0), 9)
                .compare("Launch to first request", "s", Figures::launchSeconds, 1);
    }

    static void steps(Bench bench) throws IOException, InterruptedException {
        PeerBenchmark both = new PeerBenchmark(bench, "1,000 steps", new Work(1, 1000, 0), 3);
        both.compare("Overhead per step", "ms", Figures::stepMillis, 1 / 3.0);
        both.compare("CPU", "s", figures -> figures.cost().cpuSeconds(), NO_TARGET);
    }

    static void wide(Bench bench) throws IOException, InterruptedException {
        new PeerBenchmark(bench, "128 agents", new Work(128, READS, REPLY_MILLIS), 3)
                .compareCosts(1 / 2.0, NO_TARGET, NO_TARGET);
    }

    static void widest(Bench bench) throws IOException, InterruptedException {
        new PeerBenchmark(bench, "1,000 agents", new Work(1000, READS, REPLY_MILLIS), 1)
                .compareCosts(1 / 5.0, 1 / 2.0, 1 / 10.0);
    }

    private void compareCosts(double cpuTarget, double memoryTarget, double diskTarget) {
        compare("CPU", "s", figures -> figures.cost().cpuSeconds(), cpuTarget);
        compare("Peak memory", "MB", figures -> (double) figures.cost().peakBytes() / 1e6, memoryTarget);
        compare("Disk", "MB", figures -> (double) figures.diskBytes() / 1e6, diskTarget);
        compare("Wall time", "s", figures -> figures.cost().wallSeconds(), NO_TARGET);
    }

    private void compare(String what, String unit, ToDoubleFunction<Figures> figure, double maxRatio) {
        double ours = median(troupe, figure);
        double theirs = median(peer, figure);
        String target = maxRatio == NO_TARGET
                ? ""
                : String.format(Locale.ROOT, "  %.2f %s", maxRatio, ours / theirs <= maxRatio ? "met" : "MISSED");
        System.out.println(String.format(
                Locale.ROOT,
                "  %-42s %9.2f %-2s %9.2f %-2s %6.2f%s",
                what,
                ours,
                unit,
                theirs,
                unit,
                ours / theirs,
                target));
    }

    private static double median(List<Figures> rounds, ToDoubleFunction<Figures> figure) {
        return rounds.stream().mapToDouble(figure).sorted().toArray()[rounds.size() / 2];
    }
}
