package dev.troupe.workspace.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.support.io.Threads;
import dev.troupe.support.log.LogLevel;
import dev.troupe.support.log.Logs;
import dev.troupe.support.text.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs the git program, with no secrets, no hooks, no file monitor, no prompts and no upkeep of its own. */
public final class Git {
    private static final List<String> SETTINGS = List.of(
            "core.hooksPath=/dev/null",
            // Hooks that are defined in git's config ignore core.hooksPath, so they are turned off separately.
            "hook.reference-transaction.enabled=false",
            "hook.post-index-change.enabled=false",
            "hook.pre-auto-gc.enabled=false",
            "core.fsmonitor=false",
            "core.fsync=loose-object,reference",
            "core.fsyncMethod=batch",
            "core.safecrlf=false",
            "core.splitIndex=false",
            "core.ignoreStat=false",
            "core.quotePath=false",
            "submodule.recurse=false",
            "i18n.commitEncoding=UTF-8",
            "i18n.logOutputEncoding=UTF-8",
            "log.showSignature=false",
            "gc.auto=0",
            "maintenance.auto=false");
    private static final int LAST_OWN_EXIT_CODE = 129;
    private static final Pattern OBJECT_ID = Pattern.compile("[0-9a-f]{40}|[0-9a-f]{64}");
    private static final ExecutorService PIPES = Executors.newCachedThreadPool(Threads.named("troupe-git-pipe"));

    /** Reads a process's output as it comes. */
    public interface Reader<T> {
        T read(InputStream output) throws IOException;
    }

    private interface Input {
        InputStream open() throws IOException;
    }

    public record Result<T>(int exit, T output, String errors) {}

    private final Map<String, String> environment;
    private final Path directory;
    private final List<String> options;
    private final @Nullable Input input;

    private Git(Map<String, String> environment, Path directory, List<String> options, @Nullable Input input) {
        this.environment = environment;
        this.directory = directory;
        this.options = options;
        this.input = input;
    }

    /** Git as started in this folder. */
    public static Git in(Path directory, Map<String, String> environment) {
        return new Git(
                GitEnvironment.from(environment),
                directory,
                SETTINGS.stream().flatMap(setting -> Stream.of("-c", setting)).toList(),
                null);
    }

    /** Names both folders, so that git never looks at a {@code .git} that it finds in the work tree. */
    Git at(Path gitDirectory, Path workTree) {
        return new Git(environment, workTree, options, input)
                .option("--git-dir=" + gitDirectory, "--work-tree=" + workTree);
    }

    public Git configured(String... settings) {
        return option(
                Stream.of(settings).flatMap(setting -> Stream.of("-c", setting)).toArray(String[]::new));
    }

    /** Settings that are given this way may have an equals sign in their key. */
    public Git configured(Map<String, String> settings) {
        Git git = this;
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            String variable = "TROUPE_SETTING_" + git.options.size();
            git = git.withVariable(variable, setting.getValue())
                    .option("--config-env=" + setting.getKey() + "=" + variable);
        }
        return git;
    }

    /** Returns a git that checks out every file, even if the user's checkout is sparse. */
    Git dense() {
        return configured("core.sparseCheckout=false", "index.sparse=false");
    }

    public Git withIndex(Path index) {
        return withVariable("GIT_INDEX_FILE", index.toString());
    }

    public Git withVariable(String name, String value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(name, value);
        return new Git(more, directory, options, input);
    }

    public Git fed(byte[] bytes) {
        return new Git(environment, directory, options, () -> new ByteArrayInputStream(bytes));
    }

    Git fedFrom(Path file) {
        return new Git(environment, directory, options, () -> Files.newInputStream(file));
    }

    public Git fed(String text) {
        return fed(text.getBytes(UTF_8));
    }

    private Git option(String... more) {
        return new Git(
                environment,
                directory,
                Stream.concat(options.stream(), Stream.of(more)).toList(),
                input);
    }

    /** Runs git, and returns its output without the last line end. */
    public String text(String... arguments) {
        String output = new String(bytes(arguments), UTF_8);
        return output.endsWith("\n") ? output.substring(0, output.length() - 1) : output;
    }

    /** The fields of output that is separated by NUL. */
    public List<String> fields(String... arguments) {
        return split(new String(bytes(arguments), UTF_8));
    }

    /** Text in the quotes that git reads in a config file and in a list of paths. */
    public static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }

    /** Whether this is a whole id, of SHA-1 or of SHA-256. */
    public static boolean isObjectId(String text) {
        return OBJECT_ID.matcher(text).matches();
    }

    public static List<String> split(String output) {
        return output.isEmpty() ? List.of() : List.of(output.split("\0"));
    }

    public byte[] bytes(String... arguments) {
        return read(InputStream::readAllBytes, arguments);
    }

    public <T> T read(Reader<T> reader, String... arguments) {
        Result<T> result = start(false, reader, arguments);
        if (result.exit() != 0) {
            throw failure(arguments[0], result);
        }
        return result.output();
    }

    /** Runs a command whose exit code is an answer, so that a code other than 0 is not an error. */
    public Result<String> attempt(String... arguments) {
        return start(false, output -> new String(output.readAllBytes(), UTF_8), arguments);
    }

    /**
     * Runs a command that takes a lock which the user's git needs too. It finishes even if Troupe is killed, so it
     * leaves no stale lock.
     */
    void runToEnd(String... arguments) {
        Result<byte[]> result = start(true, InputStream::readAllBytes, arguments);
        if (result.exit() != 0) {
            throw failure(arguments[0], result);
        }
    }

    public static GitFailure failure(String command, Result<?> result) {
        return new GitFailure("git " + command + " exited with " + result.exit() + ": "
                + Text.clipMiddle(result.errors().strip(), 1000));
    }

    /** Starts a git that the caller talks to and ends. What it says of errors is dropped. */
    Process spawn(String... arguments) throws IOException {
        return builder(List.of(), arguments)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    private ProcessBuilder builder(List<String> wrapper, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(wrapper);
        command.add(GitEnvironment.find("git", environment));
        command.addAll(options);
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder;
    }

    private <T> Result<T> start(boolean ownProcessGroup, Reader<T> reader, String... arguments) {
        try {
            List<String> command = new ArrayList<>();
            if (ownProcessGroup) {
                String bash = GitEnvironment.find("bash", environment);
                command.addAll(List.of(bash, "--norc", "-p", "-c", "set -m; \"$@\" & set +m; wait $!", "troupe-git"));
            }
            ProcessBuilder builder = builder(command, arguments);
            long startedNanos = System.nanoTime();
            Result<T> result = finish(builder.start(), reader);
            if (Logs.isEnabled(LogLevel.DEBUG)) {
                LoggerFactory.getLogger(Git.class)
                        .debug(
                                "git {} exited with {} after {} ms in {}",
                                String.join(" ", arguments),
                                result.exit(),
                                (System.nanoTime() - startedNanos) / 1_000_000,
                                directory);
            }
            return result;
        } catch (IOException | ExecutionException e) {
            throw new GitFailure("cannot run git " + arguments[0] + ": " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new GitFailure("git " + arguments[0] + " was interrupted", e);
        }
    }

    private <T> Result<T> finish(Process process, Reader<T> reader)
            throws IOException, ExecutionException, InterruptedException {
        try (InputStream output = process.getInputStream()) {
            Future<byte[]> errors = PIPES.submit(() -> process.getErrorStream().readAllBytes());
            if (input == null) {
                process.getOutputStream().close();
            } else {
                PIPES.execute(() -> feed(process, input));
            }
            T value = reader.read(output);
            output.transferTo(OutputStream.nullOutputStream());
            Result<T> result = new Result<>(process.waitFor(), value, new String(errors.get(), UTF_8));
            // Ctrl-C kills git too, and the exit code that results must not be read as an answer.
            if (result.exit() > LAST_OWN_EXIT_CODE) {
                throw new IOException("a signal ended it (exit code " + result.exit() + ") "
                        + result.errors().strip());
            }
            return result;
        } finally {
            process.destroy();
        }
    }

    private static void feed(Process process, Input input) {
        try (OutputStream in = process.getOutputStream();
                InputStream source = input.open()) {
            source.transferTo(in);
        } catch (IOException e) {
            // Git stopped reading, and its exit code says why.
        }
    }
}
