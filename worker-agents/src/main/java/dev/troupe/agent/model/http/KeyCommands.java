package dev.troupe.agent.model.http;

import dev.troupe.config.models.Models;
import dev.troupe.config.settings.Secrets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The key commands of the user's config, and the keys that they have printed. It is thread-safe. */
public final class KeyCommands implements AutoCloseable {
    private final Models models;
    private final Map<String, String> environment;
    private final Map<String, KeyCommand> byText = new HashMap<>();
    private final List<String> keys = new ArrayList<>();
    private final List<Consumer<String>> listeners = new ArrayList<>();

    public KeyCommands(Models models, Map<String, String> environment) {
        this.models = models;
        this.environment = environment;
    }

    /**
     * Returns the secrets of the environment and the config, which also get each key that a command prints later.
     *
     * <p>It first waits for every command that has not run yet, so that a key is known before any text or variable can
     * give it away. A command that fails is no error until a model call needs its key.
     *
     * @param allowedNames variables that reach commands even if they hold a secret
     */
    public Secrets secrets(List<String> allowedNames) {
        Secrets secrets = new Secrets(environment, allowedNames, models.keys());
        onKey(secrets::withhold);
        CompletableFuture.allOf(models.catalogue().keyCommands().stream()
                        .map(text -> of(text).firstKey())
                        .toArray(CompletableFuture<?>[]::new))
                .exceptionally(failure -> null)
                .join();
        return secrets;
    }

    /** Gives the listener the keys so far, and each later one before any request uses it. */
    synchronized void onKey(Consumer<String> listener) {
        keys.forEach(listener);
        listeners.add(listener);
    }

    synchronized KeyCommand of(String command) {
        return byText.computeIfAbsent(command, text -> new KeyCommand(text, environment, this::announce));
    }

    /** Ends the commands that are still running. */
    @Override
    public synchronized void close() {
        byText.values().forEach(KeyCommand::close);
    }

    private synchronized void announce(String key) {
        keys.add(key);
        listeners.forEach(listener -> listener.accept(key));
    }
}
