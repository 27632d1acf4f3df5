package dev.troupe.app.web;

import dev.troupe.support.text.Text;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The page's files. They hold nothing of the repository, so they need no token. */
final class PageAssets {
    static final String FOLDER = "/page/";

    private static final Pattern NAME = Pattern.compile("[a-z-]+\\.([a-z]+)");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    /** The page's files that come from a library's jar. Each version is the one in the module's pom.xml. */
    private static final Map<String, String> LIBRARIES = Map.of(
            "markdown-it.js", "/META-INF/resources/webjars/markdown-it/14.1.0/dist/markdown-it.min.js",
            "preact.js", "/META-INF/resources/webjars/preact/10.26.4/dist/preact.umd.js",
            "preact-hooks.js", "/META-INF/resources/webjars/preact/10.26.4/hooks/dist/hooks.umd.js");

    private PageAssets() {}

    static boolean covers(String path) {
        return path.equals("/") || path.startsWith(FOLDER);
    }

    static void send(Context context, String name) throws IOException {
        Matcher parts = NAME.matcher(name);
        String type = parts.matches() ? TYPES.get(parts.group(1)) : null;
        String resource = LIBRARIES.getOrDefault(name, "page/" + name);
        try (InputStream file = type == null ? null : PageAssets.class.getResourceAsStream(resource)) {
            if (file == null) {
                throw ApiError.notFound("the page has no file '" + Text.line(name, 60) + "'. Reload it.");
            }
            context.contentType(type + "; charset=utf-8").result(file.readAllBytes());
        }
    }
}
