package dev.troupe.app.service;

import dev.troupe.app.view.PlanView;
import dev.troupe.config.settings.Configuration;
import dev.troupe.config.settings.Option;
import dev.troupe.coordinator.launch.DryRun;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.coordinator.runtime.ShardCounts;
import dev.troupe.state.run.RunState;
import dev.troupe.support.io.Threads;
import dev.troupe.workspace.git.Repository;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Tells what a server's start or resume would do, and runs no command of a plan. It is thread-safe. */
public final class RunPreviews {
    private static final int MAX_CACHED_RUNS = 12;
    private static final long MAX_COUNT_WAIT_MILLIS = 2000;

    /** @param source the parts of the run's state that the rest was made from */
    private record Preview(List<Object> source, RunEnvironment environment, FutureTask<ShardCounts> counts) {}

    private final Repository repository;
    private final List<String> settingFlags;
    private final Map<String, Preview> cache = new LinkedHashMap<>(MAX_CACHED_RUNS, 0.75f, true);

    /** @param settingFlags the server's settings, each as {@code --name=value} */
    RunPreviews(Repository repository, List<String> settingFlags) {
        this.repository = repository;
        this.settingFlags = settingFlags;
    }

    /** Returns the environment that a new run would have. The config files are read each time, as a new run reads them. */
    public RunEnvironment ofNewRun() {
        return starter().environment();
    }

    /** Returns the environment that this run would have if the server resumed it. */
    public RunEnvironment of(RunState run) {
        return starter().unchangedEnvironmentOf(run);
    }

    /** Each plan is counted once, on another thread. The view lacks the counts for as long as that takes. */
    public PlanView plan(RunState run) {
        Preview preview = preview(run);
        return new PlanView(run, preview.environment(), await(preview.counts()));
    }

    private Preview preview(RunState run) {
        List<Object> source =
                List.of(run.options(), run.planning().all(), run.start().base());
        synchronized (cache) {
            Preview known = cache.get(run.id());
            if (known != null && known.source().equals(source)) {
                return known;
            }
        }
        RunEnvironment environment = of(run);
        Preview made = new Preview(source, environment, new FutureTask<>(() -> DryRun.countRest(environment, run)));
        Threads.start("troupe-count", made.counts());
        synchronized (cache) {
            cache.put(run.id(), made);
            if (cache.size() > MAX_CACHED_RUNS) {
                cache.remove(cache.keySet().iterator().next());
            }
        }
        return made;
    }

    private static @Nullable ShardCounts await(FutureTask<ShardCounts> counts) {
        try {
            return counts.get(MAX_COUNT_WAIT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            return null;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return null;
        } catch (ExecutionException e) {
            return new ShardCounts(List.of(), List.of("The files could not be counted: " + e.getCause()));
        }
    }

    private RunStarter starter() {
        Map<Option, List<String>> flags = new EnumMap<>(Option.class);
        for (Option option : Option.values()) {
            String start = option.flag() + "=";
            settingFlags.stream()
                    .filter(flag -> flag.startsWith(start))
                    .forEach(flag -> flags.computeIfAbsent(option, key -> new ArrayList<>())
                            .add(flag.substring(start.length())));
        }
        Configuration configuration = Configuration.load(flags, repository.environment(), repository.checkout());
        return new RunStarter(repository, () -> configuration, Path.of("").toAbsolutePath(), false, notice -> {});
    }
}
