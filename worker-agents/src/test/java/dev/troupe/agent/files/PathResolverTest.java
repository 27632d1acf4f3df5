package dev.troupe.agent.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PathResolverTest extends FileToolsFixture {
    private Path outside;

    @BeforeEach
    void surround() throws IOException {
        outside = Files.writeString(Files.createDirectory(home.resolve("tree2")).resolve("private"), "marker");
        put(".git/config", "marker");
        put("src/a.txt", "inside\n");
        link("file-link", outside);
        link("folder-link", "../tree2");
        link("dangling", "../tree2/new");
        link("git-link", ".git/config");
        link("inner", "src");
        link("src/up", "..");
        listed.add("folder-link/private");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "../tree2/private",
                "src/../../tree2/private",
                "no/../../tree2/private",
                "file-link",
                "folder-link/private",
                "folder-link/new/x",
                "dangling",
                "src/up/../tree2/private",
                "no/../file-link",
                "~/x"
            })
    void refusesWhatLeadsOutside(String path) {
        assertAllRefuse(path, "outside");
    }

    @Test
    void refusesAnAbsolutePathOutside() {
        assertAllRefuse(outside.toString(), "outside");
        assertAllRefuse(root + "/../tree2/private", "outside");
        assertAllRefuse(home + "/checkout2/a", "outside");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ".git",
                ".git/config",
                ".GIT/config",
                "src/.Git/x",
                "git-link",
                "src/up/.git/config",
                ".git./x",
                "GIT~1/x",
                ".g\u200cit/x"
            })
    void refusesEveryGitFolder(String path) {
        assertAllRefuse(path, "inside .git");
    }

    @Test
    void allowsNamesThatOnlyStartLikeGit() {
        assertThat(List.of(".gitignore", ".github/a", "a.git/b"))
                .allMatch(name -> tools.relative(name).equals(name));
    }

    @Test
    void refusesCharactersThatNoNameHolds() {
        assertAllRefuse("a\0b", "character");
        assertAllRefuse("a\uD800b", "character");
    }

    @Test
    void limitsThePathsLength() {
        String longest = "./".repeat(PathResolver.MAX_PATH_CHARACTERS / 2 - 1) + "ab";
        assertThat(tools.relative(longest)).isEqualTo("ab");
        assertAllRefuse(longest + "c", "characters long");
        assertAllRefuse("n".repeat(300), "Cannot use");
    }

    @Test
    void limitsChainsOfLinks() throws IOException {
        for (int i = 0; i <= PathResolver.MAX_LINKS; i++) {
            link("l" + i, i == 0 ? "src/a.txt" : "l" + (i - 1));
        }
        assertThat(tools.relative("l" + (PathResolver.MAX_LINKS - 1))).isEqualTo("src/a.txt");
        assertAllRefuse("l" + PathResolver.MAX_LINKS, "loop");
    }

    @Test
    void anAbsolutePathUnderTheCheckoutMeansTheWorktrees() throws IOException {
        link("absolute", home + "/checkout/src/a.txt");
        assertThat(List.of(home + "/checkout/src/a.txt", root + "//src/a.txt", "inner/./a.txt", "absolute"))
                .allMatch(path -> tools.relative(path).equals("src/a.txt"));
    }

    @Test
    void aWorktreeInsideTheCheckoutIsItsOwnRoot() {
        assertThat(new FileTools(root, home, home, List::of).relative(root + "/src/a.txt"))
                .isEqualTo("src/a.txt");
    }

    @Test
    void theRootMayBeALink() throws IOException {
        Path alias = Files.createSymbolicLink(home.resolve("alias"), root);
        assertThat(new FileTools(alias, home.resolve("checkout"), home, List::of).relative(alias + "/inner/b"))
                .isEqualTo("src/b");
    }

    @Test
    void searchesFollowNoLink() {
        assertThat(grep("marker", null)).startsWith("[No matches");
        assertThat(grep("marker", "**/*")).startsWith("[No matches");
        assertThat(glob("**", null)).doesNotContain("private", ".git");
    }

    @Test
    void savedOutputIsForReadAndGrepOnly() throws IOException {
        String name = saveOutput("saved\n");
        assertThat(tools.read(name, 1, 0, MAX_BYTES)).isEqualTo(FileResult.of("1\tsaved"));
        assertThat(grep("saved", name)).isEqualTo(name + ":1:saved");
        assertRefused(() -> tools.write(name, "x", ALLOW), "Only read and grep");
        assertRefused(() -> edit(name, "saved", "x"), "Only read and grep");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "..", "../tree2/private", "link", "none", "a\0"})
    void savedOutputLeadsNowhereElse(String name) throws IOException {
        assertRefused(() -> read(FileTools.OUTPUT + name), "no saved output");
        saveOutput("");
        Files.createSymbolicLink(home.resolve("output/link"), outside);
        assertRefused(() -> read(FileTools.OUTPUT + name), "no saved output");
    }

    @Test
    void noRandomPathWritesOutside() throws IOException {
        List<String> parts = List.of(
                "..", ".", "", "src", "up", "inner", "new", "tree2", "folder-link", "dangling", "a.txt", ".git");
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            String path = "./"
                    + String.join(
                            "/",
                            random.ints(1 + random.nextInt(5), 0, parts.size())
                                    .mapToObj(parts::get)
                                    .toList());
            try {
                Path written =
                        root.toRealPath().resolve(tools.write(path, "x", ALLOW).path());
                assertThat(written.toRealPath()).as(path).isEqualTo(written).startsWith(root);
            } catch (ToolError e) {
                assertThat(e.getMessage()).doesNotContain(home.toString());
            }
        }
        assertThat(home.toFile().list()).containsExactlyInAnyOrder("tree", "tree2");
        assertThat(outside.getParent().toFile().list()).containsExactly("private");
        assertThat(root.resolve(".git").toFile().list()).containsExactly("config");
    }

    private void assertAllRefuse(String path, String why) {
        assertRefused(() -> read(path), why);
        assertRefused(() -> grep("marker", path), why);
        assertRefused(() -> glob("*", path), why);
        assertRefused(() -> edit(path, "marker", "x"), why);
        assertRefused(() -> tools.write(path, "x", ALLOW), why);
        assertRefused(() -> tools.relative(path), why);
    }
}
