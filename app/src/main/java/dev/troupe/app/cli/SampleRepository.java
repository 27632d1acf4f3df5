package dev.troupe.app.cli;

import static java.util.Objects.requireNonNull;

import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.Repository;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Makes the scratch repositories of the demo and of the class archive's training. */
final class SampleRepository {
    private SampleRepository() {}

    static void commitAll(Path folder, Map<String, String> environment) {
        Repository.checkGit(folder, environment);
        Git git = Git.in(folder, environment)
                .configured(
                        "user.name=Troupe",
                        "user.email=troupe@localhost",
                        "commit.gpgSign=false",
                        "core.autocrlf=false");
        git.text("init", "--quiet", "--initial-branch=main");
        git.text("add", "--all", "--force");
        git.text("commit", "--quiet", "--message=Start");
    }

    static void copySample(Path target) throws IOException {
        URI sample = URI.create(requireNonNull(SampleRepository.class.getResource("demo/plan.yaml"))
                .toString());
        try (FileSystem jar = sample.getScheme().equals("jar") ? FileSystems.newFileSystem(sample, Map.of()) : null) {
            Path root = requireNonNull(Path.of(sample).getParent());
            try (Stream<Path> files = Files.walk(root)) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    Path copy = target.resolve(root.relativize(file).toString());
                    Files.createDirectories(requireNonNull(copy.getParent()));
                    Files.write(copy, Files.readAllBytes(file));
                    copy.toFile().setExecutable(copy.toString().endsWith(".sh"));
                }
            }
        }
    }
}
