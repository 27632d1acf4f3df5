package dev.troupe.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.agent.model.FakeReply;
import dev.troupe.agent.model.FakeRequest;
import dev.troupe.support.text.Text;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Real node processes on loopback: how throughput grows with nodes, and what their work costs the coordinator. */
final class ClusterBenchmark {
    private static final int WAITING_TASKS = 54;
    private static final int AGENTS = 8;

    /** What one run cost its coordinator. */
    private record Spent(double cpuSeconds, long events) {}

    private ClusterBenchmark() {}

    static void throughput(Bench bench) throws IOException, InterruptedException {
        String plan = tasks(WAITING_TASKS, "run: 'sleep 5; echo done > t%d.txt'");
        List<Double> rates = new ArrayList<>();
        for (int count : List.of(1, 3)) {
            try (Nodes nodes = new Nodes(bench, count, "--slots 3")) {
                Path repository = bench.repository(Map.of("README.md", "A project.\n"));
                double seconds = bench.run(repository, plan, nodes.flags());
                bench.shell(repository, "test $(\"$TROUPE\" diff | grep -c '^diff --git') = " + WAITING_TASKS);
                rates.add(WAITING_TASKS * 60 / seconds);
                Bench.report(
                        WAITING_TASKS + " tasks of 5 s on " + Text.count(count, "node") + " of 3 slots", seconds, "s");
            }
        }
        Bench.report("Throughput on three nodes against one (target 2.5)", rates.get(1) / rates.get(0), "x");
    }

    /** Each cost is the difference between a short run and a long one, which leaves starting and joining out. */
    static void events(Bench bench) throws IOException, InterruptedException {
        try (FakeModelServer model = new FakeModelServer();
                Nodes nodes = new Nodes(
                        bench, 2, "--slots 4 --model compatible/scripted --base-url " + model.baseUrl("compatible"))) {
            List<Spent> reads = new ArrayList<>();
            List<Spent> writes = new ArrayList<>();
            List<Spent> landings = new ArrayList<>();
            String agents = tasks(AGENTS, "prompt: Work on %d., limits: {steps: 999, tokens: 99000000}");
            for (int size : List.of(1, 6)) {
                script(
                        model,
                        50 * size,
                        request -> FakeReply.call("read", "path", "README.md", "limit", request.step() + 1));
                reads.add(spend(bench, agents, nodes));
                script(
                        model,
                        10 * size,
                        request ->
                                FakeReply.call("write", "path", request.agent(), "content", "step " + request.step()));
                writes.add(spend(bench, agents, nodes));
                landings.add(spend(bench, tasks(40 * size, "run: touch t%d.txt"), nodes));
            }
            report("a step that reads", reads, AGENTS * 250);
            report("a step that changes files", writes, AGENTS * 50);
            report("a task, from its start to its landing", landings, 200);
        }
    }

    private static void script(FakeModelServer model, int steps, Function<FakeRequest, FakeReply> step) {
        model.on("t\\d+", request -> request.step() < steps ? step.apply(request) : FakeReply.say("Done."));
    }

    private static String tasks(int count, String fields) {
        return IntStream.range(0, count)
                .mapToObj(n -> "- {id: t" + n + ", " + fields.replace("%d", Integer.toString(n)) + "}\n")
                .collect(joining("", "tasks:\n", ""));
    }

    private static Spent spend(Bench bench, String plan, Nodes nodes) throws IOException, InterruptedException {
        Path repository = bench.repository(Map.of("README.md", "A line of a small project.\n".repeat(8)));
        Files.writeString(bench.folder().resolve("plan.yaml"), plan);
        Bench.Cost cost = bench.cost(repository, "\"$TROUPE\" run --plan ../plan.yaml --approve auto " + nodes.flags());
        bench.shell(repository, "\"$TROUPE\" journal --json | wc -l > ../count");
        return new Spent(
                cost.cpuSeconds(),
                Long.parseLong(Files.readString(bench.folder().resolve("count")).strip()));
    }

    private static void report(String what, List<Spent> runs, int more) {
        double millis = 1000 * (runs.get(1).cpuSeconds() - runs.get(0).cpuSeconds());
        double events = (double) (runs.get(1).events() - runs.get(0).events());
        Bench.report("The coordinator's CPU for " + what, millis / more, "ms");
        Bench.report("  events in it", events / more, "");
        Bench.report("  for each event", millis / events, "ms");
    }

    /** The processes of one cluster. */
    private static final class Nodes implements AutoCloseable {
        private final List<ProcessHandle> processes = new ArrayList<>();
        private final Path certificates;
        private String seed = "";

        Nodes(Bench bench, int count, String flags) throws IOException, InterruptedException {
            certificates = Files.createTempDirectory(bench.folder(), "cluster-");
            bench.shell(certificates, "\"$TROUPE\" cluster init .");
            for (int n = 0; n < count; n++) {
                String address;
                try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                    address = "127.0.0.1:" + free.getLocalPort();
                }
                bench.shell(
                        certificates,
                        ": > log; \"$TROUPE\" node --cluster . --listen " + address
                                + (seed.isEmpty() ? "" : " --join " + seed) + " " + flags
                                + " >> log 2>&1 & echo $! > pid; until grep -q ^ready log; do kill -0 $! || { cat log; exit 1; }; sleep 0.1; done");
                ProcessHandle.of(Long.parseLong(
                                Files.readString(certificates.resolve("pid")).strip()))
                        .ifPresent(processes::add);
                seed = address;
            }
        }

        String flags() {
            return "--cluster " + certificates + " --join " + seed;
        }

        @Override
        public void close() {
            processes.forEach(ProcessHandle::destroy);
            processes.forEach(process -> process.onExit()
                    .completeOnTimeout(process, 10, TimeUnit.SECONDS)
                    .join());
        }
    }
}
