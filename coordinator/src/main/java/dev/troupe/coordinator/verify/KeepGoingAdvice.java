package dev.troupe.coordinator.verify;

import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** Says how to make a build go on past a failure, for the tools that the commands name. */
final class KeepGoingAdvice {
    private record Tool(Pattern program, String advice) {
        Tool(String programs, String advice) {
            this(Pattern.compile("(?<![\\w.-])(?:" + programs + ")(?![\\w./-])"), advice);
        }
    }

    private static final List<Tool> TOOLS = List.of(
            new Tool("mvn[wd]?", "give Maven -Dmaven.test.failure.ignore"),
            new Tool("gradlew?", "give Gradle --continue"),
            new Tool("cargo", "give Cargo --no-fail-fast"),
            new Tool("py\\.?test", "give pytest --continue-on-collection-errors"),
            new Tool("make", "give make -k"),
            new Tool("bazel|bazelisk", "give Bazel --keep_going"),
            new Tool("go test|gotestsum", "run go test without -failfast"),
            new Tool("jest|vitest|mocha", "run the tests without --bail"));

    private KeepGoingAdvice() {}

    static String of(Collection<String> commands) {
        List<String> advice = TOOLS.stream()
                .filter(tool -> commands.stream()
                        .anyMatch(command -> tool.program().matcher(command).find()))
                .map(Tool::advice)
                .toList();
        return "A build may stop at its first red module. To make it go on, "
                + (advice.isEmpty()
                        ? "use its option for that, such as --continue or --no-fail-fast"
                        : String.join(" and ", advice))
                + ".";
    }
}
