package dev.troupe.app.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.support.io.Folders;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.shell.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs git and gh in the user's checkout as the user would: with their credentials, their signing key and their
 * pre-push hook, all of which Troupe's own git goes without.
 */
record UserPrograms(Repository repository, Path scratch) {
    record Outcome(int exit, String output, String errors) {
        String complaint() {
            return Text.clipMiddle((errors.strip() + "\n" + output.strip()).strip(), 1500);
        }
    }

    boolean has(String program) {
        return Programs.find(program, repository.environment()).isPresent();
    }

    Outcome run(String... command) throws IOException, InterruptedException {
        return run(Map.of(), List.of(command));
    }

    Outcome run(Map<String, String> variables, List<String> command) throws IOException, InterruptedException {
        Map<String, String> environment = new HashMap<>(repository.environment());
        Programs.restoreLocale(environment);
        environment.putAll(variables);
        environment.keySet().removeAll(List.of("GIT_DIR", "GIT_WORK_TREE", "GH_FORCE_TTY", "CLICOLOR_FORCE"));
        List<String> words = new ArrayList<>(command);
        words.set(0, Programs.find(command.get(0), environment).orElseThrow().toString());
        // A file, unlike a pipe, is not held open by an ssh connection that outlives git.
        Path output = Files.createTempFile(scratch, "output", null);
        Path errors = Files.createTempFile(scratch, "errors", null);
        ProcessBuilder builder = new ProcessBuilder(words)
                .directory(repository.checkout().toFile())
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile());
        Programs.setEnvironment(builder, environment);
        Process process = builder.start();
        try {
            process.getOutputStream().close();
            int exit = process.waitFor();
            return new Outcome(
                    exit, new String(Files.readAllBytes(output), UTF_8), new String(Files.readAllBytes(errors), UTF_8));
        } finally {
            process.destroy();
            Folders.delete(output);
            Folders.delete(errors);
        }
    }
}
