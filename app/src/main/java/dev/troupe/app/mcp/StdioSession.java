package dev.troupe.app.mcp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.mcp.JsonRpcStream;
import dev.troupe.support.io.Json;
import dev.troupe.support.log.Unawaited;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import io.modelcontextprotocol.spec.McpServerTransportProvider;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The one session with the client. Requests run side by side, and those in flight are answered when the input ends. */
final class StdioSession implements McpServerTransportProvider {
    private static final int SECONDS_TO_FINISH = 15;
    private static final int UNSUPPORTED_PROTOCOL_VERSION = -32022;

    private final JsonRpcStream wire;
    /** One party for the input, and one for each message that is being handled. */
    private final Phaser inFlight = new Phaser(1);

    private @Nullable McpServerSession session;
    /** Whether the client has begun the handshake. Only the reading thread uses it. */
    private boolean greeted;

    StdioSession(JsonRpcStream wire) {
        this.wire = wire;
    }

    @Override
    public void setSessionFactory(McpServerSession.Factory factory) {
        session = factory.create(new Transport());
    }

    void readToEnd() throws IOException {
        wire.read(this::handle, this::refuse);
    }

    void finish() throws InterruptedException {
        try {
            inFlight.awaitAdvanceInterruptibly(inFlight.arrive(), SECONDS_TO_FINISH, TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            // The client has gone, and runs do not need this process.
        }
    }

    private void handle(JSONRPCMessage message) {
        if (!greeted && message instanceof McpSchema.JSONRPCRequest request) {
            greeted = request.method().equals(McpSchema.METHOD_INITIALIZE);
            if (!greeted) {
                answerBeforeHandshake(request);
                return;
            }
        }
        inFlight.register();
        requireNonNull(session)
                .handle(message)
                .doOnError(failure -> Unawaited.log("Answering an MCP message", failure))
                .onErrorComplete()
                .doFinally(signal -> inFlight.arriveAndDeregister())
                .subscribe();
    }

    /**
     * The SDK would hold this request until a handshake, which a client of version 2026-07-28 never starts. The error
     * lists the versions that are served, so a client that knows one of them falls back to it.
     */
    private void answerBeforeHandshake(McpSchema.JSONRPCRequest request) {
        ObjectNode response = Json.object().put("jsonrpc", McpSchema.JSONRPC_VERSION);
        response.set("id", Json.MAPPER.valueToTree(request.id()));
        if (request.method().equals(McpSchema.METHOD_PING)) {
            response.putObject("result");
        } else {
            JsonNode parameters = Json.MAPPER.valueToTree(request.params());
            response.putObject("error")
                    .put("code", UNSUPPORTED_PROTOCOL_VERSION)
                    .put(
                            "message",
                            "Troupe needs the initialize handshake first. Use one of these MCP versions: "
                                    + String.join(", ", protocolVersions()) + ".")
                    .putObject("data")
                    .put(
                            "requested",
                            parameters
                                    .path("_meta")
                                    .path("io.modelcontextprotocol/protocolVersion")
                                    .asText())
                    .set("supported", Json.MAPPER.valueToTree(protocolVersions()));
        }
        write(response);
    }

    private void refuse(JsonRpcStream.Fault fault) {
        ObjectNode response =
                Json.object().put("jsonrpc", McpSchema.JSONRPC_VERSION).putNull("id");
        response.putObject("error")
                .put("code", McpSchema.ErrorCodes.PARSE_ERROR)
                .put(
                        "message",
                        switch (fault) {
                            case NOT_A_MESSAGE -> "This line is no JSON-RPC message. Send one JSON object a line.";
                            case TOO_LONG -> "This message is too long. Put its content in a file, and name that.";
                        });
        write(response);
    }

    private void write(Object message) {
        try {
            wire.write(message);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Mono<Void> notifyClients(String method, Object parameters) {
        return requireNonNull(session).sendNotification(method, parameters);
    }

    @Override
    public Mono<Void> closeGracefully() {
        return Mono.empty();
    }

    private final class Transport implements McpServerTransport {
        @Override
        public Mono<Void> sendMessage(JSONRPCMessage message) {
            return Mono.fromRunnable(() -> write(message));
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
