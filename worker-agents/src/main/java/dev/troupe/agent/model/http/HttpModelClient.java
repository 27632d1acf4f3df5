package dev.troupe.agent.model.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.agent.model.ModelClient;
import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.model.ModelOutcome.Failed;
import dev.troupe.agent.model.ModelOutcome.Fault;
import dev.troupe.agent.model.ModelRequest;
import dev.troupe.agent.model.ReplyBuilder;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.models.Endpoint;
import dev.troupe.config.models.ModelCatalogue;
import dev.troupe.config.models.ModelInfo;
import dev.troupe.config.models.Models;
import dev.troupe.config.settings.Secrets;
import dev.troupe.support.io.Threads;
import dev.troupe.support.log.Unawaited;
import dev.troupe.support.text.UserError;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * Calls models over HTTP. Threads and connections are made at the first call, and a stream that waits holds no thread.
 *
 * <p>It speaks HTTP/1.1 throughout: many local servers fail on an upgrade, and the JDK's HTTP/2 fails a request past
 * the server's limit of streams where it should open another connection.
 */
public final class HttpModelClient implements ModelClient, AutoCloseable {
    /** A stream is silent while its model thinks, which can take minutes. */
    static final long DEFAULT_IDLE_MILLIS = 600_000;

    private static final Duration CONNECT_TIME = Duration.ofSeconds(30);
    private static final long MAX_CHECK_MILLIS = 1000;
    private static final int THREADS = 3;
    private static final String TUNNEL_SCHEMES = "jdk.http.auth.tunneling.disabledSchemes";

    /** @param template the request without its body, its agent and the endpoint's headers */
    private record Route(
            Endpoint endpoint,
            HttpClient client,
            HttpRequest.Builder template,
            ProviderErrors failures,
            @Nullable KeyCommand keyCommand) {}

    private record Call(
            Route route, ModelRequest request, Listener listener, CompletableFuture<ModelOutcome> outcome) {}

    private final Models models;
    private final List<String> secrets = new CopyOnWriteArrayList<>();
    private final Secrets replySecrets = new Secrets(Map.of(), List.of());
    private final KeyCommands keyCommands;
    private final Proxies proxies;
    private final long idleMillis;
    private final Map<String, Route> routes = new ConcurrentHashMap<>();
    private final Set<StreamingCall> open = ConcurrentHashMap.newKeySet();
    private final Map<String, HttpClient> clientsByScheme = new HashMap<>();
    private final ThreadGroup selectors = new ThreadGroup("troupe-model-selectors");
    private @Nullable ExecutorService workers;
    private @Nullable ScheduledExecutorService timer;
    private volatile boolean closed;

    public HttpModelClient(Models models, Map<String, String> environment) {
        this(models, environment, new KeyCommands(models, environment));
    }

    /** @throws UserError if TROUPE_IDLE_TIME is not a duration */
    public HttpModelClient(Models models, Map<String, String> environment, KeyCommands keyCommands) {
        this.keyCommands = keyCommands;
        this.models = models;
        this.proxies = new Proxies(environment);
        String idle = environment.getOrDefault("TROUPE_IDLE_TIME", "");
        this.idleMillis = idle.isBlank()
                ? DEFAULT_IDLE_MILLIS
                : DocumentNode.scalar("TROUPE_IDLE_TIME", idle).millis();
        keyCommands.onKey(key -> hide(List.of(key)));
    }

    /** Sets up the JDK's client, so that another thread can do that ahead of time. It connects to nothing. */
    public static void preload() {
        Models models = new Models(Map.of(), null, null, ModelCatalogue.builtIn());
        try (HttpModelClient unused = new HttpModelClient(models, Map.of())) {
            unused.client("http");
        }
    }

    @Override
    public CompletableFuture<ModelOutcome> send(ModelRequest request, Listener listener) {
        Route route;
        try {
            route = routes.computeIfAbsent(request.model(), this::route);
        } catch (UserError e) {
            return CompletableFuture.completedFuture(new Failed(Fault.ACCOUNT, String.valueOf(e.getMessage()), 0));
        } catch (UncheckedIOException | RejectedExecutionException e) {
            return CompletableFuture.completedFuture(
                    new Failed(Fault.PASSING, "cannot open a connection: " + e.getMessage(), 0));
        }
        CompletableFuture<ModelOutcome> outcome = new CompletableFuture<>();
        KeyCommand command = route.keyCommand();
        CompletableFuture<String> key = command == null ? CompletableFuture.completedFuture("") : command.key();
        attempt(new Call(route, request, listener, outcome), key, command);
        return outcome;
    }

    /** @param renewer gives a new key if the server refuses this one. It is null if there is no second attempt. */
    private void attempt(Call call, CompletableFuture<String> key, @Nullable KeyCommand renewer) {
        Unawaited.logFailure(
                "Sending a request",
                key.thenAccept(value -> {
                            if (call.outcome().isDone()) {
                                return;
                            }
                            StreamingCall exchange = start(call.route(), call.request(), call.listener(), value);
                            Unawaited.logFailure(
                                    "Cancelling a request", call.outcome().handle((ended, cancelled) -> {
                                        if (cancelled != null) {
                                            exchange.outcome.cancel(true);
                                        }
                                        return ended;
                                    }));
                            Unawaited.logFailure("Taking a reply", exchange.outcome.thenAccept(ended -> {
                                if (renewer != null && exchange.wasUnauthorized() && !closed) {
                                    attempt(call, renewer.renew(key), null);
                                } else {
                                    call.outcome().complete(ended);
                                }
                            }));
                        })
                        .exceptionally(thrown -> {
                            call.outcome()
                                    .complete(unsent(call.route(), requireNonNullElse(thrown.getCause(), thrown)));
                            return null;
                        }));
    }

    private static Failed unsent(Route route, Throwable cause) {
        return cause instanceof UserError
                ? route.failures().of(Fault.ACCOUNT, String.valueOf(cause.getMessage()))
                : route.failures().of(Fault.REJECTED, "could not be sent this request: " + cause);
    }

    /** Ends the calls in flight as passing failures. */
    @Override
    public void close() {
        closed = true;
        open.forEach(HttpModelClient::abandon);
        keyCommands.close();
        synchronized (this) {
            if (workers != null && timer != null) {
                timer.shutdownNow();
                workers.shutdown();
            }
            selectors.interrupt();
            clientsByScheme.clear();
        }
        routes.clear();
    }

    private StreamingCall start(Route route, ModelRequest request, Listener listener, String key) {
        ReplyRedactor redactor = new ReplyRedactor(replySecrets, listener);
        ModelInfo info = models.info(request.model());
        byte[] body = Protocol.encode(request, route.endpoint(), info.effort());
        ReplyBuilder draft = new ReplyBuilder(request, body.length, info, redactor);
        ReplyReader reader = new ReplyReader(Protocol.decoder(route.endpoint().provider(), draft), redactor);
        HttpRequest.Builder post = route.template()
                .copy()
                .header("X-Troupe-Agent", printable(request.agent()))
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        route.endpoint()
                .headers()
                .forEach((name, value) -> post.setHeader(name, value.replace(Endpoint.COMMAND_KEY, key)));
        StreamingCall exchange =
                new StreamingCall(reader, route.failures(), redactor::finish, draft::reportedUsage, open::remove);
        open.add(exchange);
        if (closed) {
            abandon(exchange);
        } else {
            exchange.start(route.client(), post.build());
        }
        return exchange;
    }

    private Route route(String model) {
        Endpoint endpoint = models.endpoint(model);
        hide(models.keys());
        URI proxy = proxies.proxyFor(endpoint.uri());
        String login = proxy == null ? null : proxy.getUserInfo();
        // The JDK reads this once, as its client loads, and by default sends no password to open a tunnel.
        if (login != null && System.getProperty(TUNNEL_SCHEMES) == null) {
            System.setProperty(TUNNEL_SCHEMES, "");
        }
        HttpRequest.Builder template = HttpRequest.newBuilder(endpoint.uri())
                .header("Content-Type", "application/json")
                .header("Accept", "text/event-stream, application/json")
                .header("User-Agent", "troupe");
        if (login != null) {
            String encoded = Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
            template.header("Proxy-Authorization", "Basic " + encoded);
            hide(List.of(encoded, login.substring(login.indexOf(':') + 1)));
        }
        String command = endpoint.options().keyCommand();
        return new Route(
                endpoint,
                client(endpoint.uri().getScheme()),
                template,
                new ProviderErrors(endpoint, secrets),
                command == null ? null : keyCommands.of(command));
    }

    private void hide(List<String> values) {
        secrets.addAll(values);
        replySecrets.add(values);
    }

    private synchronized HttpClient client(String scheme) {
        if (closed) {
            throw new RejectedExecutionException("the model client is closed.");
        }
        if (workers == null) {
            workers = Executors.newFixedThreadPool(THREADS, Threads.named("troupe-model"));
            timer = startTimer();
        }
        HttpClient.Builder builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(CONNECT_TIME)
                .proxy(proxies)
                .executor(workers);
        if (scheme.equals("http")) {
            builder.sslContext(NoTls.context()).sslParameters(new SSLParameters());
        }
        return clientsByScheme.computeIfAbsent(scheme, unused -> build(builder));
    }

    /**
     * Java 17 cannot close a client, and its selector thread would hold up the JVM's exit by 300 ms. That thread joins
     * the group of the one that builds the client, and ends when it is interrupted.
     */
    private HttpClient build(HttpClient.Builder builder) {
        try {
            return CompletableFuture.supplyAsync(builder::build, task -> new Thread(selectors, task).start())
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Checking all streams periodically costs less than a timer for each stream that every piece resets. */
    private ScheduledExecutorService startTimer() {
        ScheduledExecutorService started =
                Executors.newSingleThreadScheduledExecutor(Threads.named("troupe-model-timer"));
        long period = Math.max(1, Math.min(MAX_CHECK_MILLIS, idleMillis / 4));
        Unawaited.repeat(
                "Checking for silent model calls",
                started,
                period,
                () -> open.forEach(exchange -> exchange.check(System.nanoTime(), idleMillis)));
        return started;
    }

    private static void abandon(StreamingCall exchange) {
        exchange.fail("was left before it answered, as the model client closed.");
    }

    private static String printable(String text) {
        StringBuilder ascii = new StringBuilder(text.length());
        text.chars().forEach(c -> ascii.append(c < ' ' || c > '~' ? '?' : (char) c));
        return ascii.toString();
    }
}
