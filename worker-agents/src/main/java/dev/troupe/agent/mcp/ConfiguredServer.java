package dev.troupe.agent.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.mcp.McpConnection.Deadline;
import dev.troupe.config.settings.McpServerConfig;
import dev.troupe.config.settings.Secrets;
import dev.troupe.support.text.UserError;
import dev.troupe.support.text.VariableReferences;
import dev.troupe.workspace.shell.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One configured server, which all agents share. A process that dies or misses a time limit gets no further
 * call, and the next call starts another. A process that missed a limit lives until its other calls have ended.
 */
final class ConfiguredServer {
    private static final String STOPPED = "was stopped";

    private final McpServerConfig config;
    private final Path folder;
    private final Map<String, String> environment;
    private final List<String> commandLine = new ArrayList<>();
    /** The reason that the server cannot be started, or null if there is none. */
    private @Nullable String fault;

    private final List<String> secrets;
    private final ReentrantLock starting = new ReentrantLock();
    /** Each process that may be alive, and how many requests use it. Guarded by this, like the fields below. */
    private final Map<McpConnection, Integer> users = new LinkedHashMap<>();

    private @Nullable McpConnection current;
    private boolean closed;

    /**
     * @param inherited the variables that every server gets
     * @param whole the user's environment, secrets included, which the server's entry may refer to
     */
    ConfiguredServer(McpServerConfig config, Path folder, Map<String, String> inherited, Map<String, String> whole) {
        this.config = config;
        this.folder = folder;
        Map<String, String> own = new TreeMap<>();
        Map<String, String> referred = new TreeMap<>();
        Function<String, @Nullable String> lookUp = name -> referred.computeIfAbsent(name, whole::get);
        try {
            config.environment().forEach((name, value) -> own.put(name, VariableReferences.expand(value, lookUp)));
            for (String word : config.commandLine()) {
                commandLine.add(VariableReferences.expand(
                        word, name -> own.containsKey(name) ? own.get(name) : lookUp.apply(name)));
            }
        } catch (UserError unset) {
            fault = unset.getMessage();
        }
        this.secrets = Stream.concat(secretValues(own), secretValues(referred)).toList();
        this.environment = new TreeMap<>(inherited);
        Programs.restoreLocale(environment);
        environment.putAll(own);
    }

    private static Stream<String> secretValues(Map<String, String> variables) {
        Map<String, String> harmless = new Secrets(variables, List.of()).scrubbed();
        return variables.entrySet().stream()
                .filter(variable -> !harmless.containsKey(variable.getKey()))
                .map(Map.Entry::getValue)
                .filter(value -> value.length() >= Secrets.SHORTEST_KEY_CHARACTERS);
    }

    String name() {
        return config.name();
    }

    /** Redacts the secrets among the server's own variables and among the variables that its entry refers to. */
    String redact(String text) {
        return secrets.stream().reduce(text, (safe, secret) -> safe.replace(secret, Secrets.REDACTED));
    }

    /** Starts the server, and lists its tools. */
    List<JsonNode> start() throws ServerFailure, InterruptedException {
        Deadline deadline = Deadline.in(config.startMillis());
        McpConnection connection = acquire(deadline);
        try {
            return connection.tools(deadline);
        } finally {
            release(connection, false);
        }
    }

    /** @param millisLeft the caller's time limit, which includes the time to start a new process */
    JsonNode call(String tool, JsonNode arguments, long millisLeft) throws ServerFailure, InterruptedException {
        Deadline callers = Deadline.in(millisLeft);
        McpConnection connection = acquire(Deadline.in(Math.min(millisLeft, config.startMillis())));
        long millis = Math.min(config.callMillis(), TimeUnit.NANOSECONDS.toMillis(callers.nanosLeft()));
        boolean failed = false;
        try {
            return connection.call(tool, arguments, Deadline.in(millis));
        } catch (ServerFailure e) {
            failed = e.kind() != ServerFailure.Kind.REFUSED;
            throw e;
        } finally {
            release(connection, failed);
        }
    }

    private McpConnection acquire(Deadline deadline) throws ServerFailure, InterruptedException {
        if (!starting.tryLock(deadline.nanosLeft(), TimeUnit.NANOSECONDS)) {
            throw new ServerFailure(ServerFailure.Kind.LATE, "is still starting");
        }
        try {
            synchronized (this) {
                if (current != null && current.isUsable()) {
                    users.merge(current, 1, Integer::sum);
                    return current;
                }
            }
            McpConnection connection = launch();
            try {
                connection.initialize(deadline);
            } catch (ServerFailure | InterruptedException e) {
                release(connection, true);
                throw e;
            }
            return connection;
        } finally {
            starting.unlock();
        }
    }

    private synchronized McpConnection launch() throws ServerFailure {
        if (closed) {
            throw new ServerFailure(ServerFailure.Kind.GONE, STOPPED);
        }
        if (fault != null) {
            throw new ServerFailure(ServerFailure.Kind.GONE, fault);
        }
        try {
            McpConnection connection = new McpConnection(new ServerProcess(commandLine, folder, environment));
            users.put(connection, 1);
            current = connection;
            return connection;
        } catch (IOException e) {
            throw new ServerFailure(ServerFailure.Kind.GONE, "could not be started: " + e.getMessage());
        }
    }

    /**
     * The last request of a retired process waits for it to exit, so that the next process finds its port or lock
     * free.
     */
    @SuppressWarnings("ReferenceEquality")
    private void release(McpConnection connection, boolean retire) {
        synchronized (this) {
            if (retire && connection == current) {
                current = null;
            }
            if (users.merge(connection, -1, Integer::sum) > 0 || connection == current) {
                return;
            }
        }
        connection.close(STOPPED).join();
        synchronized (this) {
            users.remove(connection);
        }
    }

    /** Completes when all its processes are dead. */
    synchronized CompletableFuture<Void> close() {
        closed = true;
        return CompletableFuture.allOf(users.keySet().stream()
                .map(connection -> connection.close(STOPPED))
                .toArray(CompletableFuture<?>[]::new));
    }
}
