package dev.troupe.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.model.FakeModelServer;
import dev.troupe.app.cli.Commands;
import dev.troupe.app.terminal.Printer;
import dev.troupe.app.terminal.ProcessContext;
import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Json;
import dev.troupe.workspace.git.Git;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A scratch repository with its own state and config folders, a scripted model, and Troupe to run on it. */
public final class Project implements AutoCloseable {
    public static final String KEY = "sk-scripted-0123456789abcdef";
    public static final Path SOURCES = Path.of("..").toAbsolutePath().normalize();

    public record Result(int code, String out, String err) {
        public Result expect(int expected) {
            assertThat(code).as("exit code%n%s%n%s", out, err).isEqualTo(expected);
            assertThat(err).doesNotContainPattern("(?m)^\\s+at [\\w.$/]+\\(");
            return this;
        }

        public JsonNode json() {
            return Json.parse(out);
        }

        public String text(String field) {
            return json().path(field).textValue();
        }

        public JsonNode task(String id) {
            return json().path("tasks")
                    .valueStream()
                    .filter(task -> task.path("id").asText().equals(id))
                    .findFirst()
                    .orElseThrow();
        }

        public Map<String, String> statuses() {
            Map<String, String> statuses = new LinkedHashMap<>();
            json().path("tasks")
                    .forEach(task -> statuses.put(
                            task.path("id").asText(), task.path("status").asText()));
            return statuses;
        }
    }

    public final Path scratch;
    public final Map<String, String> environment = new HashMap<>();
    public final FakeModelServer model = new FakeModelServer();
    /** Where Troupe and git are started. */
    public Path repo;

    private final List<Process> processes = new ArrayList<>();
    private final ExecutorService background = Executors.newCachedThreadPool();

    /** The sandbox is off and everything is approved, unless a test says otherwise. */
    public Project(Path folder) throws IOException {
        scratch = folder.toRealPath();
        repo = Files.createDirectories(scratch.resolve("repo"));
        Stream.of("PATH", "HOME", "JAVA_HOME")
                .filter(name -> System.getenv(name) != null)
                .forEach(name -> environment.put(name, System.getenv(name)));
        environment.putAll(Map.of(
                "LC_ALL", "C.UTF-8",
                "XDG_CONFIG_HOME", scratch.resolve("config").toString(),
                "XDG_STATE_HOME", scratch.resolve("state").toString(),
                "GIT_CONFIG_GLOBAL", "/dev/null",
                "GIT_CONFIG_NOSYSTEM", "1",
                "TROUPE_APPROVE", "auto",
                "TROUPE_SANDBOX", "off"));
    }

    /** Makes the repository, with one commit of these paths and contents. */
    public Project init(Object... pathsAndContents) {
        git("init", "-q", "-b", "main");
        git("config", "user.name", "Test");
        git("config", "user.email", "test@example.com");
        return commit(
                pathsAndContents.length == 0 ? new Object[] {"README.md", "A small project.\n"} : pathsAndContents);
    }

    /** Each content is a string or bytes. */
    public Project put(Object... pathsAndContents) {
        try {
            for (int i = 0; i < pathsAndContents.length; i += 2) {
                Path file = repo.resolve((String) pathsAndContents[i]);
                Files.createDirectories(file.getParent());
                Files.write(
                        file,
                        pathsAndContents[i + 1] instanceof byte[] bytes
                                ? bytes
                                : pathsAndContents[i + 1].toString().getBytes(UTF_8));
            }
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Project commit(Object... pathsAndContents) {
        put(pathsAndContents);
        git("add", "-A");
        git("commit", "-q", "--allow-empty", "-m", "Change");
        return this;
    }

    public String git(String... arguments) {
        return Git.in(repo, environment).text(arguments);
    }

    /** Points Troupe at the scripted model, through anthropic, openai or compatible. */
    public FakeModelServer serve(String provider) {
        environment.put("TROUPE_MODEL", provider + "/scripted");
        environment.put("TROUPE_BASE_URL", model.baseUrl(provider));
        environment.put(provider.toUpperCase(Locale.ROOT) + "_API_KEY", KEY);
        return model;
    }

    public FakeModelServer serve() {
        return serve("compatible");
    }

    /** The arguments that run this plan with JSON output. */
    public String[] plan(String yaml, String... flags) {
        try {
            Path file = Files.writeString(Files.createTempFile(scratch, "plan-", ".yaml"), yaml);
            return Stream.concat(Stream.of("run", "--plan", file.toString(), "--json"), Stream.of(flags))
                    .toArray(String[]::new);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Result runPlan(String yaml, String... flags) {
        return troupe(plan(yaml, flags));
    }

    /** Runs a command inside this JVM, which is quick. */
    public Result troupe(String... arguments) {
        return typing("", false, arguments);
    }

    /** @param attended whether the input counts as a person at a terminal */
    public Result typing(String input, boolean attended, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        ProcessContext host = new ProcessContext(
                Map.copyOf(environment),
                repo,
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new Printer(new PrintStream(out, true, UTF_8)),
                new Printer(new PrintStream(err, true, UTF_8)),
                attended,
                false,
                false);
        int code = Commands.execute(host, List.of(arguments));
        return new Result(code, out.toString(UTF_8), err.toString(UTF_8));
    }

    public CompletableFuture<Result> inBackground(String... arguments) {
        return CompletableFuture.supplyAsync(() -> troupe(arguments), background);
    }

    /** Starts a JVM of its own, for signals and kills. Its standard error goes to {@link #errorsOf}. */
    public Process start(String... arguments) throws IOException {
        return startUnder(List.of(), arguments);
    }

    /** As {@link #start}, with the JVM's command line as the last arguments of a wrapper. */
    public Process startUnder(List<String> wrapper, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Dtroupe.native=" + System.getProperty("troupe.native"),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(repo.toFile())
                .redirectError(scratch.resolve(processes.size() + ".err").toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = builder.start();
        processes.add(process);
        return process;
    }

    public String errorsOf(Process process) throws IOException {
        return Files.readString(scratch.resolve(processes.indexOf(process) + ".err"));
    }

    public Result finish(Process process) throws IOException, InterruptedException {
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Result(process.waitFor(), out, errorsOf(process));
    }

    public byte[] bytes(Result run, String path) {
        return Git.in(repo, environment).bytes("cat-file", "blob", run.text("branch") + ":" + path);
    }

    /** A file as it is on a run's branch. */
    public String landed(Result run, String path) {
        return new String(bytes(run, path), UTF_8);
    }

    /** The paths in which a run's branch differs from HEAD. */
    public List<String> changed(Result run) {
        return run.text("branch") == null
                ? List.of()
                : Git.split(git("diff", "--no-renames", "--name-only", "-z", "HEAD", run.text("branch")));
    }

    public List<JsonNode> journal(String... arguments) {
        String[] all = Stream.concat(Stream.of("journal", "--json"), Stream.of(arguments))
                .toArray(String[]::new);
        return troupe(all).expect(0).out().lines().map(Json::parse).toList();
    }

    public static void await(String what, BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(90);
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime()).as("waiting for " + what).isLessThan(deadline);
            Thread.sleep(20);
        }
    }

    @Override
    public void close() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
        model.close();
        background.shutdownNow();
        Folders.delete(scratch.resolve("state"));
        assertThat(model.refusals())
                .as("requests that a real provider would refuse")
                .isEmpty();
    }
}
