package dev.troupe.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.troupe.coordinator.launch.RecoveredRun;
import dev.troupe.state.event.AgentEvent.ModelReplied;
import dev.troupe.state.event.AgentEvent.ModelRequested;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.journal.Journal;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Takes up a run of 1,000 agents and a million events: the journal's part under JMH, and then the whole command. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 1)
@Measurement(iterations = 5)
@OutputTimeUnit(TimeUnit.SECONDS)
@SuppressWarnings({"NullAway.Init", "missing-explicit-ctor"}) // JMH makes the state and sets it up.
public class ResumeBenchmark {
    private static final int EVENTS = 1_000_000;
    private static final Work WORK = new Work(1000, 10, 0);
    private static final int EVENTS_PER_STEP = 3;

    @Param("")
    public String folder;

    static void measure(Bench bench) throws IOException, InterruptedException {
        Path repository = bench.repository(Work.files());
        Contender.TROUPE.perform(WORK, bench, repository);
        RunFolder run = new RunFolders(repository.resolve(".git")).find(RunFolders.LATEST);
        lengthen(run);
        Bench.report("Events in the journal", (double) JournalReader.lastSeqHint(run.journal()) / 1e6, "million");
        Jmh.report("Read, check, open and fold, as resume does", ResumeBenchmark.class, "takeUp", run.path());
        try (TimedModel model = new TimedModel(new Work(0, 0, 0))) {
            Bench.Cost cost =
                    bench.cost(repository, "\"$TROUPE\" resume --agent-steps 1000 --base-url " + model.baseUrl());
            Bench.report("troupe resume, to the run's success", cost.wallSeconds(), "s");
            Bench.report("Its peak memory", (double) cost.peakBytes() / 1e6, "MB");
        }
    }

    /** Has each agent make its reads many times over, and cuts the run off before its last reply. */
    private static void lengthen(RunFolder run) {
        List<JournalEntry> real = new ArrayList<>();
        try (JournalReader reader = run.reader()) {
            reader.read(0, real::add);
        }
        while (!(real.remove(real.size() - 1).event() instanceof ModelReplied)) {
            // All that followed that reply goes with it.
        }
        Folders.delete(run.journal());
        int agentEvents = WORK.reads() * EVENTS_PER_STEP;
        Map<String, List<JournalEntry>> steps = new HashMap<>();
        List<JournalEntry> batch = new ArrayList<>();
        try (Journal journal = Journal.tryOpen(run.journal()).orElseThrow()) {
            for (JournalEntry entry : real) {
                batch.add(entry);
                if (!isStep(entry)) {
                    continue;
                }
                List<JournalEntry> own = steps.computeIfAbsent(requireNonNull(entry.agent()), id -> new ArrayList<>());
                own.add(entry);
                if (own.size() == agentEvents) {
                    for (int made = agentEvents; made < EVENTS / WORK.agents(); made += agentEvents) {
                        own.forEach(step -> batch.add(new JournalEntry(0, entry.time(), step.agent(), step.event())));
                    }
                    journal.copy(batch);
                    batch.clear();
                }
            }
            journal.copy(batch);
        }
    }

    private static boolean isStep(JournalEntry entry) {
        return entry.event() instanceof ModelRequested
                || entry.event() instanceof ModelReplied
                || entry.event() instanceof ToolFinished;
    }

    /** A resume reads the run to learn its settings, and what came since once it holds the lock. */
    @Benchmark
    public long takeUp() {
        RunFolder run = new RunFolder("benchmark", Path.of(folder));
        long seen = RecoveredRun.read(run).state().seq();
        try (Journal journal = Journal.tryOpen(run.journal()).orElseThrow()) {
            journal.replayAfter(seen, entry -> {});
            return seen;
        }
    }
}
