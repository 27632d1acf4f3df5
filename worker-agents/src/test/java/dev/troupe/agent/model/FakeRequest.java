package dev.troupe.agent.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.model.http.Protocol;
import dev.troupe.config.models.Endpoint;
import dev.troupe.config.models.Models;
import dev.troupe.config.models.Provider;
import dev.troupe.state.model.Reply;
import dev.troupe.support.io.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A request that a provider would accept, as the {@link FakeModelServer} understood it. A token is four bytes. */
public final class FakeRequest {
    private static final Pattern STEP_MARK = Pattern.compile("fake_(\\d+)_|\\(step (\\d+)\\)");

    /** @param role system, user, assistant or result */
    record Part(String role, String text) {}

    /** The prompt up to the end of one block. */
    record Prefix(String digest, int tokens, boolean cacheable) {}

    final Provider.Protocol protocol;
    final List<Part> parts = new ArrayList<>();
    final List<Prefix> prefixes = new ArrayList<>(List.of(new Prefix("", 0, false)));
    final List<String> tools = new ArrayList<>();
    int reasoningEchoed;
    int cached;
    Function<String, String> headers = name -> null;

    private final String agent;
    private final JsonNode body;

    FakeRequest(Provider.Protocol protocol, String agent, JsonNode body) {
        this.protocol = protocol;
        this.agent = agent;
        this.body = body;
    }

    /** @throws IllegalArgumentException with the provider's complaint, if it would refuse this body */
    public static FakeRequest validate(String provider, JsonNode body) {
        return FakeRules.read(Provider.of(provider + "/").protocol(), "", body);
    }

    /** The body that the client would post. */
    public static JsonNode encode(ModelRequest request) {
        return Json.parse(new String(Protocol.encode(request, endpoint(request), null), UTF_8));
    }

    /** Encodes and validates, with no HTTP. */
    public static FakeRequest of(ModelRequest request) {
        return FakeRules.read(endpoint(request).provider().protocol(), request.agent(), encode(request));
    }

    /** What the client would make of this reply to this request, bound reasoning included, with no HTTP. */
    public static Reply answer(ModelRequest request, FakeReply reply) {
        FakeRequest seen = of(request);
        return Replies.read(request, String.join("", FakeStream.events(seen, reply.resolve(seen))));
    }

    public static Endpoint endpoint(ModelRequest request) {
        return new Models(Map.of(), request.model(), "http://127.0.0.1:1/v1", Replies.CATALOGUE)
                .endpoint(request.model());
    }

    public String agent() {
        return agent;
    }

    /** How many replies this conversation has had. Replies carry their step, so dropping old ones changes nothing. */
    public int step() {
        int step = 0;
        for (Part part : parts) {
            if (part.role().equals("assistant")) {
                Matcher mark = STEP_MARK.matcher(part.text());
                while (mark.find()) {
                    step = Math.max(step, Integer.parseInt(mark.group(mark.group(1) == null ? 2 : 1)) + 1);
                }
            }
        }
        return step;
    }

    /** The system prompt and every turn. */
    public String text() {
        return joined(parts.stream());
    }

    /** Everything after the model's last reply. */
    public String news() {
        int start = parts.size();
        while (start > 0 && !parts.get(start - 1).role().equals("assistant")) {
            start--;
        }
        return joined(parts.stream().skip(start));
    }

    public String system() {
        return joined(parts.stream().filter(part -> part.role().equals("system")));
    }

    public List<String> tools() {
        return List.copyOf(tools);
    }

    public int tokens() {
        return whole().tokens();
    }

    public int cached() {
        return cached;
    }

    /** How many earlier replies came back with their reasoning. */
    public int reasoningEchoed() {
        return reasoningEchoed;
    }

    public JsonNode body() {
        return body;
    }

    /** Null if the request had no such header. */
    public String header(String name) {
        return headers.apply(name);
    }

    @Override
    public String toString() {
        return agent + " at step " + step();
    }

    Prefix whole() {
        return prefixes.get(prefixes.size() - 1);
    }

    private static String joined(Stream<Part> parts) {
        return parts.map(Part::text).collect(Collectors.joining("\n"));
    }
}
