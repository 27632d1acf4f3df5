package dev.troupe.agent.model.recovery;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.model.ReplyBuilder;
import dev.troupe.agent.model.StopReason;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.Reply.Stop;
import dev.troupe.state.model.ToolCall;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finishes a reply, and mends the faults of weak models in it: calls that were written as text, and endless loops. */
public final class ReplyRecovery {
    private ReplyRecovery() {}

    /** @param replay the provider's own blocks, which go back to it in later requests */
    public static Reply finish(ReplyBuilder draft, StopReason reason, @Nullable JsonNode replay) {
        Reply given = draft.reply(reason.losesOutput(), replay);
        if (given.stop() == Stop.CUT) {
            return withoutLoop(given);
        }
        if (!given.calls().isEmpty()) {
            return given;
        }
        if (reason == StopReason.UNKNOWN) {
            return withoutLoop(given);
        }
        CallsInText.Reading reading = CallsInText.read(withoutThinking(given.text()), draft.request());
        List<ToolCall> calls = reading.calls().stream()
                .map(call -> draft.addCall("", call.name(), call.arguments().toString()))
                .toList();
        boolean callLost = reason == StopReason.CALLS && calls.isEmpty();
        Stop stop = reading.garbled() || callLost ? Stop.GARBLED : Stop.COMPLETE;
        return new Reply(given.model(), reading.text(), calls, stop, given.usage(), replay);
    }

    /** A loop is left out, since it would fill the window and teach the model to go on with it. */
    private static Reply withoutLoop(Reply cut) {
        Set<String> made = new HashSet<>();
        List<ToolCall> distinct = cut.calls().stream()
                .filter(call -> made.add(call.name() + call.arguments()))
                .toList();
        return new Reply(
                cut.model(),
                RepetitionDetector.withoutLoop(cut.text()),
                distinct,
                Stop.CUT,
                cut.usage(),
                distinct.size() == cut.calls().size() ? cut.replay() : null);
    }

    /** A server that does not know a model's template leaves its thinking in the text. */
    private static String withoutThinking(String said) {
        if (!said.stripLeading().startsWith("<think>")) {
            return said;
        }
        int end = said.indexOf("</think>");
        return end < 0 ? "" : said.substring(end + "</think>".length()).stripLeading();
    }
}
