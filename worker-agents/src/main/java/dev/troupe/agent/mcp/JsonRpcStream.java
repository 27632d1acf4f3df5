package dev.troupe.agent.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Consumer;

/**
 * Sends and receives MCP's messages over a pair of streams, one to a line. Unlike the SDK's own stdio transports, it
 * goes on after a line that is not a message, and it leaves threads and processes to its owner.
 */
public final class JsonRpcStream {
    /** The protocol's names are camelCase, so Troupe's own mapper does not fit. */
    public static final McpJsonMapper MAPPER = new JacksonMcpJsonMapper(new ObjectMapper());

    static final int MAX_LINE_BYTES = 16 << 20;

    public enum Fault {
        NOT_A_MESSAGE,
        TOO_LONG
    }

    private final InputStream in;
    private final OutputStream out;

    public JsonRpcStream(InputStream in, OutputStream out) {
        this.in = new BufferedInputStream(in);
        this.out = out;
    }

    /** Reads to the end of the stream. */
    public void read(Consumer<JSONRPCMessage> messages, Consumer<Fault> faults) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        boolean skipping = false;
        int next;
        do {
            next = in.read();
            if (next == '\n' || next < 0) {
                String text = line.toString(UTF_8);
                if (!skipping && !text.isBlank()) {
                    deliver(text, messages, faults);
                }
                line = new ByteArrayOutputStream();
                skipping = false;
            } else if (line.size() < MAX_LINE_BYTES) {
                line.write(next);
            } else if (!skipping) {
                skipping = true;
                faults.accept(Fault.TOO_LONG);
            }
        } while (next >= 0);
    }

    private static void deliver(String line, Consumer<JSONRPCMessage> messages, Consumer<Fault> faults) {
        JSONRPCMessage message;
        try {
            message = McpSchema.deserializeJsonRpcMessage(MAPPER, line);
        } catch (IOException | RuntimeException e) {
            faults.accept(Fault.NOT_A_MESSAGE);
            return;
        }
        messages.accept(message);
    }

    public synchronized void write(Object message) throws IOException {
        out.write(MAPPER.writeValueAsBytes(message));
        out.write('\n');
        out.flush();
    }
}
