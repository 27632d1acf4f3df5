package dev.troupe.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.app.Project.Result;
import dev.troupe.support.io.Folders;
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
