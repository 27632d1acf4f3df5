package dev.troupe.app.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.mcp.JsonRpcStream;
import dev.troupe.app.service.RunService;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.state.journal.JournalFailure;
import dev.troupe.state.sql.SqlService;
import dev.troupe.support.io.Json;
import dev.troupe.support.io.Resources;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.GitFailure;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Offers the tools of {@code tools.json} to one client, until its input ends. */
public final class TroupeMcpServer {
    private static final Logger LOG = LoggerFactory.getLogger(TroupeMcpServer.class);

    private TroupeMcpServer() {}

    public static void serve(RunService service, String version, InputStream in, OutputStream out)
            throws IOException, InterruptedException {
        JsonNode definitions = Json.parse(Resources.text(TroupeMcpServer.class, "tools.json"));
        ToolHandlers tools = new ToolHandlers(service);
        StdioSession stdio = new StdioSession(new JsonRpcStream(in, out));
        McpServer.SyncSpecification<?> server = McpServer.sync(stdio)
                .jsonMapper(JsonRpcStream.MAPPER)
                .serverInfo("troupe", version)
                .instructions(definitions.path("instructions").asText() + " The repository is "
                        + service.repository().checkout())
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
                        name,
                        JsonRpcStream.MAPPER,
                        definition.path("inputSchema").toString())
                .description(definition.path("description").asText()
                        + (name.equals("sql") ? "\n" + SqlService.schema() : ""))
                .annotations(JsonRpcStream.MAPPER.convertValue(
                        definition.path("annotations"), McpSchema.ToolAnnotations.class))
                .build();
    }

    private static McpSchema.CallToolResult call(
            ToolHandlers tools, JsonNode definition, McpSchema.CallToolRequest request) {
        try {
            JsonNode arguments = JsonRpcStream.MAPPER.convertValue(
                    Objects.requireNonNullElse(request.arguments(), Map.of()), JsonNode.class);
            DocumentNode checked = DocumentNode.of(request.name(), arguments);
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
        } catch (RuntimeException bug) {
            // The SDK answers the client with the message alone.
            LOG.error("The tool {} failed.", request.name(), bug);
            throw bug;
        }
    }

    private static McpSchema.CallToolResult result(String text, boolean error) {
        return McpSchema.CallToolResult.builder()
                .addTextContent(text)
                .isError(error)
                .build();
    }
}
