package dev.troupe.app.service;

import dev.troupe.app.view.RunView;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.run.BranchTip;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.UserError;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each run's summary, so that listing the runs opens only the journals that have changed. Summaries are kept in
 * memory for a server. That of a stopped run is also saved beside its journal, in a file that is safe to delete.
 */
final class RunListCache {
    private static final String FILE = "listing.json";

    /** Holds a summary, or else the reason why the journal cannot be read. */
    private record Cached(
            String stamp,
            @Nullable RunSummary summary,
            @Nullable String problem) {}

    private final Map<String, Cached> cache = new ConcurrentHashMap<>();

    Stream<RunSummary> list(
            List<RunFolder> runs,
            Map<String, BranchTip> branches,
            BiFunction<RunFolder, Map<String, BranchTip>, RunView> reader,
            Consumer<String> leftOut) {
        cache.keySet().retainAll(runs.stream().map(RunFolder::id).collect(Collectors.toSet()));
        return runs.stream().flatMap(run -> {
            Cached cached = get(run, branches.get(run.id()), () -> reader.apply(run, branches));
            if (cached.problem() != null) {
                leftOut.accept("the run " + run.id() + " is left out: " + cached.problem());
            }
            return Stream.ofNullable(cached.summary());
        });
    }

    private Cached get(RunFolder run, @Nullable BranchTip tip, Supplier<RunView> reader) {
        // The stamp is taken before the read. If a writer comes during the read, the stamp never matches again.
        boolean live = run.isLive();
        String stamp = stampOf(run, tip, live);
        Cached cached = cache.get(run.id());
        if (cached != null && cached.stamp().equals(stamp)) {
            return cached;
        }
        try {
            Path file = run.path().resolve(FILE);
            RunSummary summary = live ? null : load(file);
            if (summary == null || !stamp.equals(summary.stamp())) {
                summary = RunSummary.of(stamp, reader.get());
                if (!live && stamp.equals(stampOf(run, tip, run.isLive()))) {
                    save(summary, file);
                }
            }
            cached = new Cached(stamp, summary, null);
        } catch (UserError e) {
            cached = new Cached(stamp, null, e.getMessage());
        }
        cache.put(run.id(), cached);
        return cached;
    }

    private static String stampOf(RunFolder run, @Nullable BranchTip tip, boolean live) {
        return live + " " + tip + " " + JournalReader.stamp(run.journal()) + " "
                + run.journal().toFile().lastModified() + " "
                + new File(System.getProperty("java.class.path")).lastModified();
    }

    private static @Nullable RunSummary load(Path file) {
        try {
            return Json.MAPPER.readValue(file.toFile(), RunSummary.class);
        } catch (IOException missingOrCut) {
            return null;
        }
    }

    private static void save(RunSummary summary, Path file) {
        try {
            Files.write(file, Json.MAPPER.writeValueAsBytes(summary));
        } catch (IOException e) {
            // The repository may be read-only. The next process then reads the journal again.
        }
    }
}
