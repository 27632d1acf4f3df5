package dev.troupe.agent.model.chat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.model.BadReply;
import dev.troupe.agent.model.Decoder;
import dev.troupe.agent.model.LenientJson;
import dev.troupe.agent.model.ReplyBuilder;
import dev.troupe.agent.model.StopReason;
import dev.troupe.agent.model.recovery.RepetitionDetector;
import dev.troupe.agent.model.recovery.ReplyRecovery;
import dev.troupe.state.model.Reply;
import dev.troupe.support.io.Json;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a reply in the Chat Completions format, as its many servers speak it. */
public final class ChatDecoder implements Decoder {
    private static final List<String> REASONING_FIELDS = List.of("reasoning_content", "reasoning", "reasoning_text");
    private static final List<String> FAILED = List.of("error", "insufficient_system_resource", "aborted", "abort");

    /** Gemini ends a reply with one of these when it could not parse or accept the model's call. */
    private static final Pattern FAILED_CALL =
            Pattern.compile("(?i)function_call_filter|malformed_(function_call|response)|unexpected_tool_call");

    private final ReplyBuilder draft;
    private final ChatCalls calls = new ChatCalls();
    private final StringBuilder reasoning = new StringBuilder();
    private final StringBuilder refusal = new StringBuilder();
    private final ReasoningDetails reasoningDetails = new ReasoningDetails();
    private final RepetitionDetector runaway = new RepetitionDetector();
    private final ObjectNode stored = Json.object();
    private String reasoningField = "";
    private String finishReason = "";
    private @Nullable BadReply failure;
    private boolean failedCall;
    private boolean answered;
    private boolean done;

    public ChatDecoder(ReplyBuilder draft) {
        this.draft = draft;
    }

    @Override
    public boolean event(JsonNode chunk) {
        JsonNode choice = chunk.path("choices").path(0);
        JsonNode usage = chunk.hasNonNull("usage") ? chunk.path("usage") : choice.path("usage");
        readUsage(usage);
        if (failure == null) {
            readChoice(choice);
        }
        // Usage follows the finish reason, even that of a failure, so that is not the end of a stream.
        return failure == null ? runaway.isFound() : usage.isObject();
    }

    /** OpenRouter sends an error as a chunk like any other, and the usage may follow it. */
    @Override
    public boolean error(JsonNode chunk) {
        failure = new BadReply(chunk);
        return event(chunk) || chunk.path("choices").isEmpty();
    }

    private void readChoice(JsonNode choice) {
        if (choice.hasNonNull("error")) {
            failure = new BadReply(choice);
            return;
        }
        answered |= choice.isObject();
        read(choice.hasNonNull("delta") ? choice.path("delta") : choice.path("message"));
        String reason = LenientJson.text(choice, "finish_reason");
        // OpenRouter gives the upstream provider's reason in a field of its own.
        String upstream = LenientJson.text(choice, "native_finish_reason");
        failedCall |= isFailedCall(reason) || isFailedCall(upstream);
        if (FAILED.contains(reason.toLowerCase(Locale.ROOT)) && !failedCall) {
            failure = BadReply.abandoned(reason);
        }
        if (!reason.isEmpty() && !StopReason.of(finishReason).losesOutput()) {
            finishReason = !StopReason.of(reason).losesOutput()
                            && StopReason.of(upstream).losesOutput()
                    ? upstream
                    : reason;
        }
    }

    @Override
    public void whole(JsonNode answer) {
        if (!answer.path("choices").path(0).path("message").isObject()) {
            throw BadReply.garbled();
        }
        event(answer);
        done = true;
    }

    @Override
    public void done() {
        done = true;
    }

    @Override
    public Reply finish() {
        if (failure != null) {
            throw failure;
        }
        if (finishReason.isEmpty() && !(done && answered) && !runaway.isFound()) {
            throw BadReply.cutOff();
        }
        ArrayNode extras = calls.finish(draft);
        draft.count(reasoning.toString());
        if (failedCall) {
            return draft.garbled();
        }
        // Some servers end a whole reply with [DONE] and no finish reason.
        StopReason reason = finishReason.isEmpty() ? StopReason.NORMAL : StopReason.of(finishReason);
        if (!refusal.isEmpty() || reason == StopReason.FILTERED) {
            return draft.refusal(refusal.isEmpty() ? finishReason : refusal.toString());
        }
        ArrayNode details = reasoningDetails.finish();
        if (!details.isEmpty()) {
            stored.set("reasoning_details", details);
        }
        boolean cut = reason == StopReason.CUT || runaway.isFound();
        // OpenRouter's "reasoning" only repeats the text of its details.
        if (!reasoning.isEmpty() && (details.isEmpty() || !reasoningField.equals("reasoning"))) {
            stored.put(
                    reasoningField, cut ? RepetitionDetector.withoutLoop(reasoning.toString()) : reasoning.toString());
        }
        if (!extras.valueStream().allMatch(JsonNode::isEmpty)) {
            stored.set("tool_calls", extras);
        }
        return ReplyRecovery.finish(draft, cut ? StopReason.CUT : reason, stored.isEmpty() ? null : stored);
    }

    private static boolean isFailedCall(String reason) {
        return !reason.isEmpty() && FAILED_CALL.matcher(reason).find();
    }

    private void read(JsonNode delta) {
        addText(LenientJson.text(delta, "content"));
        delta.path("content").forEach(part -> addText(LenientJson.text(part, "text")));
        refusal.append(LenientJson.text(delta, "refusal"));
        for (String field : REASONING_FIELDS) {
            String piece = LenientJson.text(delta, field);
            if (!piece.isEmpty() && (reasoningField.isEmpty() || reasoningField.equals(field))) {
                reasoningField = field;
                reasoning.append(piece);
                runaway.add(piece);
            }
        }
        delta.path("reasoning_details").forEach(reasoningDetails::add);
        for (JsonNode fragment : delta.path("tool_calls")) {
            calls.add(fragment);
            runaway.add(LenientJson.text(fragment.path("function"), "arguments"));
        }
        if (delta.hasNonNull("extra_content")) {
            stored.set("extra_content", delta.path("extra_content"));
        }
    }

    private void addText(String piece) {
        draft.addText(piece);
        draft.show(piece);
        runaway.add(piece);
    }

    @Override
    public void readUsage(JsonNode usage) {
        if (!usage.isObject()) {
            return;
        }
        JsonNode cache = usage.path("prompt_tokens_details");
        draft.inputTokens = ReplyBuilder.tokens(usage.path("prompt_tokens"), draft.inputTokens);
        draft.cachedTokens = ReplyBuilder.tokens(usage.path("cached_tokens"), draft.cachedTokens);
        draft.cachedTokens = ReplyBuilder.tokens(usage.path("prompt_cache_hit_tokens"), draft.cachedTokens);
        draft.cachedTokens = ReplyBuilder.tokens(cache.path("cached_tokens"), draft.cachedTokens);
        draft.cacheWriteTokens = ReplyBuilder.tokens(cache.path("cache_write_tokens"), draft.cacheWriteTokens);
        draft.outputTokens = ReplyBuilder.tokens(usage.path("completion_tokens"), draft.outputTokens);
        if (draft.inputTokens > 0) {
            // Some servers count reasoning in the total alone.
            long rest = ReplyBuilder.tokens(usage.path("total_tokens"), 0) - draft.inputTokens;
            draft.outputTokens = Math.max(draft.outputTokens, rest);
        }
        draft.readCost(usage);
    }
}
