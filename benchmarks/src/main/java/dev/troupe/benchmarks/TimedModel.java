package dev.troupe.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * Plays a {@link Work} in Chat Completions on loopback, and times each request. It shares the cores with what it
 * measures, so it parses no JSON. It does check that each request carries the file that the last reply asked for.
 */
final class TimedModel implements AutoCloseable {
    private static final int BACKLOG = 4096;
    private static final int BYTES_PER_TOKEN = 4;

    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxIdleConnections", String.valueOf(BACKLOG));
    }

    private record Step(long arrivedNanos, long answeredNanos) {}

    private final Work work;
    private final HttpServer server;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Map<String, List<Step>> steps = new HashMap<>();
    private final List<String> faults = new ArrayList<>();

    TimedModel(Work work) throws IOException {
        this.work = work;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), BACKLOG);
        server.createContext("/v1/chat/completions", this::take);
        server.start();
    }

    String baseUrl() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
    }

    /** Throws unless every agent took exactly its steps, and sent each file back. */
    synchronized void checkDone() {
        for (int agent = 0; agent < work.agents(); agent++) {
            int made = steps.getOrDefault("t" + agent, List.of()).size();
            if (made != work.reads() + 1) {
                faults.add("t" + agent + " made " + made + " requests of " + (work.reads() + 1));
            }
        }
        if (!faults.isEmpty()) {
            throw new IllegalStateException("The work was not done: " + faults.get(0));
        }
    }

    /** When the first agent's first request came, by {@link System#nanoTime}. */
    synchronized long firstRequestNanos() {
        return requireNonNull(steps.get("t0")).get(0).arrivedNanos();
    }

    /** The first agent's mean time from a reply to its next request. A summary of its context counts as such time. */
    synchronized double meanGapMillis() {
        List<Step> own = requireNonNull(steps.get("t0"));
        return IntStream.range(1, own.size())
                .mapToDouble(i ->
                        (double) (own.get(i).arrivedNanos() - own.get(i - 1).answeredNanos()) / 1e6)
                .average()
                .orElseThrow();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A reply that fails is kept as a fault.
    private void take(HttpExchange exchange) throws IOException {
        String body = new String(exchange.getRequestBody().readAllBytes(), ISO_8859_1);
        long arrived = System.nanoTime();
        if (work.replyMillis() == 0) {
            answer(exchange, body, arrived);
        } else {
            timer.schedule(() -> answer(exchange, body, arrived), work.replyMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private synchronized void answer(HttpExchange exchange, String body, long arrived) {
        String agent = requireNonNullElse(exchange.getRequestHeaders().getFirst("X-Troupe-Agent"), "");
        List<Step> own = steps.computeIfAbsent(agent, id -> new ArrayList<>());
        boolean summary = agent.endsWith("#compact");
        int step = own.size();
        if (!summary && step > 0 && !body.startsWith(Work.textAt(step - 1), body.lastIndexOf(Work.MARK))) {
            faults.add("request " + step + " of " + agent + " does not end with " + Work.pathAt(step - 1));
        }
        if (!body.contains("\"stream\":true")) {
            faults.add(agent + " did not ask for a stream");
        }
        byte[] stream = stream(step, summary || step >= work.reads(), body.length() / BYTES_PER_TOKEN);
        own.add(new Step(arrived, System.nanoTime()));
        try (exchange) {
            exchange.getResponseHeaders().add("Content-Type", "text/event-stream");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(stream);
        } catch (IOException e) {
            faults.add(agent + " did not take its reply: " + e);
        }
    }

    private static byte[] stream(int step, boolean last, int inputTokens) {
        List<String> deltas = last
                ? List.of("'content':'Do'", "'content':'ne.'")
                : List.of(
                        "'tool_calls':[{'index':0,'id':'call_" + step
                                + "','type':'function','function':{'name':'read','arguments':''}}]",
                        "'tool_calls':[{'index':0,'function':{'arguments':'{\\'path\\':'}}]",
                        "'tool_calls':[{'index':0,'function':{'arguments':'\\'" + Work.pathAt(step) + "\\'}'}}]");
        List<String> chunks = new ArrayList<>(List.of(choice("'role':'assistant'", "null")));
        deltas.forEach(delta -> chunks.add(choice(delta, "null")));
        chunks.add(choice("", last ? "'stop'" : "'tool_calls'"));
        chunks.add("'choices':[],'usage':{'prompt_tokens':" + inputTokens + ",'completion_tokens':20,'total_tokens':"
                + (inputTokens + 20) + "}");
        StringBuilder stream = new StringBuilder();
        for (String chunk : chunks) {
            stream.append("data: {'id':'reply-" + step + "','object':'chat.completion.chunk','created':1,")
                    .append("'model':'scripted'," + chunk + "}\n\n");
        }
        return (stream + "data: [DONE]\n\n").replace('\'', '"').getBytes(UTF_8);
    }

    private static String choice(String delta, String finish) {
        return "'choices':[{'index':0,'delta':{" + delta + "},'finish_reason':" + finish + "}]";
    }

    @Override
    public void close() {
        server.stop(0);
        timer.shutdownNow();
    }
}
