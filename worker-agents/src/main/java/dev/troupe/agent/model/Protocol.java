package dev.troupe.agent.model;

import dev.troupe.config.Endpoint;
import dev.troupe.config.Provider;
import java.util.List;

/** The one place that maps a provider to its encoder and decoder. */
final class Protocol {
    private Protocol() {}

    static byte[] encode(ModelRequest request, Endpoint endpoint) {
        List<Turn> turns = History.prepare(request, endpoint);
        return JsonWriter.bytes(
                switch (endpoint.provider().protocol()) {
                    case MESSAGES -> MessagesEncoder.encode(request, turns, endpoint);
                    case RESPONSES -> ResponsesEncoder.encode(request, turns, endpoint);
                    case CHAT -> ChatEncoder.encode(request, turns, endpoint);
                });
    }

    static Decoder decoder(Provider provider, Draft draft) {
        return switch (provider.protocol()) {
            case MESSAGES -> new MessagesDecoder(draft);
            case RESPONSES -> new ResponsesDecoder(draft);
            case CHAT -> new ChatDecoder(draft, provider == Provider.OPENROUTER);
        };
    }
}
