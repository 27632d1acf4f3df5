package dev.troupe.app.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Gives the tests of a class one browser, and fails each test that leaves an error on its console. */
abstract class BrowserTest extends ServedTest {
    static Browser browser;

    @BeforeAll
    static void startBrowser(@TempDir Path profile) throws IOException {
        browser = new Browser(profile);
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.close();
            browser = null;
        }
    }

    @AfterEach
    void leave() {
        List<String> errors = browser.errors();
        browser.open("about:blank");
        browser.resize(Browser.DESKTOP);
        assertThat(errors).as("the console").isEmpty();
    }
}
