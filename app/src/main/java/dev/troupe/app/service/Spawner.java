package dev.troupe.app.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.io.Json;
import dev.troupe.support.io.Threads;
import dev.troupe.support.text.Durations;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.shell.Programs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Starts each run as a process of its own, in a session of its own, so that it outlives this process and its terminal.
 *
 * <p>Each method returns once the run is journalled and live, or throws the refusal as a {@link UserError}. Safe from
 * any thread.
 */
public final class Spawner {
    private static final String MAIN_CLASS = "dev.troupe.app.cli.SpawnedMain";
    private static final int MAX_OUTPUT_CHARACTERS = 2_000;
    /** A process replies only after it has tried a checkout or replayed a branch, which is slow in a large repository. */
    private static final long MAX_START_MILLIS = 300_000;

    private static final String REFUSAL = "troupe: ";
    /** These JVM options claim a port, a file or a terminal for one process, so they are not passed on. */
    private static final Pattern NOT_SHARED = Pattern.compile(
            "-agentlib:jdwp|-Xrunjdwp|-XX:ArchiveClassesAtExit|-XX:StartFlightRecording|-Dtroupe\\.terminal=");

    private final Repository repository;
    private final List<String> flags;
    private final Consumer<String> notice;
    private final RunChoices choices;
    private final long maxStartMillis;

    /** @param flags settings for every run, as on a command line */
    public Spawner(Repository repository, List<String> flags) {
        this(repository, flags, ignored -> {});
    }

    /** @param notice is told what a terminal would show at the start, such as changes that are left out */
    Spawner(Repository repository, List<String> flags, Consumer<String> notice) {
        this(repository, flags, notice, RunChoices.NONE, MAX_START_MILLIS);
    }

    Spawner(
            Repository repository,
            List<String> flags,
            Consumer<String> notice,
            RunChoices choices,
            long maxStartMillis) {
        this.repository = repository;
        this.flags = List.copyOf(flags);
        this.notice = notice;
        this.choices = choices;
        this.maxStartMillis = maxStartMillis;
    }

    /** Returns a spawner whose runs get these choices, on top of the server's settings or their own. */
    public Spawner choosing(RunChoices chosen) {
        return new Spawner(repository, flags, notice, chosen, maxStartMillis);
    }

    /** Returns the file to which a spawned run writes what it would have shown on a terminal. */
    public static Path log(RunFolder run) {
        return run.path().resolve("log.txt");
    }

    public RunFolder run(String goal) {
        if (goal.isBlank()) {
            throw new UserError("the goal is empty. Say what to achieve, as in: Rename total to subtotal");
        }
        return spawn(SpawnRequest.Kind.GOAL, List.of(goal.strip()));
    }

    /** @param plan an object, or its text in YAML or JSON */
    public RunFolder plan(JsonNode plan) {
        return plan(SpawnRequest.Kind.PLAN, plan);
    }

    /** Works like {@link #plan}, except that whatever the plan lists under {@code allow} needs the user's approval. */
    public RunFolder planOfMcpClient(JsonNode plan) {
        return plan(SpawnRequest.Kind.MCP_PLAN, plan);
    }

    private RunFolder plan(SpawnRequest.Kind kind, JsonNode plan) {
        return spawn(kind, List.of(textOf(plan)));
    }

    /** @param plan an object, or its text in YAML or JSON */
    public static String textOf(JsonNode plan) {
        if (!plan.isObject() && !plan.isTextual()) {
            throw new UserError("a plan is an object with 'tasks', or the text of one in YAML. Give either.");
        }
        return plan.isTextual() ? plan.asText() : plan.toPrettyString();
    }

    public RunFolder investigate(List<String> questions) {
        if (questions.isEmpty() || questions.stream().anyMatch(String::isBlank)) {
            throw new UserError("a question is missing or empty. Ask one, as in: Where is the cache filled?");
        }
        return spawn(
                SpawnRequest.Kind.QUESTIONS,
                questions.stream().map(String::strip).toList());
    }

    /** A run that has finished is left as it is, unless {@code retry} reopens its unfinished tasks. */
    public RunFolder resume(RunFolder run, boolean retry) {
        return on(run, retry ? SpawnRequest.Kind.RETRY : SpawnRequest.Kind.RESUME, List.of());
    }

    /** @param arguments the texts that this kind takes after the run's id */
    RunFolder on(RunFolder run, SpawnRequest.Kind kind, List<String> arguments) {
        return spawn(
                kind, Stream.concat(Stream.of(run.id()), arguments.stream()).toList());
    }

    private RunFolder spawn(SpawnRequest.Kind kind, List<String> texts) {
        List<String> all = new ArrayList<>(flags);
        all.addAll(List.of("-C", repository.checkout().toString()));
        ProcessBuilder builder = new ProcessBuilder(commandLine()).redirectErrorStream(true);
        Programs.setEnvironment(builder, repository.environment());
        SpawnReply reply;
        try {
            byte[] request = Json.MAPPER.writeValueAsBytes(new SpawnRequest(kind, texts, all, choices));
            reply = exchange(builder.start(), request);
        } catch (IOException e) {
            throw new UserError("cannot start a process for the run: " + e.getMessage() + ". Try again.", e);
        }
        String messages = reply.messages().strip();
        if (reply.run() == null) {
            // Warnings may come before the refusal.
            int start = ("\n" + messages).indexOf("\n" + REFUSAL);
            throw new UserError(start < 0 ? messages : messages.substring(start + REFUSAL.length()));
        }
        messages.lines().forEach(notice);
        return repository.runs().find(reply.run());
    }

    private List<String> commandLine() {
        List<String> line = new ArrayList<>(Programs.newSession(repository.environment()));
        line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> !NOT_SHARED.matcher(option).lookingAt())
                .forEach(line::add);
        line.addAll(List.of("-cp", System.getProperty("java.class.path"), MAIN_CLASS));
        return line;
    }

    /** A process that is ended for being late has been killed like any other, so its run can be resumed. */
    private SpawnReply exchange(Process child, byte[] request) {
        FutureTask<SpawnReply> reply = new FutureTask<>(() -> {
            send(child, request);
            return awaitReply(child);
        });
        Threads.start("troupe-spawn", reply);
        try {
            return reply.get(maxStartMillis, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            List<ProcessHandle> helpers = child.descendants().toList();
            child.toHandle().destroyForcibly();
            helpers.forEach(ProcessHandle::destroy);
            throw new UserError(
                    "the run's process was not ready after " + Durations.exact(maxStartMillis)
                            + ", and was ended. Try again, or do the same in a terminal, which has no such limit.",
                    e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof UserError refusal
                    ? refusal
                    : new UserError("cannot read the reply of the run's process: " + e.getCause() + ". Try again.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UserError("the server stopped before the run's process replied. The run may have started.", e);
        }
    }

    private static void send(Process child, byte[] request) {
        try (OutputStream in = child.getOutputStream()) {
            in.write(request);
        } catch (IOException died) {
            // The process has already ended, and its output says why.
        }
    }

    private static SpawnReply awaitReply(Process child) throws IOException {
        String output = "";
        try (BufferedReader lines = child.inputReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                Optional<SpawnReply> reply = SpawnReply.parse(line);
                if (reply.isPresent()) {
                    return reply.get();
                }
                output = Text.clip(output + line + "\n", MAX_OUTPUT_CHARACTERS);
            }
        }
        throw new UserError("the run's process ended before it could start the run. If Troupe was rebuilt or moved"
                + " since this server started, start the server again.\n" + output.strip());
    }
}
