package dev.troupe.agent.model.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.agent.model.BadReply;
import dev.troupe.agent.model.ModelOutcome.Fault;
import java.io.ByteArrayOutputStream;

/** Splits bytes, in pieces of any size, into server-sent events. */
final class SseParser {
    static final int MAX_EVENT_BYTES = 16 << 20;

    interface Sink {
        /** @param name "" if the event has none */
        void event(String name, String data);
    }

    private final Sink sink;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream(256);
    private final StringBuilder data = new StringBuilder();
    private String name = "";
    private int eventBytes;
    private boolean afterReturn;

    SseParser(Sink sink) {
        this.sink = sink;
    }

    void feed(byte[] bytes) {
        int start = 0;
        for (int i = 0; i < bytes.length; i++) {
            byte next = bytes[i];
            if (next == '\n' || next == '\r') {
                if (next == '\r' || !afterReturn) {
                    hold(bytes, start, i);
                    endLine();
                }
                start = i + 1;
            }
            afterReturn = next == '\r';
        }
        hold(bytes, start, bytes.length);
    }

    /** Delivers a last event that lacks its blank line. If it was cut, its data is not JSON, and the sink can tell. */
    void end() {
        endLine();
        dispatch();
    }

    private void hold(byte[] bytes, int from, int to) {
        eventBytes += to - from;
        if (eventBytes > MAX_EVENT_BYTES) {
            throw new BadReply(Fault.REJECTED, "sent an event over the limit of " + (MAX_EVENT_BYTES >> 20) + " MB.");
        }
        line.write(bytes, from, to - from);
    }

    private void endLine() {
        String text = line.toString(UTF_8);
        line.reset();
        if (text.startsWith("\uFEFF")) {
            text = text.substring(1);
        }
        if (text.isEmpty()) {
            dispatch();
        } else if (text.startsWith("data:")) {
            addData(text, "data:".length());
        } else if (text.startsWith("event:")) {
            name = text.substring("event:".length()).strip();
        } else if (text.startsWith("{")) {
            // A gateway that fails in mid-stream may write its error bare.
            addData(text, 0);
        }
    }

    private void addData(String text, int from) {
        if (!data.isEmpty()) {
            data.append('\n');
        }
        data.append(text, text.startsWith(" ", from) ? from + 1 : from, text.length());
    }

    private void dispatch() {
        String eventName = name;
        String eventData = data.toString();
        name = "";
        data.setLength(0);
        eventBytes = 0;
        if (!eventData.isBlank()) {
            sink.event(eventName, eventData);
        }
    }
}
