package dev.troupe.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.workspace.git.Git;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublishTest {
    private static final String PLAN = """
            goal: 'Rename it for @everyone, which fixes #12 <img src=x>'
            verify: ['test ! -f broken', '! git grep -nw old']
            tasks:
              - {id: add, run: 'echo new >> lib.txt'}
              - {id: callers, needs: add, each: {glob: '*/*.txt', per: 3}, run: 'perl -pi -e s/old/new/ "$@"'}
              - {id: remove, needs: callers, run: 'echo new > lib.txt'}
            """;

    /** It keeps a file for each pull request, and acts logged out while the file "out" exists. */
    private static final String GH = """
            #!/bin/sh
            cd "$(dirname "$0")"
            [ -f out ] && { echo 'To get started, run: gh auth login' >&2; exit 4; }
            echo "$@" >> calls
            case $2 in
              list) cat "pr-$(echo "$4" | tr / -)" 2>/dev/null || echo '[]' ;;
              create) name=$(echo "$5" | tr / -); echo "https://example.invalid/$name"
                echo '[{"state": "OPEN", "url": "https://example.invalid/'$name'"}]' > "pr-$name" ;;
            esac
            """;

    private Project project;
    private Path bin;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        project = new Project(folder)
                .init(
                        "lib.txt",
                        "old\n",
                        "pay/a.txt",
                        "old\n",
                        "find/b.txt",
                        "old\n",
                        "web/c.txt",
                        "old\n",
                        ".github/CODEOWNERS",
                        "* @core\n/pay/ @org/money\n/find/ @find # Search.\n/web/ @org/money");
        project.git("clone", "-q", "--bare", ".", "../remote.git");
        project.git("remote", "add", "origin", "../remote.git");
        bin = Files.createDirectory(project.scratch.resolve("bin"));
        assertThat(Files.writeString(bin.resolve("gh"), GH).toFile().setExecutable(true))
                .isTrue();
        project.environment.merge("PATH", bin.toString(), (path, first) -> first + ":" + path);
    }

    @AfterEach
    void stop() throws Exception {
        project.close();
    }

    private String onRemote(String... arguments) {
        return Git.in(project.scratch.resolve("remote.git"), project.environment)
                .text(arguments);
    }

    private static List<String> each(Project.Result result, String field) {
        return result.json()
                .valueStream()
                .map(item -> item.path(field).toString().replace("\"", ""))
                .toList();
    }

    @Test
    void piecesAreStackedSignedAndUpdatedByASecondCall() throws Exception {
        Path key = project.scratch.resolve("sign");
        Files.writeString(key, """
                #!/bin/sh
                cat > /dev/null
                printf '\\n[GNUPG:] SIG_CREATED D\\n' >&2
                printf -- '-----BEGIN PGP SIGNATURE-----\\n%s\\n-----END PGP SIGNATURE-----\\n' $$
                """);
        assertThat(key.toFile().setExecutable(true)).isTrue();
        project.git("config", "gpg.program", key.toString());
        project.git("config", "commit.gpgsign", "yes");
        project.runPlan(PLAN, "--branch", "me/x").expect(0);

        Project.Result split =
                project.troupe("split", "me/x", "--by", "owner", "--json").expect(0);
        assertThat(each(split, "needs"))
                .containsExactly("[]", "[me/x-add]", "[me/x-add]", "[me/x-callers-find,me/x-callers-org-money]");
        assertThat(each(split, "files"))
                .containsExactly("[lib.txt]", "[find/b.txt]", "[pay/a.txt,web/c.txt]", "[lib.txt]");
        assertThat(each(split, "verified")).containsOnly("true");

        Files.writeString(bin.resolve("out"), "");
        Project.Result loggedOut = project.troupe("publish", "--json").expect(1);
        assertThat(loggedOut.err()).contains("gh auth login");
        assertThat(each(loggedOut, "status")).containsOnly("pushed");
        String pushed = onRemote("for-each-ref");
        assertThat(onRemote("diff", "main", "me/x-remove")).isEqualTo(project.git("diff", "main", "me/x"));
        assertThat(onRemote("rev-list", "main..me/x-remove").lines())
                .hasSize(5)
                .allSatisfy(commit ->
                        assertThat(onRemote("cat-file", "commit", commit)).contains("gpgsig"));

        Files.delete(bin.resolve("out"));
        Project.Result opened = project.troupe("publish", "--json").expect(0);
        assertThat(each(opened, "status")).containsOnly("opened");
        assertThat(Files.readString(bin.resolve("calls")))
                .contains("--draft --head me/x-callers-find --base me/x-add", "--head me/x-remove --base main");
        assertThat(Files.readString(Path.of(each(opened, "text").get(1))))
                .contains("`@everyone,`", "`#12`", "`<img`", "test ! -f broken")
                .doesNotContain("git grep", "pay/a.txt");

        Files.writeString(
                bin.resolve("pr-me-x-add"),
                Files.readString(bin.resolve("pr-me-x-add")).replace("OPEN", "MERGED"));
        assertThat(each(project.troupe("publish", "--json").expect(0), "status"))
                .containsExactly("merged", "updated", "updated", "updated");
        assertThat(onRemote("for-each-ref")).isEqualTo(pushed);
        assertThat(project.troupe("journal").expect(0).out()).contains("split into 4 pieces", "pushed me/x-add");

        project.troupe("gc", "me/x").expect(0);
        assertThat(project.git("branch", "--format=%(refname:short)")).isEqualTo("main");
    }

    @Test
    void itReplacesItsOwnCommitsAndNobodyElses() {
        project.runPlan("{verify: 'true', tasks: [{id: add, run: 'echo a > a'}]}", "--branch", "mine")
                .expect(0);
        project.troupe("publish").expect(0);
        project.git("switch", "-q", "mine");
        project.put("a", "b\n").git("commit", "-qa", "--amend", "--no-edit");
        project.git("switch", "-q", "main");
        assertThat(project.troupe("publish").expect(2).err()).contains("has moved", "troupe resume");
        project.troupe("resume").expect(0);
        project.troupe("publish").expect(0);
        assertThat(onRemote("rev-parse", "mine")).isEqualTo(project.git("rev-parse", "mine"));

        String theirs = project.git("commit-tree", "-m", "Theirs", "-p", "mine", "mine^{tree}");
        project.git("push", "-q", "origin", theirs + ":refs/heads/mine");
        assertThat(project.troupe("publish").expect(1).err()).contains("did not push", "git fetch origin mine");
        assertThat(onRemote("rev-parse", "mine")).isEqualTo(theirs);
    }

    @Test
    void aPushThatWasKilledIsStillKnownAsItsOwn() throws Exception {
        project.runPlan("tasks: [{id: add, run: 'echo a > a'}]", "--branch", "mine")
                .expect(0);
        Path hook = project.scratch.resolve("remote.git/hooks/post-receive");
        Files.createDirectories(hook.getParent());
        Files.writeString(hook, "#!/bin/sh\nuntil [ -s pid ]; do sleep 0.1; done; kill -9 $(cat pid)\n");
        assertThat(hook.toFile().setExecutable(true)).isTrue();
        Process publishing = project.start("publish");
        Files.writeString(project.scratch.resolve("remote.git/pid"), Long.toString(publishing.pid()));
        assertThat(publishing.waitFor()).isEqualTo(137);
        Files.delete(hook);

        String reworded = project.git("commit-tree", "-m", "Reworded", "-p", "main", "mine^{tree}");
        project.git("branch", "-f", "mine", reworded);
        project.troupe("resume").expect(0);
        assertThat(each(project.troupe("publish", "--json").expect(0), "status"))
                .containsExactly("opened");
        assertThat(onRemote("rev-parse", "mine")).isEqualTo(reworded);
    }

    @Test
    void piecesFollowAMainThatHasMoved() {
        project.runPlan(PLAN, "--branch", "b").expect(0);
        project.troupe("split", "--by", "owner").expect(0);
        project.troupe("publish").expect(0);
        project.commit("pay/late.txt", "old\n").git("push", "-q", "origin", "main");
        project.troupe("resume", "--onto", "main").expect(0);
        assertThat(project.troupe("publish").expect(2).err()).contains("changed since it was split");
        project.troupe("split", "--by", "owner").expect(0);
        assertThat(each(project.troupe("publish", "--json").expect(0), "status"))
                .containsOnly("updated");
        assertThat(onRemote("show", "b-callers-org-money:pay/late.txt")).isEqualTo("new");
        assertThat(onRemote("rev-parse", "b-remove^{tree}")).isEqualTo(project.git("rev-parse", "b^{tree}"));
    }

    @Test
    void aRenameStaysInOnePieceAndARedPieceIsNamed() {
        project.runPlan("""
                verify: 'test -f pay/a.txt || test -f mended'
                tasks:
                  - {id: move, run: 'git mv pay/a.txt web/a.txt'}
                  - {id: mend, run: 'touch mended'}
                """, "--branch", "b").expect(0);
        Project.Result split =
                project.troupe("split", "--by", "folder", "--json").expect(1);
        assertThat(each(split, "verified")).containsExactlyInAnyOrder("true", "false");
        assertThat(split.err()).contains("Verify is red on b-move");
        assertThat(project.git("diff", "--name-status", "main", "b-move")).isEqualTo("R100\tpay/a.txt\tweb/a.txt");
    }

    @Test
    void theDiffIsTheRunsOwnAfterARebase() {
        project.runPlan(PLAN, "--branch", "mine").expect(0);
        assertThat(project.git("log", "-1", "--format=%s", "mine^"))
                .startsWith("callers.1: Rename it")
                .endsWith("… in find and 2 more");
        project.commit("NEWS", "x\n");
        project.git("rebase", "-q", "main", "mine");
        assertThat(each(project.troupe("diff", "--json"), "path"))
                .containsExactly("find/b.txt", "lib.txt", "pay/a.txt", "web/c.txt");
        assertThat(each(project.troupe("diff", "--task", "callers", "--json", "--", "pay", "lib.txt"), "path"))
                .containsExactly("pay/a.txt");
        assertThat(project.troupe("diff", "--by", "model").expect(0).out()).isEmpty();
        assertThat(project.troupe("diff", "--task", "caller").expect(2).err()).contains("Did you mean 'callers'");
        assertThat(project.runPlan(PLAN, "--branch", "mine").expect(2).err()).contains("exists");
    }

    @Test
    void aReportOfManyOddLinesFitsGitHub() {
        project.runPlan("tasks: [{id: add, run: \"seq -f '``` ééééééééééééééééééééééééééééééé %g' 9000 > big\"}]")
                .expect(0);
        String report = project.troupe("report").expect(0).out();
        assertThat(report.getBytes(UTF_8).length).isLessThan(65_536);
        assertThat(report).contains("````diff", "more patterns left out", "## Cost");
    }
}
