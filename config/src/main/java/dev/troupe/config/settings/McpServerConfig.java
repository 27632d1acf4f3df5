package dev.troupe.config.settings;

import dev.troupe.config.document.DocumentNode;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.VariableReferences;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A program whose tools agents get, from the user's config.
 *
 * @param commandLine the program and its arguments, with their {@link VariableReferences} not yet replaced
 * @param environment its own variables, likewise
 */
public record McpServerConfig(
        String name, List<String> commandLine, Map<String, String> environment, long startMillis, long callMillis) {
    public static final String KEY = "mcp-servers";
    private static final int MAX_SERVERS = 16;
    private static final long START_MILLIS = 20_000;
    private static final long CALL_MILLIS = 120_000;
    /** A server's name becomes the start of its tools' names, which every provider limits to 64 of these characters. */
    private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_-]{0,31}");

    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

    static List<McpServerConfig> readAll(DocumentNode servers) {
        if (servers.fields().size() > MAX_SERVERS) {
            throw servers.error("there are more than " + MAX_SERVERS + " MCP servers. Keep those that agents need.");
        }
        return servers.fields().entrySet().stream()
                .filter(server -> !server.getValue().get("disabled").flag())
                .map(server -> read(server.getKey(), server.getValue()))
                .toList();
    }

    private static McpServerConfig read(String name, DocumentNode server) {
        if (!NAME.matcher(name).matches()) {
            throw server.error("'" + Text.line(name, 60)
                    + "' cannot name an MCP server. Use a letter, then up to 31 letters, digits, - and _.");
        }
        boolean stdio =
                !server.get("type").isPresent() || server.get("type").text().equalsIgnoreCase("stdio");
        if (!stdio || server.get("url").isPresent()) {
            throw server.error(
                    "Troupe reaches an MCP server over stdio only. In place of its 'url' or 'type', give the 'command'"
                            + " of the server, or of a bridge to it.");
        }
        server.allowOnly(List.of("type", "command", "args", "env", "timeout", "disabled"));
        if (!server.get("command").isPresent()) {
            throw server.error("the MCP server '" + name + "' has no 'command'. Name the program that starts it.");
        }
        Map<String, String> environment = new LinkedHashMap<>();
        server.get("env").fields().forEach((variable, value) -> {
            if (!VARIABLE.matcher(variable).matches()) {
                throw value.error(
                        "'" + Text.line(variable, 60) + "' cannot name a variable. Use letters, digits and _.");
            }
            environment.put(variable, template(value));
        });
        DocumentNode timeout = server.get("timeout");
        return new McpServerConfig(
                name,
                Stream.concat(
                                Stream.of(server.get("command").text()),
                                server.get("args").items().stream().map(McpServerConfig::template))
                        .toList(),
                Collections.unmodifiableMap(environment),
                timeout.isPresent() ? timeout.millis() : START_MILLIS,
                timeout.isPresent() ? timeout.millis() : CALL_MILLIS);
    }

    private static String template(DocumentNode value) {
        if (value.textOrBlank().contains("${input:")) {
            throw value.error("${input:...} has an editor ask for a value, which Troupe cannot do. Put the value in a"
                    + " variable, and write ${NAME}.");
        }
        return value.textOrBlank();
    }
}
