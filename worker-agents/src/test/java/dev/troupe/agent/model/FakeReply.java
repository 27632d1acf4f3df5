package dev.troupe.agent.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.support.io.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the {@link FakeModelServer} does with one request. */
public final class FakeReply {
    enum Ending {
        WHOLE,
        CUT,
        DROPPED,
        HANG
    }

    record Call(String name, String arguments) {}

    String text = "";
    List<Call> calls = List.of();
    Ending ending = Ending.WHOLE;
    int status = 200;
    String errorCode = "";
    final Map<String, String> headers = new LinkedHashMap<>();
    private Function<FakeRequest, FakeReply> later;

    private FakeReply() {}

    /** The client gets the text with a line {@code (step N)} after it, unless it is empty or a summary. */
    public static FakeReply say(String text) {
        FakeReply reply = new FakeReply();
        reply.text = text;
        return reply;
    }

    public static FakeReply call(String name, Object... keysAndValues) {
        ObjectNode arguments = Json.object();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            arguments.set((String) keysAndValues[i], Json.MAPPER.valueToTree(keysAndValues[i + 1]));
        }
        return rawCall(name, arguments.toString());
    }

    /** The arguments are sent as they are, JSON or not. */
    public static FakeReply rawCall(String name, String arguments) {
        FakeReply reply = new FakeReply();
        reply.calls = List.of(new Call(name, arguments));
        return reply;
    }

    /** One reply with the texts and calls of all. */
    public static FakeReply together(FakeReply... parts) {
        return from(request -> {
            List<FakeReply> known =
                    Stream.of(parts).map(part -> part.resolve(request)).toList();
            FakeReply reply = say(known.stream().map(part -> part.text).collect(Collectors.joining()));
            reply.calls = known.stream().flatMap(part -> part.calls.stream()).toList();
            return reply;
        });
    }

    public static FakeReply error(int status, String code, String message) {
        FakeReply reply = say(message);
        reply.status = status;
        reply.errorCode = code;
        return reply;
    }

    /** Headers, then silence until the server closes. */
    public static FakeReply hang() {
        return say("").changed(reply -> reply.ending = Ending.HANG);
    }

    /** Computed when the request arrives, on a thread of its own, so it may block. */
    public static FakeReply from(Function<FakeRequest, FakeReply> script) {
        FakeReply reply = new FakeReply();
        reply.later = script;
        return reply;
    }

    /** {@code first} the first time that it is asked for, and {@code then} ever after. */
    public static FakeReply once(FakeReply first, FakeReply then) {
        AtomicBoolean used = new AtomicBoolean();
        return from(request -> used.getAndSet(true) ? then : first);
    }

    public FakeReply withHeader(String name, String value) {
        return changed(reply -> reply.headers.put(name, value));
    }

    /** The reply says that it hit the output cap. */
    public FakeReply cut() {
        return changed(reply -> reply.ending = Ending.CUT);
    }

    /** The stream stops halfway. */
    public FakeReply dropped() {
        return changed(reply -> reply.ending = Ending.DROPPED);
    }

    public FakeReply resolve(FakeRequest request) {
        return later == null ? this : later.apply(request).resolve(request);
    }

    int outputTokens() {
        return 10
                + (text.length()
                                + calls.stream()
                                        .mapToInt(call -> call.arguments().length())
                                        .sum())
                        / 4;
    }

    private FakeReply changed(Consumer<FakeReply> change) {
        return from(request -> {
            FakeReply known = resolve(request);
            FakeReply copy = error(known.status, known.errorCode, known.text);
            copy.calls = known.calls;
            copy.ending = known.ending;
            copy.headers.putAll(known.headers);
            change.accept(copy);
            return copy;
        });
    }
}
