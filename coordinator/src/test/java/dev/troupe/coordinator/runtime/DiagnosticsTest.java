package dev.troupe.coordinator.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.support.io.Resources;
import dev.troupe.workspace.script.ScriptFiles;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The fixtures are the tools' real output, less colours and links, with the project's path replaced. */
class DiagnosticsTest {
    private static final PrintedPaths PATHS = new PrintedPaths(
            List.of(
                    "Makefile",
                    "pom.xml",
                    "core/pom.xml",
                    "tsconfig.json",
                    "café.txt",
                    "src/shop/Cart.java",
                    "src/shop/Stock.java",
                    "core/src/main/java/shop/Cart.java",
                    "src/cart.ts",
                    "src/(shop)/[id]/my page.ts",
                    "shop/cart.py",
                    "shop/prices.py",
                    "tests/test_ok.py",
                    "tests/test_prices.py",
                    "tests/test_sum.py",
                    "main.go",
                    "store/store.go",
                    "inbox_test.go",
                    "inbox/inbox_test.go",
                    "store/inbox_test.go",
                    "core/src/cart.rs",
                    "core/src/prices.rs"),
            List.of("/home/me/shop"),
            List.of());

    private static Diagnostics fixture(String name) {
        return new Diagnostics(Resources.text(DiagnosticsTest.class, "/diagnostics/" + name + ".txt"), true, PATHS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            javac      | src/shop/Cart.java                                    | symbol:   method oldSum()
            maven      | core/src/main/java/shop/Cart.java                     | location: class shop.Prices
            tsc        | src/(shop)/[id]/my page.ts,src/cart.ts                | Types of parameters
            tsc-pretty | src/(shop)/[id]/my page.ts,src/cart.ts                | export function total(prices)
            mypy       | shop/cart.py                                          | Incompatible return value
            pytest     | shop/prices.py,tests/test_prices.py,tests/test_sum.py | ValueError: gone
            pytest-v   | tests/test_prices.py,tests/test_sum.py                | assert 1 == 2
            go-build   | main.go,store/store.go                                | undefined: old
            go-test    | inbox/inbox_test.go                                   | got 2, want 3
            cargo      | core/src/cart.rs                                      | takes 0 arguments
            """)
    void aToolsOutputNamesTheFilesAtFaultWithTheirMessages(String tool, String files, String message) {
        Diagnostics found = fixture(tool);

        assertThat(found.files()).containsExactly(files.split(",", -1));
        assertThat(found.about(List.copyOf(found.files()), 10_000))
                .contains(message)
                .doesNotContain("/home/me");
    }

    @Test
    void aFileGetsOnlyItsOwnLinesAndEachOnce() {
        assertThat(fixture("tsc").about(List.of("src/cart.ts"), 10_000)).doesNotContain("page.ts");
        assertThat(fixture("maven").about(List.of("core/src/main/java/shop/Cart.java"), 10_000))
                .containsOnlyOnce("cannot find symbol");
    }

    @Test
    void afterExitZeroOnlyBarePathsAndPositionsCount() {
        String output =
                "FAILED tests/test_sum.py::a\nshop/cart.py: checked\n./main.go\0\"caf\\303\\251.txt\"\nsrc/cart.ts:3:old\n";

        assertThat(new Diagnostics(output, false, PATHS).files()).containsExactly("café.txt", "main.go", "src/cart.ts");
        assertThat(new Diagnostics(output, true, PATHS).files()).contains("tests/test_sum.py", "shop/cart.py");
        assertThat(new Diagnostics(output, false, PATHS).about(List.of("main.go"), 100))
                .isEmpty();
    }

    @Test
    void aMentionANoteOrAPathOutsideTheRepositoryNamesNothing() {
        String output = """
                > tsc -p tsconfig.json
                make: *** [Makefile:3: all] Error 1
                shop/prices.py:1: note: "price" defined here
                /usr/lib/go/main.go:3:1: bad
                ../main.go:3:1: bad
                """;

        assertThat(new Diagnostics(output, true, PATHS).files()).isEmpty();
    }

    @Test
    void aTimeOrATaskRunnersLabelMayComeBeforeThePath() {
        String output = "12:03:44 [ERROR] /home/me/shop/main.go:[3,5] bad\nweb:check: src/cart.ts(3,5): bad\n";

        assertThat(new Diagnostics(output, true, PATHS).files()).containsExactly("main.go", "src/cart.ts");
    }

    @Test
    void aPathIsLookedForWhereTheCommandWentAndMayLookLikeAPosition() {
        PrintedPaths paths = new PrintedPaths(
                List.of("src/a.ts", "web/src/a.ts", "web/Copy (2).ts", "lib/src/b.ts"),
                List.of(),
                ScriptFiles.foldersOf("cd web && tsc"));

        assertThat(new Diagnostics("src/a.ts:1:old\nCopy (2).ts(1,14): error\nsrc/b.ts\n", false, paths).files())
                .containsExactly("lib/src/b.ts", "web/Copy (2).ts", "web/src/a.ts");
    }

    @Test
    void aPathFromASubfolderCountsIfItCanMeanOnlyOneFile() {
        Diagnostics found = new Diagnostics("src/cart.rs:1:1: bad\nshop/Cart.java:1: bad\n", true, PATHS);

        assertThat(found.files()).containsExactly("core/src/cart.rs");
        assertThat(found.ambiguous()).containsExactly("shop/Cart.java");
    }
}
