package dev.troupe.support.glob;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobsTest {
    private static final List<String> FOLDERS = List.of("", "a/", "b/", "ab/", "[a]/", ".c/");
    private static final List<String> NAMES = List.of("a.x", "b.y", "ab.x", ".x", "[a].x", "*.x", "-", "]", "1", "a b");
    private static final List<String> PIECES = List.of(
            "a",
            "b",
            "ab",
            ".c",
            ".x",
            ".y",
            "/",
            "/",
            "*",
            "*",
            "*.x",
            "**",
            "**/",
            "/**",
            "?",
            "[a]",
            "[a-b]",
            "[!a]",
            "[^b]",
            "[]]",
            "[a-]",
            "[b-a]",
            "[[:digit:]]",
            "[[:alpha:]-]",
            "[[:no:]]",
            "[\\]a]",
            "[",
            "]",
            "-",
            "\\*",
            "\\a",
            "\\[a\\]",
            "./",
            " ");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *.ts                | a.ts               | true
            *.ts                | src/a.ts           | false
            **/*.ts             | a.ts               | true
            **/*.ts             | .hidden/deep/a.ts  | true
            src/**/a.ts         | src/a.ts           | true
            src/**/a.ts         | src/xa.ts          | false
            src/**.ts           | src/deep/a.ts      | false
            src**               | src2/deep/a.ts     | true
            src                 | src/deep/a.ts      | true
            src                 | src2/a.ts          | false
            src/                | src                | false
            src/*               | src/deep/a.ts      | false
            ./src//a.ts         | src/a.ts           | true
            .                   | src/a.ts           | true
            app/[id].tsx        | app/[id].tsx       | true
            app/[id]            | app/[id]/page.tsx  | true
            app/[id]/**         | app/[id]/page.tsx  | true
            app/[id]/**         | app/d/page.tsx     | true
            app/[id]/**         | app/id/page.tsx    | false
            **/[id]/*.[jt]s     | app/[id]/route.ts  | true
            */[[...slug]]/*     | a/[[...slug]]/b.ts | true
            **/*.{ts,tsx}       | a/b.tsx            | true
            **/*.{ts,tsx}       | a/b.t              | false
            {src,lib/{a,b}}     | lib/b/c.ts         | true
            a{,.min}.js         | a.js               | true
            *.{ts}              | a.ts               | true
            {{name}}/**         | {{name}}/setup.py  | true
            {a,b}.txt           | {a,b}.txt          | true
            [{]a                | {a                 | true
            ?.txt               | 😀.txt             | true
            A.txt               | a.txt              | false
            """)
    void matchesByThePathspecRules(String pattern, String path, boolean expected) {
        assertThat(Globs.of(List.of(pattern)).matches(path)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *.lock        | web/yarn.lock    | true
            tests         | web/tests/a.py   | true
            tests         | web/tests2/a.py  | false
            {tests,a/b}   | web/tests/a.py   | true
            {tests,a/b}   | web/a/b          | false
            ./yarn.lock   | web/yarn.lock    | false
            tests/**      | web/tests/a.py   | false
            !*.md         | docs/a.md        | false
            !*.md         | docs/a.py        | true
            """)
    void aPatternWithNoSlashCanHoldAtAnyDepth(String pattern, String path, boolean expected) {
        assertThat(Globs.atAnyDepth(List.of(pattern)).matches(path)).isEqualTo(expected);
    }

    @Test
    void anExclusionWinsWhereverItStands() {
        Globs globs = Globs.of(List.of("!web", "**/*.ts"));
        assertThat(List.of("a.ts", "web/a.ts", "a.js"))
                .filteredOn(globs::matches)
                .containsExactly("a.ts");
    }

    @Test
    void onlyExclusionsMeanEverythingElse() {
        Globs globs = Globs.of(List.of("!./web/**"));
        assertThat(List.of("a/b", "web/a")).filteredOn(globs::matches).containsExactly("a/b");
    }

    @Test
    void anEmptyListMatchesNothing() {
        assertThat(Globs.of(List.of()).matches("a")).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''        | empty
            !         | empty
            /etc/*    | absolute
            !/a       | absolute
            {a,/b}    | absolute
            a/../b    | '..'
            {a,..}/b  | '..'
            *.{ts     | unbalanced
            a}        | unbalanced
            """)
    void refusesAnInvalidPattern(String pattern, String why) {
        assertRefused(pattern, why);
    }

    @Test
    void limitsAlternatives() {
        assertThat(Globs.of(List.of("{a,b}".repeat(10))).matches("ab".repeat(5)))
                .isTrue();
        assertRefused("{" + "{a,b}".repeat(10) + ",c}", "1,024 alternatives");
        assertRefused("{a,b}".repeat(500), "1,024 alternatives");
    }

    @Test
    void limitsNesting() {
        assertThat(Globs.of(List.of("{a,".repeat(Braces.MAX_DEPTH) + "b" + "}".repeat(Braces.MAX_DEPTH)))
                        .matches("b"))
                .isTrue();
        assertRefused("{a,".repeat(Braces.MAX_DEPTH + 1) + "b" + "}".repeat(Braces.MAX_DEPTH + 1), "deep");
    }

    @Test
    void limitsLength() {
        String longest = "a".repeat(Globs.MAX_PATTERN_CHARACTERS);
        assertThat(Globs.of(List.of(longest)).matches(longest)).isTrue();
        assertRefused(longest + "a", "longer");
    }

    @Test
    void finishesWhereBacktrackingWouldNot() {
        assertThat(Globs.of(List.of("*a".repeat(200) + "b")).matches("a".repeat(1000)))
                .isFalse();
        assertThat(Globs.of(List.of("**/a/".repeat(100) + "b")).matches("a/".repeat(500) + "c"))
                .isFalse();
    }

    @Test
    void takesTensOfThousandsOfLiterals() {
        List<String> paths = IntStream.range(0, 30_000)
                .mapToObj(i -> "app/[id]/" + i + ".ts")
                .toList();
        Globs globs = Globs.of(paths.stream().map(Globs::literal).toList());
        assertThat(paths).allMatch(globs::matches).noneMatch(path -> globs.matches(path + "x"));
    }

    @Test
    void aLiteralMatchesItsPathAlone() {
        Random random = new Random(1);
        List<String> paths = IntStream.range(0, 400)
                .mapToObj(i -> noise(random, "ab\\*?[]{},!-\n", 4))
                .distinct()
                .toList();
        for (String path : paths) {
            Globs globs = Globs.of(List.of(Globs.literal(path)));
            assertThat(paths.stream().filter(globs::matches)).containsExactly(path);
        }
    }

    @Test
    void anyTextIsAGlobOrAUserError() {
        Random random = new Random(2);
        for (int round = 0; round < 10_000; round++) {
            String pattern = noise(random, "ab/.\\**?[]:^-{},!😀", 12);
            try {
                Globs.of(List.of(pattern)).matches(noise(random, "ab/.[😀", 8));
            } catch (UserError e) {
                assertThat(e).hasMessageStartingWith("the glob '");
            }
        }
    }

    @Test
    void agreesWithGit(@TempDir Path repository) throws Exception {
        for (String outer : FOLDERS) {
            for (String inner : FOLDERS) {
                Path folder = Files.createDirectories(repository.resolve(outer + inner));
                for (String name : NAMES) {
                    Files.writeString(folder.resolve(name), "");
                }
            }
        }
        git(repository, "init", "-q");
        git(repository, "add", "-f", ".");
        List<String> all = git(repository, "ls-files", "-z");
        Random random = new Random(3);
        int matching = 0;
        for (int round = 0; round < 400; round++) {
            String pattern = pathspec(random);
            List<String> expected = git(repository, "ls-files", "-z", "--", ":(glob)" + pattern);
            List<String> found =
                    all.stream().filter(Globs.of(List.of(pattern))::matches).toList();
            assertThat(found).as(pattern).containsAll(expected);
            // Git does not let brackets match themselves beside another wildcard.
            assertThat(found)
                    .as(pattern)
                    .allMatch(path -> expected.contains(path) || (pattern.contains("[a]") && path.contains("[a]")));
            matching += expected.isEmpty() ? 0 : 1;
        }
        assertThat(matching).isGreaterThan(60);
    }

    private static String pathspec(Random random) {
        StringBuilder pattern = new StringBuilder(List.of("", "**/", "a/", "*/").get(random.nextInt(4)));
        for (int pieces = 1 + random.nextInt(3); pieces > 0; pieces--) {
            pattern.append(PIECES.get(random.nextInt(PIECES.size())));
        }
        return pattern.charAt(0) == '/' ? "a" + pattern : pattern.toString();
    }

    private static String noise(Random random, String alphabet, int maxCharacters) {
        StringBuilder text = new StringBuilder();
        random.ints(1 + random.nextInt(maxCharacters), 0, alphabet.length())
                .forEach(i -> text.append(alphabet.charAt(i)));
        return text.toString();
    }

    private static List<String> git(Path repository, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("git"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(repository.toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output.isEmpty() ? List.of() : List.of(output.split("\0"));
    }

    private static void assertRefused(String pattern, String why) {
        assertThatThrownBy(() -> Globs.of(List.of(pattern)))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(why);
    }
}
