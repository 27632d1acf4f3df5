package dev.troupe.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.app.service.RunService;
import dev.troupe.state.journal.JournalFailure;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.GitFailure;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.util.JavalinException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves one repository's API and the page, on loopback. */
public final class WebServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);

    private static final String ADDRESS = "127.0.0.1";

    private final AccessGuard guard = new AccessGuard();
    private final Api api;
    private final Consumer<String> log;
    private final Javalin javalin;

    /**
     * Returns once it listens.
     *
     * @param port 0 for any that is free
     * @param log takes what the person who started the server should know
     */
    public WebServer(RunService service, int port, Consumer<String> log) {
        this.api = new Api(service);
        this.log = log;
        this.javalin = Javalin.create(this::configure);
        try {
            javalin.start(ADDRESS, port);
        } catch (JavalinException e) {
            throw new UserError(
                    "cannot listen on port " + port + " of " + ADDRESS
                            + ": it is in use, or needs privileges. Give another with --port N, or 0 for any that is free.",
                    e);
        }
    }

    /** Returns the address of the page, including the token. */
    public String url() {
        return "http://" + ADDRESS + ":" + javalin.port() + "/?token=" + guard.token();
    }

    List<Route> routes() {
        return api.routes();
    }

    private void configure(JavalinConfig config) {
        config.startup.showJavalinBanner = false;
        config.startup.showOldJavalinVersionWarning = false;
        config.startup.startupWatcherEnabled = false;
        config.http.prefer405over404 = true;
        config.http.compressionStrategy = CompressionStrategy.NONE;
        config.jetty.modifyServer(server -> server.setErrorHandler(WebServer::refuseMalformed));
        config.routes.before(guard::check);
        config.routes.get("/", context -> PageAssets.send(context, "index.html"));
        config.routes.get(PageAssets.FOLDER + "{name}", context -> PageAssets.send(context, context.pathParam("name")));
        for (Route route : api.routes()) {
            config.routes.addHttpHandler(
                    route.method().equals("GET") ? HandlerType.GET : HandlerType.POST,
                    route.path(),
                    context -> route.action().answer(new ApiRequest(context, route.parameters())));
        }
        config.routes.exception(
                HttpResponseException.class,
                (e, context) -> refuse(
                        context,
                        e.getStatus(),
                        "there is no route " + context.req().getMethod() + " " + Text.line(context.path(), 100)
                                + ". The routes are listed at /api/openapi.json"));
        config.routes.exception(Exception.class, this::fail);
    }

    private void fail(Exception failure, Context context) {
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof ApiError error) {
            refuse(context, error.status(), message);
        } else if (failure instanceof UserError) {
            refuse(context, 400, message);
        } else if (failure instanceof GitFailure
                || failure instanceof JournalFailure
                || failure instanceof UncheckedIOException) {
            refuse(context, 500, message + ". Check the repository and its disk with: troupe doctor");
        } else {
            LOG.error("{} {} failed.", context.req().getMethod(), context.path(), failure);
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            log.accept("troupe: this is a bug in Troupe. The server goes on.\n" + trace);
            refuse(context, 500, "this is a bug in Troupe. The terminal of troupe serve has the details.");
        }
    }

    private static void refuse(Context context, int status, String message) {
        ApiRequest.send(context.status(status), Json.object().put("error", message));
    }

    /** Answers a request that Jetty refuses before any route sees it. */
    private static boolean refuseMalformed(Request request, Response response, Callback done) {
        String message = "the request was not understood (" + request.getAttribute(ErrorHandler.ERROR_MESSAGE)
                + "). Check its address and its headers, and keep them under 8 kB.";
        response.getHeaders().put("Content-Type", "application/json");
        response.write(true, UTF_8.encode(Json.object().put("error", message) + "\n"), done);
        return true;
    }

    /** Stops the server. The runs that it started go on. */
    @Override
    public void close() {
        javalin.stop();
        api.close();
    }
}
