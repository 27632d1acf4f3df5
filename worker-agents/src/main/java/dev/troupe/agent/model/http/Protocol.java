package dev.troupe.agent.model.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.model.Decoder;
import dev.troupe.agent.model.ModelRequest;
import dev.troupe.agent.model.ReplyBuilder;
import dev.troupe.agent.model.Turn;
import dev.troupe.agent.model.TurnNormalizer;
import dev.troupe.agent.model.chat.ChatDecoder;
import dev.troupe.agent.model.chat.ChatEncoder;
import dev.troupe.agent.model.messages.MessagesDecoder;
import dev.troupe.agent.model.messages.MessagesEncoder;
import dev.troupe.agent.model.responses.ResponsesDecoder;
import dev.troupe.agent.model.responses.ResponsesEncoder;
import dev.troupe.config.models.Effort;
import dev.troupe.config.models.Endpoint;
import dev.troupe.config.models.Provider;
import dev.troupe.support.text.Text;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The one place that maps a provider to its encoder and decoder. */
public final class Protocol {
    /** These refuse an effort, so one that is set for a whole run must not reach them. */
    private static final Pattern TAKES_NO_EFFORT = Pattern.compile("claude-(haiku|sonnet)-4[-.]5|(^|/)gpt-[34]");

    private Protocol() {}

    /** @param effort null if the provider's default applies */
    public static byte[] encode(ModelRequest request, Endpoint endpoint, @Nullable Effort effort) {
        List<Turn> turns = TurnNormalizer.prepare(request, endpoint);
        Effort asked = TAKES_NO_EFFORT.matcher(endpoint.id()).find() ? null : effort;
        ObjectNode body = switch (endpoint.provider().protocol()) {
            case MESSAGES -> MessagesEncoder.encode(request, turns, endpoint);
            case RESPONSES -> ResponsesEncoder.encode(request, turns, endpoint);
            case CHAT -> ChatEncoder.encode(request, turns, endpoint);
        };
        endpoint.withUserFields(body);
        if (asked != null) {
            putEffort(body, endpoint.provider(), asked);
        }
        // Providers refuse an unpaired surrogate. Going through a string turns each into a question mark.
        return body.toString().getBytes(UTF_8);
    }

    /** This comes after the user's fields are merged, so that an effort outranks them. */
    private static void putEffort(ObjectNode body, Provider provider, Effort effort) {
        switch (provider.protocol()) {
            // Claude has no level below low.
            case MESSAGES ->
                objectAt(body, "output_config")
                        .put("effort", Text.label(effort.compareTo(Effort.LOW) < 0 ? Effort.LOW : effort));
            case RESPONSES -> objectAt(body, "reasoning").put("effort", Text.label(effort));
            case CHAT -> {
                body.put("reasoning_effort", Text.label(effort));
                // OpenRouter takes the effort under this name too.
                if (body.path("reasoning").has("effort")) {
                    objectAt(body, "reasoning").put("effort", Text.label(effort));
                }
            }
        }
    }

    private static ObjectNode objectAt(ObjectNode body, String field) {
        return body.get(field) instanceof ObjectNode given ? given : body.putObject(field);
    }

    public static Decoder decoder(Provider provider, ReplyBuilder draft) {
        return switch (provider.protocol()) {
            case MESSAGES -> new MessagesDecoder(draft);
            case RESPONSES -> new ResponsesDecoder(draft);
            case CHAT -> new ChatDecoder(draft);
        };
    }
}
