package dev.troupe.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.workspace.git.DiffPattern;
import dev.troupe.workspace.git.DiffPatterns;
import dev.troupe.workspace.git.Repository;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffPatternsTest {
    @Test
    void alikeLinesShareAPatternAndNoOtherChangeHides(@TempDir Path folder) throws Exception {
        try (Project project = new Project(folder)) {
            project.init(
                    "a",
                    "old(1)\n-- keep\nold(old(2))\n",
                    "b c",
                    "old(x, y)\n",
                    "swap",
                    "f(a, b)\n",
                    "indent",
                    "old(3)\n",
                    "gone",
                    "1\n2\n",
                    "moved",
                    "some\nlong\ntext\n",
                    "image",
                    new byte[] {0, 1},
                    "link",
                    "text\n");
            project.git("rm", "-q", "gone", "link");
            project.git("mv", "moved", "there");
            Files.createSymbolicLink(project.repo.resolve("link"), Path.of("a"));
            project.commit(
                    "a",
                    "new(1)\n-- keep\nnew(new(2))\n",
                    "b c",
                    "import z\nnew(x, y)\n",
                    "swap",
                    "f(b, a)\n",
                    "indent",
                    "  new(3)\n",
                    "image",
                    new byte[] {0, 2},
                    "empty",
                    "");
            List<DiffPattern> patterns = DiffPatterns.of(
                    Repository.find(project.repo, project.environment),
                    project.git("rev-parse", "HEAD^"),
                    project.git("rev-parse", "HEAD"));
            assertThat(patterns.get(0))
                    .isEqualTo(new DiffPattern(
                            DiffPattern.Kind.CHANGED, 3, List.of("a", "b c"), "old(1)", "new(1)", List.of(), 0));
            assertThat(patterns.stream().skip(1).map(found -> found.kind() + " " + found.count() + " " + found.files()))
                    .containsExactlyInAnyOrder(
                            "DELETED 2 [gone]",
                            "ADDED 1 [b c]",
                            "CHANGED 1 [swap]",
                            "CHANGED 1 [indent]",
                            "REMOVED 1 [link]",
                            "ADDED 1 [link]",
                            "MODE 0 [link]",
                            "RENAMED 0 [there]",
                            "BINARY 0 [image]",
                            "EMPTY 0 [empty]");
        }
    }

    @Test
    void aChangeOfWhiteSpaceOrOfTheLineEndHasItsOwnPattern(@TempDir Path folder) throws Exception {
        try (Project project = new Project(folder)) {
            project.init("a", "old(a b)\n", "b", "old(c)\r\n", "crlf", "old(1)\n", "space", "old(rm /tmp)\n");
            project.commit("a", "new(a b)\n", "b", "new(c)\r\n", "crlf", "new(1)\r\n", "space", "new(rm / tmp)\n");
            List<DiffPattern> patterns = DiffPatterns.of(
                    Repository.find(project.repo, project.environment),
                    project.git("rev-parse", "HEAD^"),
                    project.git("rev-parse", "HEAD"));
            assertThat(patterns.stream().map(found -> found.files() + " " + found.after()))
                    .containsExactly("[a, b] new(a b)", "[crlf] new(1)\\r", "[space] new(rm / tmp)");
        }
    }

    @Test
    void aFinalNewlineAndBytesThatAreNotUtf8ShowInTheirPatterns(@TempDir Path folder) throws Exception {
        try (Project project = new Project(folder)) {
            project.init("both", "old", "end", "last\n", "latin", new byte[] {-23, '\n'}, "é", "old é\n");
            project.commit("both", "new", "end", "last", "latin", new byte[] {-24, '\n'}, "é", "new é\n");
            List<DiffPattern> patterns = DiffPatterns.of(
                    Repository.find(project.repo, project.environment),
                    project.git("rev-parse", "HEAD^"),
                    project.git("rev-parse", "HEAD"));
            assertThat(patterns.stream().map(found -> found.files() + " " + found.after()))
                    .containsExactly("[both, é] new", "[end] last [no newline at the end]", "[latin] \\xE8");
        }
    }
}
