package dev.troupe.coordinator.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files in {@code reports} are what the real runners wrote for small suites, less their stack traces. */
class JUnitReportTest {
    @TempDir
    Path folder;

    private static List<String> tests(Path file) {
        return JUnitReport.read(file, true, text -> text)
                .orElseThrow()
                .encode()
                .lines()
                .toList();
    }

    private static Path real(String runner) {
        return Path.of("src/test/resources/reports", runner + ".xml");
    }

    private Path written(String xml) throws IOException {
        return Files.writeString(folder.resolve("report.xml"), xml);
    }

    @Test
    void surefireWithReruns() {
        assertThat(tests(real("surefire")))
                .hasSize(8)
                .contains(
                        "1 0 0 shop.CartTest.flaky",
                        "0 1 0 shop.CartTest.odd(int)[2]",
                        "1 0 0 shop.CartTest.odd(int)[3]",
                        "0 0 1 shop.CartTest.later");
    }

    @Test
    void gradleGivesParameterisedTestsNoMethodName() {
        assertThat(tests(real("gradle")))
                .contains(
                        "1 0 0 shop.CartTest.total",
                        "2 0 0 shop.CartTest.[1] 1",
                        "0 1 0 shop.CartTest.flaky",
                        "0 0 1 shop.CartTest.later");
    }

    @Test
    void pytestWritesTheFailedAttemptsOfARerunAsPasses() {
        assertThat(tests(real("pytest")))
                .hasSize(8)
                .contains(
                        "0 1 0 test_cart.test_broken",
                        "1 0 0 test_cart.test_flaky",
                        "0 1 0 test_cart.test_odd[2]",
                        "0 1 0 test_cart.test_teardown",
                        "0 0 1 test_cart.test_later");
    }

    @Test
    void nodeTellsTestsApartByTheirSuites() {
        assertThat(tests(real("node")))
                .hasSize(8)
                .contains("1 0 0 cart.adds", "0 1 0 stock.adds", "0 1 0 cart.odd 2", "1 0 0 top", "0 0 1 todo");
    }

    @Test
    void nodesTestsOfOneNameAreNoRetries() throws IOException {
        String test = "<testcase name=\"works\" classname=\"test\">%s</testcase>";

        assertThat(tests(written("<testsuites>" + test.formatted("<failure/>") + test.formatted("") + "</testsuites>")))
                .containsExactly("0 1 0 works", "1 0 0 works (2)");
    }

    @Test
    void gotestsumWithReruns() {
        assertThat(tests(real("gotestsum")))
                .hasSize(7)
                .contains("1 0 0 shop/cart.TestFlaky", "0 1 0 shop/cart.TestOdd/2", "0 0 1 shop/cart.TestLater");
    }

    @Test
    void goJunitReportHasTheCauseAsText() {
        TestResults results =
                JUnitReport.read(real("go-junit-report"), true, text -> text).orElseThrow();

        assertThat(results.names()).hasSize(7);
        assertThat(results.messageOf("shop/cart.TestOdd/2")).isEqualTo("cart_test.go:4: 2 is even");
    }

    @Test
    void aByteOrderMarkColoursAndSecrets() throws IOException {
        Path file = written(
                "\uFEFF<?xml version=\"1.0\"?>\r\n<testsuite><testcase classname=\"a\" name=\"b[X@1a2b3c4d]\"><error>\u001b[31mbad hunter2\u001b[0m</error></testcase></testsuite>");

        assertThat(JUnitReport.read(file, false, text -> text.replace("hunter2", "***"))
                        .orElseThrow()
                        .messageOf("a.b[X]"))
                .isEqualTo("bad ***");
    }

    @Test
    void noEntityIsResolved() throws IOException {
        Path secret = Files.writeString(folder.resolve("secret"), "marker");
        Path file = written("<!DOCTYPE t [<!ENTITY e SYSTEM \"" + secret.toUri()
                + "\">]><testsuite><testcase name=\"a\"><failure>&e;</failure></testcase></testsuite>");

        assertThatThrownBy(() -> tests(file))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("entity")
                .hasMessageNotContaining("marker");
        assertThat(tests(written(
                        "<!DOCTYPE t SYSTEM \"" + secret.toUri() + "\"><testsuite><testcase name=\"a\"/></testsuite>")))
                .containsExactly("1 0 0 a");
    }

    @Test
    void aCutReportNamesItsLineAndOtherXmlIsNoReport() throws IOException {
        Path cut = written("<testsuite>\n<testcase name=");
        assertThatThrownBy(() -> JUnitReport.read(cut, false, text -> text))
                .isInstanceOf(UserError.class)
                .hasMessageStartingWith("in line 2, ");
        assertThat(JUnitReport.read(written("<project><testcase/>"), true, text -> text))
                .isEmpty();
        assertThat(JUnitReport.read(written("text"), false, text -> text)).isEmpty();
    }

    @Test
    void longOutputIsStreamedAndALongValueOrDeepNestingIsRefused() throws IOException {
        String huge = "x".repeat(JUnitReport.MAX_VALUE_CHARACTERS + 100_000);

        assertThat(tests(written("<testsuite><testcase name=\"a\"><system-out><![CDATA[" + huge + "]]>"
                        + "&lt;".repeat(200_000) + "</system-out></testcase></testsuite>")))
                .containsExactly("1 0 0 a");
        assertThatThrownBy(() -> tests(written("<testsuite><testcase name=\"" + huge + "\"/></testsuite>")))
                .hasMessageContaining("one value is longer than");
        assertThatThrownBy(() -> tests(written("<testsuite>".repeat(5000))))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("depth");
    }
}
