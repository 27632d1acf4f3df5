package dev.troupe.app.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.config.document.Documents;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.coordinator.plan.PlanParams;
import dev.troupe.coordinator.plan.PlanWriter;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.RunState;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Lets the person at the terminal change a plan in their own editor. */
final class PlanEditor {
    private final RunEnvironment environment;
    private final RunState run;
    private final boolean keepsChanges;
    /** The plan as it was last saved, so that a mistake in it costs none of the other edits. */
    private String text;

    PlanEditor(RunEnvironment environment, RunState run, Plan plan) {
        this.environment = environment;
        this.run = run;
        this.keepsChanges = plan.keepChanges();
        this.text = PlanWriter.yaml(plan);
    }

    /** @throws UserError if the editor fails, or what it saved is not a valid plan */
    Plan edit() throws IOException, InterruptedException {
        Path file = Files.createTempFile("troupe-plan-", ".yaml");
        try {
            Files.writeString(file, text);
            open(file);
            byte[] saved = Files.readAllBytes(file);
            text = new String(saved, UTF_8);
            boolean hasVerify = !RunPolicy.of(
                            environment.settings(), run.planning().accepted(), true)
                    .verify()
                    .isEmpty();
            return environment.readPlan(
                    new PlanParams(Documents.parse(saved, "the edited plan"), Map.of(), Map.of()),
                    run.start().goal(),
                    run.tasks().done(),
                    hasVerify,
                    keepsChanges);
        } finally {
            Files.deleteIfExists(file);
        }
    }

    /** As in git, the variable may hold arguments too. The editor draws on standard error, which is the terminal. */
    private void open(Path file) throws IOException, InterruptedException {
        Map<String, String> variables = environment.repository().environment();
        String editor = Stream.of("VISUAL", "EDITOR")
                .map(name -> variables.getOrDefault(name, ""))
                .filter(value -> !value.isBlank())
                .findFirst()
                .orElse("vi");
        ProcessBuilder builder = new ProcessBuilder(
                        "sh", "-c", "exec >&2; " + editor + " \"$1\"", "sh", file.toString())
                .redirectInput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().putAll(variables);
        Process process = builder.start();
        try {
            if (process.waitFor() != 0) {
                throw new UserError("the editor '" + editor + "' failed. Name another in VISUAL or EDITOR.");
            }
        } finally {
            process.destroy();
        }
    }
}
