package dev.troupe.app.cli;

import dev.troupe.config.settings.Option;
import dev.troupe.workspace.git.Repository;
import java.io.File;
import java.io.IOException;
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
    public CommandSyntax syntax() {
        return new CommandSyntax(this, "Refactor a sample project in a repository of its own. It needs no key.")
                .settings(EnumSet.of(Option.SANDBOX, Option.PARALLEL))
                .examples("demo");
    }

    @Override
    public int run(Invocation invocation) throws IOException, InterruptedException {
        Map<String, String> environment = new HashMap<>(invocation.process().environment());
        // The sample's verify calls javac, and the only one that is sure to exist is that of this JVM.
        environment.merge(
                "PATH",
                Path.of(System.getProperty("java.home"), "bin").toString(),
                (path, bin) -> bin + File.pathSeparator + path);
        environment
                .keySet()
                .removeIf(name -> Stream.of(Option.VERIFY, Option.SETUP, Option.COPY)
                        .anyMatch(option -> option.variable().equals(name)));
        Path folder = Files.createTempDirectory("troupe-demo-").toRealPath();
        SampleRepository.copySample(folder);
        SampleRepository.commitAll(folder, environment);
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
            String branch =
                    repository.refs().runBranches().values().iterator().next().name();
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
}
