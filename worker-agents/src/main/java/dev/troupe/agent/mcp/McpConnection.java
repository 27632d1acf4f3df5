package dev.troupe.agent.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.support.io.Json;
import dev.troupe.support.io.Threads;
import dev.troupe.support.log.Unawaited;
import dev.troupe.support.text.Durations;
import dev.troupe.support.text.Text;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientSession;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The session with one process of a server. Results are read as plain JSON, so that one tool or one kind of content
 * which the SDK does not know spoils nothing else.
 */
final class McpConnection {
    private static final int MAX_PAGES = 20;
    private static final int MAX_ERROR_CHARACTERS = 2_000;
    /** The SDK's time limit is never reached, because each request has a shorter one of its own. */
    private static final Duration SESSION_TIMEOUT = Duration.ofDays(365);

    private static final TypeRef<JsonNode> JSON = new TypeRef<>() {};

    private final ServerProcess process;
    private final McpClientSession session;
    /** This never completes normally. When it fails, every request fails with it. */
    private final CompletableFuture<JsonNode> lost = new CompletableFuture<>();

    private @Nullable CompletableFuture<Void> ending;

    McpConnection(ServerProcess process) {
        this.process = process;
        McpClientSession.RequestHandler<Object> ping = parameters -> Mono.just(Map.of());
        this.session = new McpClientSession(
                SESSION_TIMEOUT, new Transport(), Map.of(McpSchema.METHOD_PING, ping), Map.of(), connect -> connect);
        // The end of the output is not enough to see an exit, since a child of the server may keep it open.
        Unawaited.logFailure(
                "Noting the end of an MCP server", process.exited().thenRun(() -> lose(process.obituary())));
    }

    /** One time limit that several requests share. */
    record Deadline(long millis, long nanoTime) {
        static Deadline in(long millis) {
            return new Deadline(millis, System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis));
        }

        long nanosLeft() {
            return nanoTime - System.nanoTime();
        }
    }

    void initialize(Deadline deadline) throws ServerFailure, InterruptedException {
        ObjectNode hello = Json.object().put("protocolVersion", ProtocolVersions.MCP_2025_11_25);
        hello.putObject("capabilities");
        hello.putObject("clientInfo").put("name", "troupe").put("version", "1");
        request(McpSchema.METHOD_INITIALIZE, hello, deadline);
        session.sendNotification(McpSchema.METHOD_NOTIFICATION_INITIALIZED, null)
                .block();
    }

    List<JsonNode> tools(Deadline deadline) throws ServerFailure, InterruptedException {
        List<JsonNode> tools = new ArrayList<>();
        ObjectNode parameters = Json.object();
        for (int page = 0; page < MAX_PAGES; page++) {
            JsonNode result = request(McpSchema.METHOD_TOOLS_LIST, parameters, deadline);
            result.path("tools").forEach(tools::add);
            String cursor = result.path("nextCursor").asText("");
            if (cursor.isEmpty()) {
                break;
            }
            parameters = Json.object().put("cursor", cursor);
        }
        return tools;
    }

    JsonNode call(String tool, JsonNode arguments, Deadline deadline) throws ServerFailure, InterruptedException {
        return request(
                McpSchema.METHOD_TOOLS_CALL, Json.object().put("name", tool).set("arguments", arguments), deadline);
    }

    private JsonNode request(String method, JsonNode parameters, Deadline deadline)
            throws ServerFailure, InterruptedException {
        CompletableFuture<JsonNode> answer = session.sendRequest(method, parameters, JSON)
                .defaultIfEmpty(Json.object())
                .toFuture();
        try {
            return (JsonNode) CompletableFuture.anyOf(answer, lost).get(deadline.nanosLeft(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw failure(ServerFailure.Kind.LATE, "did not answer within " + Durations.rounded(deadline.millis()));
        } catch (ExecutionException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw cause instanceof ServerFailure gone
                    ? gone
                    : new ServerFailure(
                            ServerFailure.Kind.REFUSED,
                            "answered with an error: "
                                    + Text.clip(String.valueOf(cause.getMessage()), MAX_ERROR_CHARACTERS));
        } finally {
            answer.cancel(false);
        }
    }

    private ServerFailure failure(ServerFailure.Kind kind, String what) {
        String words = process.lastWords();
        return new ServerFailure(kind, what + (words.isEmpty() ? "" : " (its standard error ends: " + words + ")"));
    }

    boolean isUsable() {
        return !lost.isDone() && process.isAlive();
    }

    private void lose(String how) {
        Unawaited.logFailure("Ending an MCP server", close(how));
    }

    /** Fails the requests in flight. Completes when the process is dead. */
    synchronized CompletableFuture<Void> close(String how) {
        if (ending == null) {
            ending = process.end();
            lost.completeExceptionally(failure(ServerFailure.Kind.GONE, how));
        }
        return ending;
    }

    private final class Transport implements McpClientTransport {
        @Override
        public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
            return Mono.fromRunnable(() -> Threads.start("troupe-mcp-reader", () -> read(handler)));
        }

        /**
         * A line that is not a message is skipped, since servers print banners and logs. A line that is too long
         * may be a lost answer.
         */
        private void read(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
            try {
                process.wire()
                        .read(
                                message -> handler.apply(Mono.just(message))
                                        .onErrorComplete()
                                        .subscribe(),
                                fault -> {
                                    if (fault == JsonRpcStream.Fault.TOO_LONG) {
                                        lose("sent a message of more than " + (JsonRpcStream.MAX_LINE_BYTES >> 20)
                                                + " MB");
                                    }
                                });
            } catch (IOException closed) {
                // A failed read is treated as the end of the server's output.
            }
            lose(process.obituary());
        }

        @Override
        public Mono<Void> sendMessage(JSONRPCMessage message) {
            return Mono.fromRunnable(() -> process.send(message));
        }

        @Override
        public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
            return JsonRpcStream.MAPPER.convertValue(data, type);
        }

        @Override
        public Mono<Void> closeGracefully() {
            return Mono.empty();
        }
    }
}
