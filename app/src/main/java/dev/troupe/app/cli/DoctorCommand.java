package dev.troupe.app.cli;

import dev.troupe.agent.model.ModelClient;
import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.model.ModelRequest;
import dev.troupe.agent.model.ToolSpec;
import dev.troupe.agent.model.Turn;
import dev.troupe.agent.model.http.HttpModelClient;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.app.view.TextTable;
import dev.troupe.config.models.Models;
import dev.troupe.config.settings.Configuration;
import dev.troupe.config.settings.Directories;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.SandboxMode;
import dev.troupe.config.settings.Settings;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.Reply;
import dev.troupe.support.io.Json;
import dev.troupe.support.io.Lazy;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.GitFailure;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.shell.Sandbox;
import dev.troupe.workspace.shell.ToolchainCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

public final class DoctorCommand implements Command {
    private static final String ASK_MODEL = "--ask-model";
    private static final int ANSWER_SECONDS = 120;

    /** @param status ok, warning or problem */
    private record Finding(String check, String status, String detail) {}

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(
                        this, "Check git, the config, the sandbox, the toolchains in it and, when asked, the model.")
                .flag(ASK_MODEL, "Send the model one small request. Naming one with --model does so too.")
                .settings(EnumSet.of(Option.MODEL, Option.EFFORT, Option.BASE_URL, Option.SANDBOX))
                .examples("doctor", "doctor --ask-model", "doctor --model ollama/qwen3");
    }

    @Override
    public int run(Invocation invocation) throws IOException, InterruptedException {
        Map<String, String> environment = invocation.process().environment();
        List<Finding> findings = new ArrayList<>();
        findings.add(new Finding("java", "ok", Runtime.version().toString()));
        findings.add(check(
                "git", "problem", () -> Repository.checkGit(invocation.process().directory(), environment)));
        Finding repository = check(
                "repository",
                "warning",
                () -> invocation.repository().checkout() + " at "
                        + invocation.repository().head().substring(0, 8));
        findings.add(repository);
        Supplier<Configuration> configuration = Lazy.of(() -> invocation.load(
                repository.status().equals("ok") ? invocation.repository().checkout() : null));
        Path file = new Directories(environment).configFile();
        Finding config = check(
                "config",
                "problem",
                () -> (file
                                + (Files.exists(file) ? " " : " (not there) ")
                                + String.join(" ", configuration.get().warnings()))
                        .strip());
        findings.add(config);
        if (config.status().equals("ok")) {
            SandboxMode mode = configuration.get().settings().sandbox();
            Path state = new Directories(environment).state();
            Sandbox sandbox = mode == SandboxMode.OFF ? Sandbox.none() : Sandbox.detect(environment, state);
            findings.add(sandbox(sandbox, mode));
            if (sandbox.active() && repository.status().equals("ok")) {
                new ToolchainCheck(sandbox, environment, state)
                        .run(invocation.repository().git().fields("ls-files", "-z"))
                        .forEach(result -> findings.add(toolchain(result)));
            }
            findings.add(model(invocation, configuration.get()));
        }
        if (invocation.json()) {
            invocation.out().json(Json.MAPPER.valueToTree(findings));
        } else {
            TextTable table = new TextTable();
            findings.forEach(finding -> table.row(finding.status(), finding.check(), Text.line(finding.detail(), 600)));
            invocation.out().line(table.toString());
        }
        return findings.stream().anyMatch(finding -> finding.status().equals("problem"))
                ? ExitCode.BAD_INPUT
                : ExitCode.OK;
    }

    private static Finding check(String name, String otherwise, Supplier<String> detail) {
        try {
            return new Finding(name, "ok", detail.get());
        } catch (UserError | GitFailure e) {
            return new Finding(name, otherwise, String.valueOf(e.getMessage()));
        }
    }

    private static Finding toolchain(ToolchainCheck.Result result) {
        String status = switch (result.status()) {
            case STARTS -> "ok";
            case MISSING, FAILS_ANYWHERE -> "warning";
            case FAILS_IN_SANDBOX -> "problem";
        };
        return new Finding("toolchain", status, result.program() + " " + result.detail());
    }

    private static Finding sandbox(Sandbox sandbox, SandboxMode mode) {
        if (mode == SandboxMode.OFF) {
            return new Finding("sandbox", "warning", "turned off, so a model's commands need approval");
        }
        if (!sandbox.active()) {
            return new Finding("sandbox", mode == SandboxMode.ON ? "problem" : "warning", sandbox.description());
        }
        return sandbox.warning() == null
                ? new Finding("sandbox", "ok", sandbox.description())
                : new Finding("sandbox", "warning", sandbox.description() + ". " + sandbox.warning());
    }

    private static Finding model(Invocation invocation, Configuration configuration) {
        Settings settings = configuration.settings();
        Models models = Configuration.models(invocation.process().environment(), settings, configuration.catalogue());
        String model = models.defaultModel();
        boolean asked = invocation.has(ASK_MODEL) || invocation.has(Option.MODEL.flag());
        if (model == null) {
            return new Finding("model", asked ? "problem" : "warning", Models.noModelAdvice());
        }
        return check("model", "problem", () -> {
            models.endpoint(model);
            String price = models.hasCosts(model)
                    ? ""
                    : "; its price is unknown, so no cost limit applies unless its server reports costs";
            return model
                    + (asked
                            ? " answered"
                                    + ask(models, model, invocation.process().environment())
                            : " is set up, and was not called (--ask-model does)")
                    + price;
        });
    }

    private static String ask(Models models, String model, Map<String, String> environment) {
        ToolSpec glob = Toolbox.of(Assignment.Duty.INVESTIGATE).specs().stream()
                .filter(tool -> tool.name().equals("glob"))
                .findFirst()
                .orElseThrow();
        ModelRequest request = new ModelRequest(
                "doctor",
                model,
                "You are checking that tool calls work.",
                List.of(glob),
                List.of(new Turn.User("Call glob with the pattern *.md")),
                2000);
        try (HttpModelClient client = new HttpModelClient(models, environment)) {
            ModelOutcome outcome = client.send(request, new ModelClient.Listener() {})
                    .completeOnTimeout(
                            new ModelOutcome.Failed(
                                    ModelOutcome.Fault.PASSING,
                                    model + " gave no answer in " + ANSWER_SECONDS + " seconds.",
                                    0),
                            ANSWER_SECONDS,
                            TimeUnit.SECONDS)
                    .join();
            if (outcome instanceof ModelOutcome.Failed failed) {
                throw new UserError(failed.message());
            }
            Reply reply = ((ModelOutcome.Answered) outcome).reply();
            if (reply.stop() != Reply.Stop.COMPLETE
                    || reply.calls().stream()
                            .noneMatch(call -> call.name().equals(glob.name()) && call.malformed() == null)) {
                throw new UserError(model + " answered, but not with the tool call that it was asked for."
                        + " Use a model and a server that are set up for tool calls.");
            }
            return " with a tool call";
        }
    }
}
