package dev.troupe.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.app.Project;
import dev.troupe.support.io.Json;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Headless Chromium, driven through the WebDriver protocol. Both programs come from the PATH. */
final class Browser implements AutoCloseable {
    static final int PHONE = 390;
    static final int DESKTOP = 1280;

    static final String TAB = "\uE004";
    static final String ENTER = "\uE007";
    static final String CONTROL = "\uE009";
    static final String ESCAPE = "\uE00C";

    private static final Pattern LISTENING = Pattern.compile("successfully on port (\\d+)");

    private final Process driver;
    private String address;

    /** Skips the tests if a program is missing, except in CI. */
    Browser(Path profile) throws IOException {
        Optional<Path> chromium = find("chromium", "chromium-browser", "google-chrome");
        Optional<Path> chromedriver = find("chromedriver");
        boolean present = chromium.isPresent() && chromedriver.isPresent();
        assumeTrue(present || "true".equals(System.getenv("CI")), "chromium and chromedriver are not on the PATH");
        assertThat(present).as("chromium and chromedriver on the PATH").isTrue();
        driver = new ProcessBuilder(chromedriver.orElseThrow().toString(), "--port=0")
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            Matcher port = driver.inputReader(UTF_8)
                    .lines()
                    .map(LISTENING::matcher)
                    .filter(Matcher::find)
                    .findFirst()
                    .orElseThrow();
            address = "http://127.0.0.1:" + port.group(1) + "/session";
            address += "/"
                    + post("", capabilities(chromium.orElseThrow(), profile))
                            .path("sessionId")
                            .asText();
        } catch (RuntimeException | AssertionError e) {
            driver.destroy();
            throw e;
        }
    }

    private static Optional<Path> find(String... names) {
        return Stream.of(names)
                .flatMap(name -> Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .map(folder -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst();
    }

    private static Object capabilities(Path chromium, Path profile) {
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--hide-scrollbars",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1280,900",
                "--user-data-dir=" + profile));
        if (System.getProperty("user.name").equals("root")) {
            flags.add("--no-sandbox");
        }
        return Map.of(
                "capabilities",
                Map.of(
                        "alwaysMatch",
                        Map.of(
                                "goog:chromeOptions", Map.of("binary", chromium.toString(), "args", flags),
                                "goog:loggingPrefs", Map.of("browser", "SEVERE"))));
    }

    void open(String url) {
        post("/url", Map.of("url", url));
    }

    JsonNode script(String source, Object... arguments) {
        return post("/execute/sync", Map.of("script", source, "args", List.of(arguments)));
    }

    String text(String selector) {
        return script(
                        "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent).join('\\n')",
                        selector)
                .asText();
    }

    int count(String selector) {
        return script("return document.querySelectorAll(arguments[0]).length", selector)
                .asInt();
    }

    void await(String selector, String text) throws InterruptedException {
        try {
            Project.await(selector + " to hold " + text, () -> text(selector).contains(text));
        } catch (AssertionError e) {
            throw new AssertionError(e.getMessage() + "\nThe page says: " + text("body") + "\n" + errors(), e);
        }
    }

    /** Clicks, as a mouse does, the first match that holds this text. */
    void click(String selector, String text) throws InterruptedException {
        post("/element/" + element(selector, text).elements().next().asText() + "/click", Map.of());
    }

    /** Clicks twice on one spot, with a pause between, so the second click meets whatever is there by then. */
    void doubleClick(String selector, String text, int pauseMillis) throws InterruptedException {
        Object down = Map.of("type", "pointerDown", "button", 0);
        Object up = Map.of("type", "pointerUp", "button", 0);
        Object move = Map.of("type", "pointerMove", "origin", element(selector, text), "x", 0, "y", 0);
        List<Object> steps = List.of(move, down, up, Map.of("type", "pause", "duration", pauseMillis), down, up);
        post("/actions", Map.of("actions", List.of(Map.of("type", "pointer", "id", "mouse", "actions", steps))));
    }

    private JsonNode element(String selector, String text) throws InterruptedException {
        awaitAny(selector);
        await(selector, text);
        return script("""
                const found = [...document.querySelectorAll(arguments[0])].find(e => e.textContent.includes(arguments[1]));
                found.scrollIntoView({block: "center"});
                return found;""", selector, text);
    }

    /** Waits until something matches. A selector that ends in :focus waits for the focus. */
    void awaitAny(String selector) throws InterruptedException {
        try {
            Project.await(selector, () -> count(selector) > 0);
        } catch (AssertionError e) {
            throw new AssertionError(e.getMessage() + "\nThe page says: " + text("body") + "\n" + errors(), e);
        }
    }

    /** Opens the run's tab that has this name in the address, and waits for its view. */
    void tab(String name) throws InterruptedException {
        click(".tabs a[href$='/" + name + "']", "");
        awaitAny("#view > [data-key$='/" + name + "']");
    }

    void back() {
        post("/back", Map.of());
    }

    void reload() {
        post("/refresh", Map.of());
    }

    /** Returns the part of the address from its #. */
    String hash() {
        return script("return location.hash").asText();
    }

    /** Returns the focused element's tag, and its label or else its text, as in "button Approve". */
    String focused() {
        return script("const e = document.activeElement; return `${e.localName} ${e.ariaLabel ?? e.textContent}`")
                .asText();
    }

    /** Returns the number of pixels by which the page is wider than the window. */
    int overflow() {
        return script("return document.documentElement.scrollWidth - document.documentElement.clientWidth")
                .asInt();
    }

    /** Writes what the window shows as a PNG. */
    void screenshot(Path file) throws IOException {
        String png = devTools("Page.captureScreenshot", Map.of()).path("data").asText();
        Files.write(file, Base64.getDecoder().decode(png));
    }

    /** Sets the system's theme, which is "light" or "dark". */
    void theme(String name) {
        devTools(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", name))));
    }

    /** Types into whatever has the focus. */
    void type(String keys) {
        JsonNode element = script("return document.activeElement");
        post("/element/" + element.elements().next().asText() + "/value", Map.of("text", keys));
    }

    /** The width is emulated, because Chromium makes no window as narrow as a phone. */
    void resize(int width) {
        devTools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
    }

    private JsonNode devTools(String command, Map<String, ?> parameters) {
        return post("/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
    }

    /** The errors on the console since the last call, less the refusals of the API and a server that has stopped. */
    List<String> errors() {
        return post("/se/log", Map.of("type", "browser"))
                .valueStream()
                .filter(line -> !(line.path("source").asText().equals("network")
                        && line.path("message").asText().contains("/api/")))
                .map(line -> line.path("message").asText())
                .toList();
    }

    private JsonNode post(String path, Object body) {
        HttpResponse<String> response = Served.send(HttpRequest.newBuilder(URI.create(address + path))
                .POST(HttpRequest.BodyPublishers.ofString(
                        Json.MAPPER.valueToTree(body).toString())));
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return Json.parse(response.body()).path("value");
    }

    @Override
    public void close() {
        try {
            Served.send(HttpRequest.newBuilder(URI.create(address)).DELETE());
        } finally {
            driver.destroy();
        }
    }
}
