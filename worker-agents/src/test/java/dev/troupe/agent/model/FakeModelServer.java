package dev.troupe.agent.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.troupe.config.models.Provider;
import dev.troupe.support.io.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** A scripted model on loopback. It speaks all three protocols, caches prefixes, and refuses what a provider would. */
public final class FakeModelServer implements AutoCloseable {
    private static final int BACKLOG = 4096;

    /** How many blocks before a marker Anthropic searches for a cached prefix. */
    private static final int LOOK_BACK = 20;

    private static final Map<String, Provider.Protocol> PATHS = Map.of(
            "/v1/messages", Provider.Protocol.MESSAGES,
            "/v1/responses", Provider.Protocol.RESPONSES,
            "/v1/chat/completions", Provider.Protocol.CHAT);

    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxIdleConnections", String.valueOf(BACKLOG));
    }

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "fake-model");
        thread.setDaemon(true);
        return thread;
    });
    private final Map<String, Function<FakeRequest, FakeReply>> scripts = new LinkedHashMap<>();
    private final List<FakeRequest> requests = new ArrayList<>();
    private final List<String> refusals = new CopyOnWriteArrayList<>();
    private final Set<String> cache = new HashSet<>();
    private volatile boolean closed;
    private long billedInput;
    private long billedOutput;
    private int inFlight;
    private int maxInFlight;

    public FakeModelServer() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), BACKLOG);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
    }

    /** Answers by step, and says "Done." past the list. */
    public FakeModelServer on(String agentRegex, FakeReply... steps) {
        return on(
                agentRegex, request -> request.step() < steps.length ? steps[request.step()] : FakeReply.say("Done."));
    }

    /** The first pattern that matches the whole agent id wins. Giving a pattern again replaces its script. */
    public synchronized FakeModelServer on(String agentRegex, Function<FakeRequest, FakeReply> script) {
        scripts.put(agentRegex, script);
        return this;
    }

    public String baseUrl(String provider) {
        return "http://127.0.0.1:" + server.getAddress().getPort() + (provider.equals("anthropic") ? "" : "/v1");
    }

    /** The valid requests, in order of arrival. */
    public synchronized List<FakeRequest> requests() {
        return List.copyOf(requests);
    }

    public List<FakeRequest> of(String agent) {
        return requests().stream()
                .filter(request -> request.agent().equals(agent))
                .toList();
    }

    /** What a provider would have refused, and the scripts that threw. */
    public List<String> refusals() {
        return List.copyOf(refusals);
    }

    public synchronized long billedInput() {
        return billedInput;
    }

    public synchronized long billedOutput() {
        return billedOutput;
    }

    /** The most requests whose scripts ran at once. */
    public synchronized int maxInFlight() {
        return maxInFlight;
    }

    @Override
    public void close() {
        closed = true;
        server.stop(0);
        threads.shutdownNow();
    }

    private void handle(HttpExchange exchange) throws IOException {
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        String agent = Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("X-Troupe-Agent"), "");
        Provider.Protocol protocol = PATHS.get(exchange.getRequestURI().getPath());
        if (protocol == null) {
            sendError(exchange, FakeReply.error(404, "not_found_error", "no such path"));
            return;
        }
        FakeRequest request;
        FakeReply reply;
        try {
            request = FakeRules.read(protocol, agent, Json.parse(body));
            request.headers = exchange.getRequestHeaders()::getFirst;
            reply = play(request);
        } catch (RuntimeException | AssertionError e) {
            if (!closed) {
                refusals.add(agent + ": " + e);
            }
            sendError(exchange, FakeReply.error(400, "invalid_request_error", e.toString()));
            return;
        }
        reply.headers.forEach(exchange.getResponseHeaders()::set);
        if (reply.status != 200) {
            sendError(exchange, reply);
        } else if (reply.ending == FakeReply.Ending.HANG) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().flush();
        } else {
            send(exchange, 200, "text/event-stream", String.join("", FakeStream.events(request, reply)));
        }
    }

    private FakeReply play(FakeRequest request) {
        Function<FakeRequest, FakeReply> script = arrive(request);
        FakeReply reply = null;
        try {
            reply = script.apply(request).resolve(request);
            return reply;
        } finally {
            leave(request, reply);
        }
    }

    private synchronized Function<FakeRequest, FakeReply> arrive(FakeRequest request) {
        int reach = 0;
        for (int i = request.prefixes.size() - 1; i > 0 && request.cached == 0; i--) {
            FakeRequest.Prefix prefix = request.prefixes.get(i);
            reach = prefix.cacheable() ? LOOK_BACK : reach - 1;
            request.cached = reach > 0 && cache.contains(prefix.digest()) ? prefix.tokens() : 0;
        }
        requests.add(request);
        maxInFlight = Math.max(maxInFlight, ++inFlight);
        return scripts.entrySet().stream()
                .filter(script -> request.agent().matches(script.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(unscripted -> FakeReply.say("Done."));
    }

    private synchronized void leave(FakeRequest request, FakeReply reply) {
        inFlight--;
        if (reply != null
                && reply.status == 200
                && (reply.ending == FakeReply.Ending.WHOLE || reply.ending == FakeReply.Ending.CUT)) {
            request.prefixes.stream()
                    .filter(FakeRequest.Prefix::cacheable)
                    .forEach(prefix -> cache.add(prefix.digest()));
            billedInput += request.tokens();
            billedOutput += reply.outputTokens();
        }
    }

    private static void sendError(HttpExchange exchange, FakeReply reply) throws IOException {
        JsonNode error = FakeStream.object("type", reply.errorCode, "code", reply.errorCode, "message", reply.text);
        send(
                exchange,
                reply.status,
                "application/json",
                FakeStream.object("error", error).toString());
    }

    private static void send(HttpExchange exchange, int status, String type, String body) throws IOException {
        byte[] bytes = body.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(status, bytes.length);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(bytes);
        }
    }
}
