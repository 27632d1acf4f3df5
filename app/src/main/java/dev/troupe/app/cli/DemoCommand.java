package dev.troupe.app.cli;

import static java.util.Objects.requireNonNull;

import dev.troupe.config.settings.Option;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.Repository;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

final class DemoCommand implements Command {
    @Override
    public String name() {
        return "demo";
    }

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Refactor a sample project in a repository of its own. It needs no key.")
                .settings(EnumSet.of(Option.SANDBOX, Option.PARALLEL))
                .examples("demo");
    }

    @Override
    public int run(Invocation invocation) throws IOException, InterruptedException {
        Map<String, String> environment = new HashMap<>(invocation.process().environment());
        // The sample's verify calls javac, and this JVM's own is the one that is sure to be there.
        environment.merge(
                "PATH",
                Path.of(System.getProperty("java.home"), "bin").toString(),
                (path, bin) -> bin + File.pathSeparator + path);
        environment
                .keySet()
                .removeIf(name -> Stream.of(Option.VERIFY, Option.SETUP, Option.COPY)
                        .anyMatch(option -> option.variable().equals(name)));
        Path folder = Files.createTempDirectory("troupe-demo-").toRealPath();
        copySample(folder);
        commitAll(folder, environment);
        invocation
                .err()
                .line("Copied a small Java project to " + folder + ". Its plan.yaml moves it from OldLog to Log.\n");
        List<String> arguments = new ArrayList<>(
                List.of("run", "--plan", "plan.yaml", "--cluster=off", CommandSyntax.REPOSITORY, folder.toString()));
        Stream.of(Option.SANDBOX.flag(), Option.PARALLEL.flag())
                .forEach(flag -> invocation.values(flag).forEach(value -> arguments.addAll(List.of(flag, value))));
        if (invocation.json()) {
            arguments.add(Option.JSON.flag());
        }
        int code = Commands.execute(invocation.process().with(environment, folder), arguments);
        if (code == ExitCode.OK && !invocation.json()) {
            Repository repository = Repository.find(folder, environment);
            String branch = repository.refs().runBranches().keySet().iterator().next();
            invocation
                    .out()
                    .line("\nThe branch " + branch + " has a commit for each task:\n"
                            + repository.git().text("log", "--reverse", "--format=  %h %s", "HEAD.." + branch));
            invocation
                    .out()
                    .line("\nLook into the journal:\n  troupe journal -C " + folder
                            + "\n\nThen set a key, such as ANTHROPIC_API_KEY or OPENAI_API_KEY, and give a model a goal:\n  troupe run \"Rename Cart to Basket\" --verify ./test.sh -C "
                            + folder);
        }
        return code;
    }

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

    private static void copySample(Path target) throws IOException {
        URI sample = URI.create(
                requireNonNull(DemoCommand.class.getResource("demo/plan.yaml")).toString());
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
