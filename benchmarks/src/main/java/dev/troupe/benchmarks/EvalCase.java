package dev.troupe.benchmarks;

import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.document.Documents;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A repository and what to do in it, from a file in {@code benchmarks/eval}.
 *
 * @param request a refactor's goal, or a question
 * @param verify the weak check that Troupe is given, as a project's own tests would be; null for a question
 * @param sourcePackage a Python requirement, whose source archive is the repository; null if the case has its own files
 * @param check the real one, which no agent sees. It runs in the result, with a question's answer as {@code $ANSWER}.
 * @param solution a script that does the refactor, or a right answer; null for a published package
 */
record EvalCase(
        String name,
        String request,
        @Nullable String verify,
        Map<String, String> files,
        @Nullable String sourcePackage,
        String check,
        @Nullable String solution) {

    static List<EvalCase> all(Path folder) throws IOException {
        List<EvalCase> cases = new ArrayList<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(path -> path.toString().endsWith(".yaml"))
                    .sorted()
                    .toList()) {
                cases.add(read(file));
            }
        }
        return cases;
    }

    private static EvalCase read(Path file) {
        DocumentNode root = Documents.read(file, file.toString());
        boolean question = root.get("question").isPresent();
        root.allowOnly(
                question
                        ? List.of("question", "files", "check", "solution")
                        : List.of("goal", "verify", "files", "package", "check", "solution"));
        Map<String, String> files = new LinkedHashMap<>();
        root.get("files").fields().forEach((path, content) -> files.put(path, content.text()));
        return new EvalCase(
                file.getFileName().toString().replaceFirst("\\.yaml$", ""),
                root.get(question ? "question" : "goal").text().strip(),
                question ? null : root.get("verify").text(),
                files,
                root.get("package").ifPresent(DocumentNode::text),
                root.get("check").text(),
                root.get("solution").ifPresent(DocumentNode::text));
    }

    boolean isQuestion() {
        return verify == null;
    }

    void writeTo(Path folder) throws IOException, InterruptedException {
        if (sourcePackage != null) {
            download(sourcePackage, Files.createDirectories(folder));
        }
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path path = folder.resolve(file.getKey());
            Files.createDirectories(Objects.requireNonNull(path.getParent()));
            Files.writeString(path, file.getValue());
        }
    }

    private static void download(String requirement, Path folder) throws IOException, InterruptedException {
        String script =
                "python3 -m pip download -q --no-deps --no-binary \"${0%%=*}\" \"$0\"; tar xzf *.tar.gz --strip-components 1;"
                        + " rm ${0%%=*}-*.tar.gz";
        ProcessBuilder shell = new ProcessBuilder("bash", "-ec", script, requirement);
        if (shell.directory(folder.toFile()).inheritIO().start().waitFor() != 0) {
            throw new UserError("Could not download the source of " + requirement + " with pip.");
        }
    }

    /** A bash script that exits with 0 only if the work in its folder, or this answer, is right. */
    String checkOf(String answer) {
        return "set -e\nANSWER='" + answer.replace("\0", "").replace("'", "'\\''") + "'\n" + check;
    }
}
