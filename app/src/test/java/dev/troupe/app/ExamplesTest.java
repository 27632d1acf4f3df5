package dev.troupe.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.app.Project.Result;
import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Runs the plans under examples/ with their own toolchains. */
class ExamplesTest extends CheckoutFixture {
    private Result migrate(String example, String toolchain) {
        // The toolchains need the user's own settings, such as a mirror or a proxy.
        System.getenv().forEach((name, value) -> {
            if (!name.startsWith("TROUPE_") && !name.startsWith("GIT_") && !name.endsWith("_API_KEY")) {
                project.environment.putIfAbsent(name, value);
            }
        });
        Result probe = attempt("perl -e 1; " + toolchain);
        String missing = "examples/" + example + " needs Perl and: " + toolchain;
        assertThat(probe.code() == 0 || !"true".equals(System.getenv("CI")))
                .as("%s%n%s", missing, probe.out())
                .isTrue();
        assumeTrue(probe.code() == 0, missing);
        Folders.copy(Project.SOURCES.resolve("examples").resolve(example), project.repo);
        project.init(".gitattributes", "* text=auto\n");

        Result result = harmless(() -> project.troupe("run", "--plan", "plan.yaml", "--json"))
                .expect(0);

        assertThat(result.json().path("verified").asBoolean()).isTrue();
        assertThat(result.err()).contains("verify passed on the base");
        assertThat(result.json().path("usage").path("input_tokens").asLong()).isZero();
        return result;
    }

    @Test
    void theMavenProjectMovesToJUnit5AModuleAtATime() {
        Result result = migrate("java-maven", "mvn -v");

        assertThat(result.statuses()).containsOnlyKeys("dependency", "tests.1", "tests.2");
        JsonNode tests = result.json().path("tests");
        assertThat(tests.at("/base/passed").asInt()).isPositive();
        assertThat(tests.path("result")).isEqualTo(tests.path("base"));
        assertThat(project.landed(result, "billing/src/test/java/billing/InvoiceTest.java"))
                .contains(
                        "import org.junit.jupiter.api.BeforeEach;",
                        "@BeforeEach",
                        "total(20), \"10.00 with 20% tax\");");
    }

    @Test
    void thePythonProjectGetsTimesWithAZone() {
        Result result = migrate("python", "python3 -V");

        assertThat(project.changed(result)).containsExactly("rental/docks.py", "rental/loans.py");
        assertThat(project.landed(result, "rental/docks.py"))
                .contains("import datetime, timezone", ".fromtimestamp(int(message.split(\",\")[1]), timezone.utc)");
    }

    @Test
    void theTypeScriptProjectMovesToEsModules() {
        Result result = migrate("typescript", "node -v; npm -v");

        assertThat(project.changed(result))
                .containsExactly(
                        "package.json", "src/links.ts", "src/text/index.ts", "src/text/slug.ts", "test/links.test.ts");
        assertThat(project.landed(result, "src/links.ts")).contains("from \"./text/index.js\"");
        assertThat(read("package-lock.json")).doesNotContain("://");
    }

    @Test
    void javacFindsTheCallersOfARenamedMethodInTwoRounds() {
        Result result = migrate("javac", "javac -version");

        assertThat(result.statuses()).containsOnlyKeys("definition", "callers.1", "callers.2");
        assertThat(project.changed(result))
                .containsExactly("app/shop/web/Receipt.java", "core/shop/Cart.java", "core/shop/Shipping.java");
        assertThat(project.landed(result, "app/shop/web/Receipt.java")).contains("cart.cents().size()", "cart.total()");
    }

    @Test
    void astGrepRewritesCallsByTheirStructure() {
        Result result = migrate("ast-grep", "node -v; ast-grep --version");

        assertThat(project.changed(result)).containsExactly("src/options.js", "src/request.js");
        assertThat(project.landed(result, "src/options.js"))
                .contains("// Object.assign({}, a, b)", "return { ...DEFAULTS, ...options };");
        assertThat(project.landed(result, "src/request.js")).doesNotContain("Object.assign");
    }

    @Test
    void theManualsRecipesOrderNpmWorkspacesAndMavenModules() throws IOException {
        assumeTrue(attempt("node -v; python3 -V").code() == 0 || "true".equals(System.getenv("CI")));
        Folders.copy(Project.SOURCES.resolve("examples/java-maven"), project.repo);
        project.init(
                "packages/app/package.json",
                "{\"name\": \"@shop/app\", \"dependencies\": {\"@shop/log\": \"*\", \"react\": \"*\"}}",
                "packages/log/package.json",
                "{\"name\": \"@shop/log\"}");
        String manual = Files.readString(Project.SOURCES.resolve("docs/work-lists.md"));
        for (String language : List.of("js", "python")) {
            int start = manual.indexOf('\n', manual.indexOf("```" + language + "\n"));
            Files.writeString(project.scratch.resolve(language), manual.substring(start, manual.indexOf("```", start)));
        }

        assertThat(sh("node " + project.scratch.resolve("js"))).isEqualTo("packages/log packages/app\n");
        assertThat(sh("python3 " + project.scratch.resolve("python")).lines())
                .containsExactlyInAnyOrder(". billing", "money billing", ". money");
    }

    @Test
    void theGoProjectDropsIoutil() {
        Result result = migrate("go", "go version; command -v gofmt");

        assertThat(project.landed(result, "store/store.go"))
                .contains("\"os\"", "os.ReadFile(")
                .doesNotContain("ioutil");
        assertThat(project.landed(result, "inbox/inbox.go"))
                .containsOnlyOnce("\"io\"")
                .contains("io.ReadAll(");
    }
}
