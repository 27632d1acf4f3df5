package dev.troupe.agent.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.config.Catalogue;
import dev.troupe.config.Json;
import dev.troupe.config.Provider;
import dev.troupe.state.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Short ways to build requests and to decode bodies with no HTTP. */
final class Replies {
    static final Catalogue CATALOGUE = Catalogue.builtIn();
    static final ModelClient.Listener DEAF = new ModelClient.Listener() {};
    static final int CAP = 1000;
    static final int REQUEST_BYTES = 400;
    static final List<ToolSpec> TOOLS = List.of(new ToolSpec("read", "Reads a file.", json("{'type':'object'}")));

    private Replies() {}

    static ModelRequest request(String model, Turn... turns) {
        return request(model, turns.length == 0 ? List.of(new Turn.User("Begin.")) : List.of(turns));
    }

    static ModelRequest request(String model, List<Turn> turns) {
        return new ModelRequest("worker", model, "You work on code.", TOOLS, List.copyOf(turns), CAP);
    }

    /** The request that follows a first reply, with a result for each call. */
    static ModelRequest after(String model, Reply reply, boolean rewritten) {
        List<Turn> turns = new ArrayList<>(List.of(new Turn.User("Begin."), new Turn.Assistant(reply, rewritten)));
        reply.calls().forEach(call -> turns.add(new Turn.Result(call.id(), "ok", false)));
        return request(model, turns);
    }

    static ReplyReader reader(ModelRequest request) {
        Draft draft = new Draft(request, REQUEST_BYTES, CATALOGUE.info(request.model()), DEAF);
        return new ReplyReader(Protocol.decoder(Provider.of(request.model()), draft), DEAF);
    }

    static Reply read(ModelRequest request, String body) {
        ReplyReader reader = reader(request);
        reader.feed(body.getBytes(UTF_8));
        return reader.finish();
    }

    /** Decodes events that are written with single quotes. */
    static Reply stream(String model, String... events) {
        return read(request(model), events(events));
    }

    static String events(String... events) {
        return Stream.of(events)
                .map(event -> "data: " + event.replace('\'', '"') + "\n\n")
                .collect(Collectors.joining());
    }

    static JsonNode json(String singleQuoted) {
        return Json.parse(singleQuoted.replace('\'', '"'));
    }
}
