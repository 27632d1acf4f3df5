package dev.troupe.agent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.model.ModelClient;
import dev.troupe.agent.model.Replay;
import dev.troupe.config.settings.Secrets;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.ToolCall;
import dev.troupe.support.io.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Removes the keys and header values that a server echoes from one reply, as it streams and once it is whole. */
final class ReplyRedactor implements ModelClient.Listener {
    private final Secrets secrets;
    private final ModelClient.Listener listener;

    /** The end of the streamed text, while it may be the start of a secret. */
    private String held = "";

    ReplyRedactor(Secrets secrets, ModelClient.Listener listener) {
        this.secrets = secrets;
        this.listener = listener;
    }

    @Override
    public void started() {
        listener.started();
    }

    @Override
    public synchronized void text(String piece) {
        String text = held + piece;
        int safe = 0;
        while (safe < text.length()) {
            int length = secretAt(text, safe);
            if (safe + length > text.length()) {
                break;
            }
            safe += Math.max(1, length);
        }
        held = text.substring(safe);
        show(text.substring(0, safe));
    }

    /** Shows the rest of the streamed text, and returns the reply with no secret in it. */
    synchronized Reply finish(Reply reply) {
        show(held);
        held = "";
        List<ToolCall> calls = reply.calls().stream().map(this::withoutSecrets).toList();
        String text = secrets.redact(reply.text());
        JsonNode replay = withoutSecrets(reply.replay(), !calls.equals(reply.calls()));
        if (replay != null && !text.equals(reply.text())) {
            replay = Replay.resized(replay, reply.text(), secrets::redact);
        }
        return new Reply(reply.model(), text, calls, reply.stop(), reply.usage(), replay);
    }

    /** The length of the longest secret that starts here, even if the text ends inside it, or else 0. */
    private int secretAt(String text, int start) {
        for (String secret : secrets.values()) {
            if (text.regionMatches(start, secret, 0, Math.min(secret.length(), text.length() - start))) {
                return secret.length();
            }
        }
        return 0;
    }

    private void show(String text) {
        if (!text.isEmpty()) {
            listener.text(secrets.redact(text));
        }
    }

    /** A call that holds a secret is not run, since redacting its arguments would change what it does. */
    private ToolCall withoutSecrets(ToolCall call) {
        String name = secrets.redact(call.name());
        String malformed = call.malformed();
        if (malformed != null) {
            return new ToolCall(call.id(), name, call.arguments(), secrets.redact(malformed));
        }
        return secrets.occurIn(call.arguments().toString())
                ? new ToolCall(call.id(), name, Json.object(), Secrets.REDACTED)
                : new ToolCall(call.id(), name, call.arguments(), null);
    }

    /**
     * Signed reasoning cannot be changed, so it is left out if it holds a secret. The plain reasoning of Chat Completions
     * is redacted instead, because some servers require it back.
     */
    private @Nullable JsonNode withoutSecrets(@Nullable JsonNode replay, boolean callsChanged) {
        if (replay == null || !(callsChanged || secrets.occurIn(replay.toString()))) {
            return replay;
        }
        if (!(replay instanceof ObjectNode fields)) {
            return null;
        }
        ObjectNode kept = fields.deepCopy();
        if (secrets.occurIn(kept.path("reasoning_details").toString())) {
            kept.remove("reasoning_details");
        }
        kept.path("tool_calls").forEach(call -> ((ObjectNode) call).remove("arguments"));
        return Json.parse(secrets.redact(kept.toString()));
    }
}
