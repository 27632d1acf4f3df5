package dev.troupe.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.troupe.support.io.Folders;
import dev.troupe.support.text.Text;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A scratch folder in which commands are run and timed. */
final class Bench implements AutoCloseable {
    private final Path folder = Files.createTempDirectory("troupe-bench-");

    /** CPU time is user and system together, and counts the command's children too. */
    record Cost(long startedNanos, double wallSeconds, double cpuSeconds, long peakBytes) {}

    Bench() throws IOException {}

    Path folder() {
        return folder;
    }

    static void report(String what, double value, String unit) {
        System.out.println(String.format(Locale.ROOT, "%-72s %9.2f %s", what, value, unit));
    }

    /** A new repository with these files, packed. */
    Path repository(Map<String, String> files) throws IOException, InterruptedException {
        Path repository = Files.createTempDirectory(folder, "repository-");
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path path = repository.resolve(file.getKey());
            Files.createDirectories(requireNonNull(path.getParent()));
            Files.writeString(path, file.getValue());
        }
        shell(
                repository,
                "git init -q && git config user.name Bench && git config user.email bench@localhost && git add -A && git -c gc.auto=0 commit -qm Start && git gc -q");
        return repository;
    }

    /** Runs a plan through the launcher, and returns the seconds that it took. */
    double run(Path repository, String plan, String flags) throws IOException, InterruptedException {
        Files.writeString(folder.resolve("plan.yaml"), plan);
        return shell(repository, "\"$TROUPE\" run --plan ../plan.yaml --approve auto " + flags);
    }

    /** Runs one command under GNU time, with as many open files as it may have. */
    Cost cost(Path repository, String command) throws IOException, InterruptedException {
        Path usage = folder.resolve("usage");
        long started = System.nanoTime();
        double seconds = shell(repository, "ulimit -Sn hard; exec time -f '%U %S %M' -o '" + usage + "' " + command);
        String[] fields = Files.readString(usage).strip().split(" ");
        return new Cost(
                started,
                seconds,
                Double.parseDouble(fields[0]) + Double.parseDouble(fields[1]),
                Long.parseLong(fields[2]) * 1024);
    }

    /** Returns the seconds that it took. */
    double shell(Path repository, String script) throws IOException, InterruptedException {
        File log = folder.resolve("log").toFile();
        ProcessBuilder builder = new ProcessBuilder("bash", "-ec", script)
                .directory(repository.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log);
        builder.environment().keySet().retainAll(List.of("PATH", "HOME", "JAVA_HOME", "TROUPE_JAVA_OPTIONS"));
        builder.environment()
                .putAll(Map.of(
                        "TROUPE",
                        Path.of("troupe").toAbsolutePath().toString(),
                        "XDG_STATE_HOME",
                        folder.resolve("state").toString(),
                        "XDG_CONFIG_HOME",
                        folder.resolve("config").toString(),
                        "GIT_CONFIG_GLOBAL",
                        "/dev/null"));
        long started = System.nanoTime();
        if (builder.start().waitFor() != 0) {
            throw new IllegalStateException(
                    script + " failed:\n" + Text.clipMiddle(Files.readString(log.toPath()), 3000));
        }
        return (double) (System.nanoTime() - started) / 1e9;
    }

    @Override
    public void close() {
        Folders.delete(folder);
    }
}
