package dev.troupe.agent.model.http;

import dev.troupe.agent.model.Decoder;
import dev.troupe.agent.model.JsonWriter;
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
import dev.troupe.config.models.Endpoint;
import dev.troupe.config.models.Provider;
import java.util.List;

/** The one place that maps a provider to its encoder and decoder. */
public final class Protocol {
    private Protocol() {}

    public static byte[] encode(ModelRequest request, Endpoint endpoint) {
        List<Turn> turns = TurnNormalizer.prepare(request, endpoint);
        return JsonWriter.bytes(
                switch (endpoint.provider().protocol()) {
                    case MESSAGES -> MessagesEncoder.encode(request, turns, endpoint);
                    case RESPONSES -> ResponsesEncoder.encode(request, turns, endpoint);
                    case CHAT -> ChatEncoder.encode(request, turns, endpoint);
                });
    }

    public static Decoder decoder(Provider provider, ReplyBuilder draft) {
        return switch (provider.protocol()) {
            case MESSAGES -> new MessagesDecoder(draft);
            case RESPONSES -> new ResponsesDecoder(draft);
            case CHAT -> new ChatDecoder(draft, provider == Provider.OPENROUTER);
        };
    }
}
