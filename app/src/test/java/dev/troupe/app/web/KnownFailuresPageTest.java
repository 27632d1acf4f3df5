package dev.troupe.app.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.app.ProjectTest;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KnownFailuresPageTest extends ProjectTest {
    @Test
    void anExcusedCheckSaysSoAndFilesAreCountedAsInTheDiff(@TempDir Path profile) throws Exception {
        project.init("test.sh", """
                echo '<testsuite><testcase name="a"/><testcase name="b"><failure/></testcase></testsuite>' > "$TROUPE_REPORTS/t.xml"
                exit 1
                """);
        project.runPlan("""
                verify: sh test.sh
                allow: known-failures
                tasks: [{id: add, run: touch new scratch}, {id: tidy, needs: [add], run: rm scratch}]
                """).expect(0);

        try (Served api = new Served(project);
                Browser browser = new Browser(profile)) {
            browser.open(api.server.url() + "#/runs/latest/overview");
            browser.await(".check .badge", "passed with known failures");
            browser.await(".figures", "with known failures");
            browser.await("#view", "1 file changed");
            browser.resize(390);
            assertThat(browser.overflow()).isZero();
            browser.tab("pull-request");
            browser.await(".readiness", "Verify passed with known failures");
        }
    }
}
