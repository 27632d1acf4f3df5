package dev.troupe.app.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.app.Project;
import dev.troupe.workspace.git.Git;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A finished migration, a bare repository as its remote, and a stand-in for gh that is first on the PATH. */
final class HandoverFixture {
    /** Verify waits while the file "hold" exists. */
    private static final String PLAN = """
            goal: Replace old with new <b>everywhere</b>
            verify: ['while test -f %s; do sleep 0.05; done', 'grep -q old lib.txt || ! git grep -w old']
            tasks:
              - {id: add, run: 'echo new >> lib.txt'}
              - {id: callers, needs: add, each: {glob: '*/*.txt', per: 1}, run: 'perl -pi -e s/old/new/ "$@"'}
              - {id: tidy, needs: callers, run: 'printf "old\\nnewer\\n" > lib.txt'}
            """;

    private static final String GH = """
            #!/bin/sh
            [ -f "$(dirname "$0")/../logged-out" ] && { echo 'To get started, run: gh auth login' >&2; exit 4; }
            case $2 in
              list) echo '[]' ;;
              create) echo "https://example.invalid/$5" ;;
            esac
            """;

    final Path hold;
    final String branch;
    private final Project project;

    HandoverFixture(Project project) throws IOException {
        this.project = project;
        project.init(
                "lib.txt",
                "old\n",
                "find/a.txt",
                "old\n",
                "pay/b.txt",
                "old\n",
                "CODEOWNERS",
                "/pay/ @money\n/find/ @search");
        project.git("clone", "-q", "--bare", ".", "../remote.git");
        project.git("remote", "add", "origin", "../remote.git");
        Path bin = Files.createDirectory(project.scratch.resolve("bin"));
        assertThat(Files.writeString(bin.resolve("gh"), GH).toFile().setExecutable(true))
                .isTrue();
        project.environment.merge("PATH", bin.toString(), (path, first) -> first + ":" + path);
        hold = project.scratch.resolve("hold");
        branch = project.runPlan(PLAN.formatted(hold)).expect(0).text("branch");
    }

    String remoteBranches() {
        return Git.in(project.scratch.resolve("remote.git"), project.environment)
                .text("for-each-ref", "--format=%(refname:short)");
    }
}
