package dev.troupe.agent.model.chat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.model.BadReply;
import dev.troupe.agent.model.Decoder;
import dev.troupe.agent.model.LenientJson;
import dev.troupe.agent.model.ReplyBuilder;
import dev.troupe.agent.model.recovery.RepetitionDetector;
import dev.troupe.agent.model.recovery.ReplyRecovery;
import dev.troupe.state.model.Reply;
import dev.troupe.support.io.Json;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads a reply in the Chat Completions format, as its many servers speak it. */
public final class ChatDecoder implements Decoder {
    private static final List<String> REASONING_FIELDS = List.of("reasoning_content", "reasoning", "reasoning_text");
    private static final List<String> FAILED = List.of("error", "insufficient_system_resource", "aborted", "abort");
    private static final List<String> CUT = List.of("length", "max_tokens", "model_length");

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
    private boolean failedCall;
    private boolean answered;
    private boolean done;

    public ChatDecoder(ReplyBuilder draft) {
        this.draft = draft;
    }

    @Override
    public boolean event(JsonNode chunk) {
        JsonNode choice = chunk.path("choices").path(0);
        if (choice.hasNonNull("error")) {
            throw new BadReply(choice);
        }
        answered |= choice.isObject();
        read(choice.hasNonNull("delta") ? choice.path("delta") : choice.path("message"));
        String reason = LenientJson.text(choice, "finish_reason").toLowerCase(Locale.ROOT);
        // OpenRouter gives the upstream provider's reason in a field of its own.
        failedCall |= isFailedCall(reason) || isFailedCall(LenientJson.text(choice, "native_finish_reason"));
        if (FAILED.contains(reason) && !failedCall) {
            throw BadReply.abandoned(reason);
        }
        if (!reason.isEmpty() && !CUT.contains(finishReason)) {
            finishReason = reason;
        }
        readUsage(chunk.hasNonNull("usage") ? chunk.path("usage") : choice.path("usage"));
        // Usage follows the finish reason, so that is not the end of a stream.
        return runaway.isFound();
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
        if (finishReason.isEmpty() && !(done && answered) && !runaway.isFound()) {
            throw BadReply.cutOff();
        }
        ArrayNode extras = calls.finish(draft);
        draft.count(reasoning.toString());
        if (failedCall) {
            return draft.garbled();
        }
        if (!refusal.isEmpty() || finishReason.startsWith("content_filter")) {
            return draft.refusal(refusal.isEmpty() ? finishReason : refusal.toString());
        }
        ArrayNode details = reasoningDetails.finish();
        if (!details.isEmpty()) {
            stored.set("reasoning_details", details);
        }
        boolean cut = CUT.contains(finishReason) || runaway.isFound();
        // OpenRouter's "reasoning" only repeats the text of its details.
        if (!reasoning.isEmpty() && (details.isEmpty() || !reasoningField.equals("reasoning"))) {
            stored.put(
                    reasoningField, cut ? RepetitionDetector.withoutLoop(reasoning.toString()) : reasoning.toString());
        }
        if (!extras.valueStream().allMatch(JsonNode::isEmpty)) {
            stored.set("tool_calls", extras);
        }
        return ReplyRecovery.finish(draft, cut, stored.isEmpty() ? null : stored);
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

    private void readUsage(JsonNode usage) {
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
