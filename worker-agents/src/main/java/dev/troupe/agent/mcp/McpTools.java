package dev.troupe.agent.mcp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.loop.AgentRules;
import dev.troupe.agent.runtime.BlockingExecutors;
import dev.troupe.agent.runtime.ExternalTools;
import dev.troupe.config.settings.Directories;
import dev.troupe.config.settings.McpServerConfig;
import dev.troupe.config.settings.Secrets;
import dev.troupe.support.log.Unawaited;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/** The tools of the user's MCP servers. */
public final class McpTools implements ExternalTools {
    private final Map<String, ConfiguredServer> servers;
    private final Map<String, McpToolDefinition> offers;

    private McpTools(Map<String, ConfiguredServer> servers, Map<String, McpToolDefinition> offers) {
        this.servers = servers;
        this.offers = offers;
    }

    /**
     * What servers are started with.
     *
     * @param environment the user's environment, secrets included
     * @param contextTokens the most that an agent's request may hold
     */
    public record Surroundings(Map<String, String> environment, Secrets secrets, Path checkout, long contextTokens) {}

    /**
     * Starts the servers together, and waits until each has listed its tools or failed.
     *
     * @param stopping cuts the wait short
     * @param warning is told of each server and tool that is left out
     */
    public static ExternalTools start(
            List<McpServerConfig> configs,
            Surroundings around,
            CompletableFuture<?> stopping,
            Consumer<String> warning) {
        Path configFile = new Directories(around.environment()).configFile();
        Map<String, String> inherited = new TreeMap<>(around.secrets().scrubbed());
        inherited.put("TROUPE_REPOSITORY", around.checkout().toString());
        Map<String, ConfiguredServer> servers = new LinkedHashMap<>();
        Map<ConfiguredServer, CompletableFuture<List<JsonNode>>> starts = new LinkedHashMap<>();
        try (BlockingExecutors workers = new BlockingExecutors()) {
            for (McpServerConfig config : configs) {
                // Servers do not start in the checkout, where npx or python -m would run committed code outside the
                // sandbox.
                ConfiguredServer server = new ConfiguredServer(
                        config, requireNonNull(configFile.getParent()), inherited, around.environment());
                servers.put(config.name(), server);
                starts.put(server, workers.slowly(server::start));
            }
            CompletableFuture.anyOf(
                            stopping, CompletableFuture.allOf(starts.values().toArray(CompletableFuture<?>[]::new)))
                    .exceptionally(reportedBelow -> starts)
                    .join();
        }
        if (stopping.isDone()) {
            return new McpTools(servers, Map.of());
        }
        Map<String, List<JsonNode>> listed = new LinkedHashMap<>();
        starts.forEach((server, start) -> {
            try {
                listed.put(server.name(), start.join());
            } catch (CompletionException e) {
                Unawaited.logFailure("Ending an MCP server that did not start", server.close());
                String what = server.redact(
                        String.valueOf(requireNonNull(e.getCause()).getMessage()));
                warning.accept("the MCP server '" + server.name() + "' "
                        + around.secrets().redact(what) + ". Agents go without its tools. Check its entry in "
                        + configFile);
            }
        });
        return new McpTools(servers, McpToolSelection.choose(listed, around.contextTokens(), warning));
    }

    @Override
    public List<AgentRules.ExternalTool> offered() {
        return offers.values().stream().map(McpToolDefinition::offered).toList();
    }

    @Override
    public Outcome call(String name, JsonNode arguments, long timeoutMillis) throws InterruptedException {
        McpToolDefinition offer = offers.get(name);
        if (offer == null) {
            return NONE.call(name, arguments, timeoutMillis);
        }
        ConfiguredServer server = requireNonNull(servers.get(offer.server()));
        try {
            JsonNode result = server.call(offer.tool(), offer.translate(arguments), timeoutMillis);
            return new Outcome(
                    server.redact(McpResultText.text(result)),
                    result.path("isError").booleanValue());
        } catch (ServerFailure e) {
            String advice = e.kind() == ServerFailure.Kind.REFUSED
                    ? ""
                    : ". " + (offer.offered().readOnly() ? "" : "The call may or may not have taken effect. ")
                            + "The next call starts the server again.";
            return new Outcome(server.redact("The server '" + server.name() + "' " + e.getMessage()) + advice, true);
        }
    }

    @Override
    public void close() {
        servers.values().stream().map(ConfiguredServer::close).toList().forEach(CompletableFuture::join);
    }
}
