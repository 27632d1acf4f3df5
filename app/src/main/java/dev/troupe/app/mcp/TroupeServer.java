package dev.troupe.app.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.git.GitFailure;
import dev.troupe.agent.git.Repository;
import dev.troupe.agent.mcp.Wire;
import dev.troupe.app.spawn.Spawner;
import dev.troupe.config.Json;
import dev.troupe.config.Node;
import dev.troupe.config.Resources;
import dev.troupe.config.UserError;
import dev.troupe.state.JournalFailure;
import dev.troupe.state.sql.Sql;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;

/** Offers the tools of {@code tools.json} to one client, until its input ends. */
public final class TroupeServer {
    private TroupeServer() {}

    public static void serve(Repository repository, Spawner spawner, String version, InputStream in, OutputStream out)
            throws IOException, InterruptedException {
        JsonNode definitions = Json.parse(Resources.text(TroupeServer.class, "tools.json"));
        Tools tools = new Tools(repository, spawner);
        Stdio stdio = new Stdio(new Wire(in, out));
        McpServer.SyncSpecification<?> server = McpServer.sync(stdio)
                .jsonMapper(Wire.MAPPER)
                .serverInfo("troupe", version)
                .instructions(definitions.path("instructions").asText() + " The repository is " + repository.checkout())
                .capabilities(
                        McpSchema.ServerCapabilities.builder().tools(false).build())
                // The tools check their own arguments, and say how to mend them.
                .validateToolInputs(false);
        for (JsonNode definition : definitions.path("tools")) {
            server.toolCall(describe(definition), (exchange, request) -> call(tools, definition, request));
        }
        server.build();
        stdio.readToEnd();
        tools.stopWaiting();
        stdio.finish();
    }

    private static McpSchema.Tool describe(JsonNode definition) {
        String name = definition.path("name").asText();
        return McpSchema.Tool.builder(
                        name, Wire.MAPPER, definition.path("inputSchema").toString())
                .description(definition.path("description").asText() + (name.equals("sql") ? "\n" + Sql.schema() : ""))
                .annotations(Wire.MAPPER.convertValue(definition.path("annotations"), McpSchema.ToolAnnotations.class))
                .build();
    }

    private static McpSchema.CallToolResult call(Tools tools, JsonNode definition, McpSchema.CallToolRequest request) {
        try {
            JsonNode arguments =
                    Wire.MAPPER.convertValue(Objects.requireNonNullElse(request.arguments(), Map.of()), JsonNode.class);
            Node checked = Node.of(request.name(), arguments);
            checked.allowOnly(definition
                    .at("/inputSchema/properties")
                    .propertyStream()
                    .map(Map.Entry::getKey)
                    .toList());
            for (JsonNode required : definition.at("/inputSchema/required")) {
                if (!arguments.hasNonNull(required.asText())) {
                    throw checked.error("the argument " + required + " is missing. Give it.");
                }
            }
            return result(tools.call(request.name(), checked, arguments), false);
        } catch (UserError | JournalFailure | GitFailure e) {
            return result(String.valueOf(e.getMessage()), true);
        } catch (UncheckedIOException e) {
            return result(
                    "a file could not be used: " + e.getCause()
                            + ". Check its permissions and the free space on its disk.",
                    true);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return result("the call was interrupted. Runs go on; ask for their status.", true);
        }
    }

    private static McpSchema.CallToolResult result(String text, boolean error) {
        return McpSchema.CallToolResult.builder()
                .addTextContent(text)
                .isError(error)
                .build();
    }
}
