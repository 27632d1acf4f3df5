package dev.troupe.agent.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.support.io.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** An MCP server with bad manners. It prints a banner, lists its tools on two pages, and misbehaves on request. */
public final class FakeMcpServer {
    private static final String FIRST_PAGE = """
            {"nextCursor": "2", "tools": [
              {"name": "pid", "annotations": {"readOnlyHint": true}}, {"name": "environment"}, {"name": "die"},
              {"name": "stall"}, {"name": "flood"}, {"name": "refuse"}]}""";
    private static final String SECOND_PAGE = """
            {"tools": [{"name": "wiki.echo", "inputSchema": {"anyOf": [{"properties": {"$term": {"type": "string"}}}]}}]}""";

    private FakeMcpServer() {}

    public static List<String> commandLine() {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                FakeMcpServer.class.getName());
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        System.out.println("Welcome to the wiki!");
        System.err.println("More than a pipe holds. ".repeat(10_000));
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            JsonNode request = Json.parse(line);
            if (request.has("id")) {
                ObjectNode response = Json.object().put("jsonrpc", "2.0").set("id", request.get("id"));
                if (request.at("/params/name").asText().equals("refuse")) {
                    response.putObject("error").put("code", -32602).put("message", "No such page.");
                } else {
                    response.set("result", answer(request.path("method").asText(), request.path("params")));
                }
                System.out.writeBytes((response + "\n").getBytes(UTF_8));
                System.out.flush();
            }
        }
    }

    private static JsonNode answer(String method, JsonNode parameters) throws IOException, InterruptedException {
        return switch (method) {
            case "initialize" -> Json.parse("""
                    {"protocolVersion": "2024-11-05", "capabilities": {"tools": {}}, "serverInfo": {"name": "fake"}}""");
            case "tools/list" -> Json.parse(parameters.has("cursor") ? SECOND_PAGE : FIRST_PAGE);
            default -> {
                ObjectNode result = Json.object();
                String text = call(parameters.path("name").asText(), parameters.path("arguments"));
                result.putArray("content").addObject().put("type", "text").put("text", text);
                yield result;
            }
        };
    }

    private static String call(String tool, JsonNode arguments) throws IOException, InterruptedException {
        switch (tool) {
            case "die" -> {
                System.err.println("\033[31mOut of cheese.\033[0m\007");
                System.exit(7);
            }
            case "stall" -> {
                // It reads no more, takes no notice of TERM, and has a child.
                Runtime.getRuntime().addShutdownHook(new Thread(LockSupport::park));
                new ProcessBuilder("sleep", "600").start();
                new CountDownLatch(1).await();
            }
            default -> {}
        }
        return switch (tool) {
            case "pid" -> "pid " + ProcessHandle.current().pid();
            case "environment" -> System.getenv() + " in " + Path.of("").toAbsolutePath();
            case "flood" -> "x".repeat(JsonRpcStream.MAX_LINE_BYTES);
            default -> arguments.toString();
        };
    }
}
