package dev.troupe.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Git;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** One case in one mode, through the launcher, in a folder of its own. */
final class EvalTrial {
    enum Mode {
        /** One agent gets the whole request, with no planner, delegate or repair. */
        SINGLE,
        COORDINATED;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** They are variables, so that a flag or the user's own variable outranks them. */
    private static final Map<String, String> DEFAULTS = Map.of(
            "TROUPE_APPROVE", "never",
            "TROUPE_AGENT_STEPS", "30",
            "TROUPE_MAX_TIME", "20m",
            "TROUPE_MAX_TOKENS", "1000000");

    private static final String CALLS = "select count(*) as calls, sum(input_tokens - cached_tokens) as uncached"
            + " from model_calls where agent is not 'review'";

    private final Path launcher;
    private final EvalCase test;
    private final Mode mode;
    private final Path folder;
    private final Path repository;

    EvalTrial(Path launcher, EvalCase test, Mode mode, Path parent) {
        this.launcher = launcher;
        this.test = test;
        this.mode = mode;
        this.folder = parent.resolve(test.name() + "-" + mode.label());
        this.repository = folder.resolve("repository");
    }

    /** @param flags the user's, for Troupe */
    EvalResult run(List<String> flags) throws IOException, InterruptedException {
        test.writeTo(repository);
        git("init", "-q", "-b", "main");
        git("config", "user.name", "Eval");
        git("config", "user.email", "eval@localhost");
        git("add", "-A");
        git("commit", "-qm", "Start");
        List<String> arguments = new ArrayList<>(command());
        arguments.addAll(flags);
        long started = System.nanoTime();
        JsonNode run = troupe("run", arguments);
        long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - started);
        JsonNode work = troupe("calls", List.of("sql", CALLS)).path(0);
        return new EvalResult(
                test.name(),
                mode,
                run,
                passes(run),
                work.path("calls").asLong(),
                work.path("uncached").asLong(),
                seconds);
    }

    private List<String> command() throws IOException {
        if (mode == Mode.COORDINATED) {
            return test.verify() == null
                    ? List.of("investigate", test.request())
                    : List.of("run", test.request(), "--verify", test.verify());
        }
        ObjectNode plan = Json.object().put("goal", test.request()).put("network", false);
        plan.putObject("tasks")
                .put("id", "all")
                .put("prompt", test.request())
                .put("kind", test.isQuestion() ? "investigate" : "edit")
                .put("check", test.verify());
        return List.of("run", "--plan", save("plan.json", plan), "--max-agents", "1");
    }

    /** The check runs what the model wrote, so it goes through the sandbox, as the one command of a new run. */
    private boolean passes(JsonNode run) throws IOException, InterruptedException {
        if (run.hasNonNull("commit")) {
            git("checkout", "-q", "--detach", run.path("commit").asText());
        }
        JsonNode answer = mode == Mode.SINGLE ? run.path("tasks").path(0).path("report") : run.path("summary");
        ObjectNode plan = Json.object().put("network", false).put("command_time", "1m");
        plan.putObject("tasks").put("id", "check").put("run", test.checkOf(answer.asText("")));
        JsonNode checked = troupe("check", List.of("run", "--plan", save("check-plan.json", plan)));
        return checked.path("tasks").path(0).path("status").asText().equals("done");
    }

    /** Leaves the output in {@code name.json}, and the progress in {@code name.log}. */
    private JsonNode troupe(String name, List<String> arguments) throws IOException, InterruptedException {
        Path out = folder.resolve(name + ".json");
        Path log = folder.resolve(name + ".log");
        List<String> command = new ArrayList<>(List.of(launcher.toString()));
        command.addAll(arguments);
        command.add("--json");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(repository.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(out.toFile())
                .redirectError(log.toFile());
        DEFAULTS.forEach(builder.environment()::putIfAbsent);
        builder.environment().put("XDG_STATE_HOME", folder.resolve("state").toString());
        int exit = builder.start().waitFor();
        if (!List.of(0, 1, 3).contains(exit) || Files.size(out) == 0) {
            throw new UserError("Troupe exited with " + exit + " in " + test.name() + ":\n"
                    + Text.clipMiddle(Files.readString(log).strip(), 2000));
        }
        return Json.parse(Files.readString(out));
    }

    private String save(String name, JsonNode plan) throws IOException {
        return Files.writeString(folder.resolve(name), plan.toPrettyString()).toString();
    }

    private void git(String... arguments) {
        Git.in(repository, Map.of("PATH", System.getenv("PATH"), "GIT_CONFIG_GLOBAL", "/dev/null"))
                .text(arguments);
    }
}
