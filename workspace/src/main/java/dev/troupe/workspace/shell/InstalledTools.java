package dev.troupe.workspace.shell;

import dev.troupe.support.io.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Names the toolchains and codemod tools of this machine, so that no agent spends a step on looking for them. */
public final class InstalledTools {
    private static final List<String> PROGRAMS = List.of(
            ("java mvn gradle sbt node npm yarn pnpm bun deno tsc python3 python pytest uv poetry ruff mypy cargo go"
                            + " gotestsum ruby bundle php composer dotnet swift mix cc clang cmake make perl rg jq"
                            + " comby semgrep jscodeshift spatch")
                    .split(" "));

    private static final String AST_GREP =
            "ast-grep rewrites code by its syntax: ast-grep run -l LANG -p 'old($A, $$$REST)' -r 'new($A, $$$REST)' -U"
                    + " FILES. It skips some files silently, so search for leftovers with git grep.";

    private InstalledTools() {}

    /** Starts no program. Each line of the result ends with a line break. */
    public static String describe(Map<String, String> environment) {
        List<String> found = PROGRAMS.stream()
                .filter(program -> Programs.onPath(program, environment).isPresent())
                .toList();
        StringBuilder text = new StringBuilder();
        if (!found.isEmpty()) {
            text.append("On PATH, among others: ")
                    .append(String.join(", ", found))
                    .append('\n');
        }
        if (Programs.onPath("ast-grep", environment).isPresent()) {
            text.append(AST_GREP).append('\n');
        }
        if (found.contains("mvn")) {
            openRewriteVersion(environment)
                    .ifPresent(version -> text.append("OpenRewrite refactors Java by its types: mvn -o")
                            .append(" org.openrewrite.maven:rewrite-maven-plugin:")
                            .append(version)
                            .append(":run -Drewrite.activeRecipes=NAME. It works on a whole build, not on a shard.\n"));
        }
        return text.toString();
    }

    /** Commands may have no network, so the plugin counts only if Maven has already fetched it. */
    private static Optional<String> openRewriteVersion(Map<String, String> environment) {
        return Stream.ofNullable(environment.get("HOME"))
                .map(home -> Path.of(home, ".m2/repository/org/openrewrite/maven/rewrite-maven-plugin"))
                .filter(Files::isDirectory)
                .flatMap(plugin -> Folders.list(plugin).stream())
                .filter(folder ->
                        Files.isRegularFile(folder.resolve("rewrite-maven-plugin-" + folder.getFileName() + ".jar")))
                .max(Comparator.comparingLong(folder -> folder.toFile().lastModified()))
                .map(folder -> String.valueOf(folder.getFileName()));
    }
}
