package dev.troupe.agent.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.model.http.Protocol;
import dev.troupe.agent.model.http.ReplyReader;
import dev.troupe.config.models.ModelCatalogue;
import dev.troupe.config.models.Provider;
import dev.troupe.state.model.Reply;
import dev.troupe.support.io.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Short ways to build requests and to decode bodies with no HTTP. */
public final class Replies {
    public static final ModelCatalogue CATALOGUE = ModelCatalogue.builtIn();
    public static final ModelClient.Listener DEAF = new ModelClient.Listener() {};
    public static final int CAP = 1000;
    public static final int REQUEST_BYTES = 400;
    public static final List<ToolSpec> TOOLS =
            List.of(new ToolSpec("read", "Reads a file.", json("{'type':'object'}")));

    private Replies() {}

    public static ModelRequest request(String model, Turn... turns) {
        return request(model, turns.length == 0 ? List.of(new Turn.User("Begin.")) : List.of(turns));
    }

    public static ModelRequest request(String model, List<Turn> turns) {
        return new ModelRequest("worker", model, "You work on code.", TOOLS, List.copyOf(turns), CAP);
    }

    /** The request that follows a first reply, with a result for each call. */
    public static ModelRequest after(String model, Reply reply, boolean rewritten) {
        List<Turn> turns = new ArrayList<>(List.of(new Turn.User("Begin."), new Turn.Assistant(reply, rewritten)));
        reply.calls().forEach(call -> turns.add(new Turn.Result(call.id(), "ok", false)));
        return request(model, turns);
    }

    public static ReplyReader reader(ModelRequest request) {
        ReplyBuilder draft = new ReplyBuilder(request, REQUEST_BYTES, CATALOGUE.info(request.model()), DEAF);
        return new ReplyReader(Protocol.decoder(Provider.of(request.model()), draft), DEAF);
    }

    public static Reply read(ModelRequest request, String body) {
        ReplyReader reader = reader(request);
        reader.feed(body.getBytes(UTF_8));
        return reader.finish();
    }

    /** Decodes events that are written with single quotes. */
    public static Reply stream(String model, String... events) {
        return read(request(model), events(events));
    }

    public static String events(String... events) {
        return Stream.of(events)
                .map(event -> "data: " + event.replace('\'', '"') + "\n\n")
                .collect(Collectors.joining());
    }

    public static JsonNode json(String singleQuoted) {
        return Json.parse(singleQuoted.replace('\'', '"'));
    }
}
