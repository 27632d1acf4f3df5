package dev.troupe.agent.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.config.models.ModelInfo;
import dev.troupe.config.models.Provider;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.Reply.Stop;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.model.Usage;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The parts of a reply that every protocol has, and the rules for putting them together. */
public final class ReplyBuilder {
    static final int BYTES_PER_TOKEN = 4;
    public static final int MAX_MALFORMED_CHARACTERS = 200;

    private static final String ID_ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

    private final ModelRequest request;
    private final int requestBytes;
    private final ModelInfo info;
    private final ModelClient.Listener listener;
    private final StringBuilder text = new StringBuilder();
    private final List<ToolCall> calls = new ArrayList<>();
    private final Set<String> usedIds = new HashSet<>();
    private long outputBytes;

    // These are the counts that the server reported. Zero means that it reported none.
    public long inputTokens;
    public long cachedTokens;
    public long cacheWriteTokens;
    public long outputTokens;

    private @Nullable Double billedUsd;

    public ReplyBuilder(ModelRequest request, int requestBytes, ModelInfo info, ModelClient.Listener listener) {
        this.request = request;
        this.requestBytes = requestBytes;
        this.info = info.withLongCache(request.longCache());
        this.listener = listener;
        for (Turn turn : request.turns()) {
            if (turn instanceof Turn.Result result) {
                usedIds.add(result.callId());
            }
        }
    }

    /** A count of tokens, or {@code otherwise} if the field holds none. */
    public static long tokens(JsonNode field, long otherwise) {
        return field.canConvertToInt() && field.asInt() >= 0 ? field.asInt() : otherwise;
    }

    public ModelRequest request() {
        return request;
    }

    /**
     * Takes the dollars that the server says it billed. They outrank the model's prices, unless the model is free.
     * A cost of zero does not, since gateways report that for a model whose price they lack. OpenRouter's always counts.
     */
    public void readCost(JsonNode usage) {
        JsonNode cost = usage.path("cost");
        // With the user's own key for the upstream provider, OpenRouter's cost is only its fee.
        double upstream = usage.path("is_byok").asBoolean()
                ? usage.path("cost_details").path("upstream_inference_cost").asDouble()
                : 0;
        double dollars = cost.asDouble(Double.NaN) + upstream;
        boolean counts = !info.priced()
                || Provider.of(request.model()) == Provider.OPENROUTER
                || (dollars > 0 && info.maxCost(1, 1) > 0);
        if (counts && (cost.isNumber() || cost.isTextual()) && Double.isFinite(dollars) && dollars >= 0) {
            billedUsd = dollars;
        }
    }

    /** The usage so far, or null if the server has reported neither a count nor a cost. */
    public @Nullable Usage reportedUsage() {
        return inputTokens > 0 || outputTokens > 0 || billedUsd != null ? usage() : null;
    }

    /** Shows text to the listener as it arrives. It is not yet part of the reply. */
    public void show(String piece) {
        if (!piece.isEmpty()) {
            listener.text(piece);
        }
    }

    public void addText(String piece) {
        text.append(piece);
        count(piece);
    }

    /** Counts output toward the estimate that stands in for missing usage. */
    public void count(String output) {
        outputBytes += output.getBytes(UTF_8).length;
    }

    /** Parses the arguments strictly, and replaces an id that is missing or was used before. */
    public ToolCall addCall(String givenId, String name, String arguments) {
        String id = givenId;
        while (id.isBlank() || !usedIds.add(id)) {
            id = inventId();
        }
        JsonNode parsed = arguments.isBlank() ? Json.object() : LenientJson.parse(arguments);
        ToolCall call = parsed.isObject()
                ? new ToolCall(id, name, parsed, null)
                : new ToolCall(id, name, Json.object(), Text.clip(arguments, MAX_MALFORMED_CHARACTERS));
        calls.add(call);
        count(name);
        count(arguments);
        return call;
    }

    /** The reply as the server gave it. */
    public Reply reply(boolean cut, @Nullable JsonNode replay) {
        Stop stop = cut || reachedCap() ? Stop.CUT : Stop.COMPLETE;
        return new Reply(request.model(), text.toString(), List.copyOf(calls), stop, usage(), replay);
    }

    /** A reply in which the server could not parse a call. None of its calls runs, and its text is no report. */
    public Reply garbled() {
        return new Reply(request.model(), text.toString(), List.of(), Stop.GARBLED, usage(), null);
    }

    public Reply refusal(String why) {
        String said = why.isBlank() ? "No reason was given." : why;
        return new Reply(request.model(), said, List.of(), Stop.REFUSED, usage(), null);
    }

    /**
     * Some servers label a cut reply as finished, so one that is exactly as long as the cap counts as cut. A longer one
     * comes from a server that ignores the cap, and counts as cut only if one of its calls is broken.
     */
    private boolean reachedCap() {
        int cap = request.maxOutputTokens();
        return outputTokens == cap || (outputTokens > cap && calls.stream().anyMatch(call -> call.malformed() != null));
    }

    private Usage usage() {
        long input = Math.max(inputTokens > 0 ? inputTokens : estimate(requestBytes), cachedTokens + cacheWriteTokens);
        long output = outputTokens > 0 ? outputTokens : estimate(outputBytes);
        Double cost = billedUsd != null ? billedUsd : info.cost(input, cachedTokens, cacheWriteTokens, output);
        return new Usage(input, cachedTokens, cacheWriteTokens, output, cost);
    }

    private static long estimate(long bytes) {
        return (bytes + BYTES_PER_TOKEN - 1) / BYTES_PER_TOKEN;
    }

    private static String inventId() {
        StringBuilder id = new StringBuilder();
        while (id.length() < TurnNormalizer.PORTABLE_ID_CHARACTERS) {
            id.append(ID_ALPHABET.charAt(ThreadLocalRandom.current().nextInt(ID_ALPHABET.length())));
        }
        return id.toString();
    }
}
