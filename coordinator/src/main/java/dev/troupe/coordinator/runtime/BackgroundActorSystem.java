package dev.troupe.coordinator.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.troupe.support.io.Threads;
import dev.troupe.support.log.Unawaited;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.AskPattern;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** The actor system of a process. It takes a while to start, so it does that while the repository is being read. */
public final class BackgroundActorSystem implements AutoCloseable {
    private static final String SETTINGS = """
            pekko.loglevel = INFO
            pekko.stdout-loglevel = OFF
            pekko.loggers = ["org.apache.pekko.event.slf4j.Slf4jLogger"]
            pekko.logging-filter = "org.apache.pekko.event.slf4j.Slf4jLoggingFilter"
            pekko.use-slf4j = off
            pekko.log-dead-letters = off
            pekko.library-extensions = []
            pekko.actor.typed.library-extensions = []
            pekko.daemonic = on
            pekko.jvm-shutdown-hooks = off
            pekko.coordinated-shutdown.run-by-jvm-shutdown-hook = off
            pekko.scheduler.tick-duration = 50ms
            pekko.actor.default-dispatcher.fork-join-executor.parallelism-min = 2
            pekko.actor.internal-dispatcher.fork-join-executor.parallelism-min = 2
            """;

    private final CompletableFuture<ActorSystem<Void>> system = new CompletableFuture<>();

    private BackgroundActorSystem() {}

    public static BackgroundActorSystem startInBackground() {
        BackgroundActorSystem actors = new BackgroundActorSystem();
        Threads.start("troupe-actors", actors::start);
        return actors;
    }

    private void start() {
        try {
            Config config = ConfigFactory.parseString(defaults() + SETTINGS).resolve();
            system.complete(ActorSystem.create(Behaviors.empty(), "troupe", config));
        } catch (IOException | RuntimeException | LinkageError e) {
            system.completeExceptionally(e);
        }
    }

    /** Pekko's defaults without their comments, which are most of the text, and which its parser is slow to skip. */
    private static String defaults() throws IOException {
        StringBuilder text = new StringBuilder();
        for (URL file :
                Collections.list(BackgroundActorSystem.class.getClassLoader().getResources("reference.conf"))) {
            try (InputStream in = file.openStream()) {
                for (String line : new String(in.readAllBytes(), UTF_8).split("\n")) {
                    String setting = line.trim();
                    if (!setting.isEmpty() && setting.charAt(0) != '#') {
                        text.append(setting).append('\n');
                    }
                }
            }
        }
        return text.toString();
    }

    public <T> ActorRef<T> spawn(Behavior<T> behavior, String name) {
        return system.join().systemActorOf(behavior, name, Props.empty());
    }

    /** Sends a request, and completes with its reply. It fails if the actor has stopped, or does not reply in a day. */
    public <T, R> CompletableFuture<R> ask(ActorRef<T> actor, Function<ActorRef<R>, T> request) {
        return AskPattern.<T, R>ask(
                        actor, request::apply, Duration.ofDays(1), system.join().scheduler())
                .toCompletableFuture();
    }

    @Override
    public void close() {
        // Its threads are daemons, so nobody has to wait for them to end.
        Unawaited.logFailure("Stopping the actors", system.thenAccept(ActorSystem::terminate));
    }
}
