package dev.troupe.cluster.node;

import dev.troupe.cluster.membership.Membership;
import dev.troupe.cluster.membership.MutualTls;
import dev.troupe.cluster.membership.SeedNodes;
import dev.troupe.cluster.protocol.LinkActor;
import dev.troupe.cluster.protocol.NodeDirectory;
import dev.troupe.cluster.protocol.ProtocolVersion;
import dev.troupe.config.models.ModelCatalogue;
import dev.troupe.config.models.Models;
import dev.troupe.config.settings.Configuration;
import dev.troupe.config.settings.Directories;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.SandboxMode;
import dev.troupe.config.settings.Settings;
import dev.troupe.support.log.Unawaited;
import dev.troupe.support.text.HostPort;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.shell.Sandbox;
import dev.troupe.workspace.shell.SandboxOpenings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;

/** A process that runs other machines' tasks, for any number of runs, until it is closed. */
public final class WorkerNode implements AutoCloseable {
    private static final long SECONDS_TO_STOP = 4;

    private record OpenLink(
            ActorRef<LinkActor.Command> coordinator, ActorRef<LinkActor.Command> linkActor, NodeSession session) {}

    private final HostPort listen;
    private final NodeEnvironment node;
    private final NodeSlots slots;
    private final Membership membership;
    private final Map<String, OpenLink> sessions = new ConcurrentHashMap<>();
    private volatile boolean closed;

    /**
     * @param folder holds the cluster's certificates
     * @throws UserError if the settings cannot work
     */
    public WorkerNode(Path folder, Settings settings, Map<String, String> environment, Consumer<String> log)
            throws IOException {
        String given = settings.text(Option.LISTEN);
        if (given == null || HostPort.parse(given).port() == 0) {
            throw new UserError(
                    "a node needs a fixed address at which the others reach it, as in: --listen 10.0.0.5:7355");
        }
        listen = HostPort.parse(given);
        MutualTls tls = new MutualTls(folder, ProtocolVersion.current());
        Repository.checkGit(folder, environment);
        Path state = new Directories(environment).state();
        SandboxOpenings openings = SandboxOpenings.of(settings);
        openings.check(Sandbox.withCluster(environment, folder.toString()), List.of());
        Sandbox sandbox = settings.sandbox() == SandboxMode.OFF
                ? Sandbox.none()
                : Sandbox.detect(Sandbox.withCluster(environment, folder.toString()), state)
                        .opening(openings);
        if (settings.sandbox() == SandboxMode.ON && !sandbox.active()) {
            throw new UserError("--sandbox on needs a sandbox. The sandbox: " + sandbox.description());
        }
        ModelCatalogue catalogue =
                Configuration.load(Map.of(), environment, null).catalogue();
        String model = settings.text(Option.MODEL);
        if (model != null) {
            new Models(environment, model, settings.text(Option.BASE_URL), catalogue).endpoint(model);
        }
        Path nodes = state.resolve("nodes");
        SeedNodes seedNodes = new SeedNodes(
                settings.addresses(Option.JOIN),
                List.of(),
                nodes.resolve("peers").resolve(listen.toString()));
        membership = new Membership(Membership.Role.NODE, listen, tls, seedNodes, new MembershipListener());
        slots = new NodeSlots(settings.count(Option.SLOTS));
        node = new NodeEnvironment(environment, settings, catalogue, sandbox, NodeFolder.claim(nodes), log);
    }

    public Sandbox sandbox() {
        return node.sandbox();
    }

    /** Returns once runs can find this node. */
    public void join() throws InterruptedException {
        membership.join();
    }

    private void onHello(ActorSystem<?> system, LinkActor.Hello hello) {
        OpenLink earlier = sessions.get(hello.name());
        if (earlier != null && earlier.coordinator().equals(hello.end())) {
            earlier.linkActor().tell(new LinkActor.ResendHello());
        } else if (!closed) {
            // Only one process can drive a run, so an earlier coordinator of this one is dead.
            Optional.ofNullable(earlier).ifPresent(open -> open.session().link().close());
            NodeSession session = new NodeSession(
                    hello.name(),
                    node,
                    slots,
                    system,
                    earlier == null
                            ? CompletableFuture.completedFuture(null)
                            : earlier.session().ended());
            ActorRef<LinkActor.Command> linkActor = session.link()
                    .start(system, link -> LinkActor.create(link, listen.toString(), hello.end(), name -> {}));
            linkActor.tell(hello);
            OpenLink open = new OpenLink(hello.end(), linkActor, session);
            sessions.put(hello.name(), open);
            Unawaited.logFailure(
                    "Forgetting a session", session.ended().thenRun(() -> sessions.remove(hello.name(), open)));
        }
    }

    /** Hands the node's tasks back to their runs, kills their commands, and leaves the cluster. */
    @Override
    public void close() throws IOException {
        closed = true;
        List<NodeSession> all =
                sessions.values().stream().map(OpenLink::session).toList();
        all.forEach(session -> session.link().close());
        CompletableFuture.allOf(all.stream().map(NodeSession::ended).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, SECONDS_TO_STOP, TimeUnit.SECONDS)
                .join();
        membership.close();
        node.folder().close();
    }

    private final class MembershipListener implements Membership.Listener {
        @Override
        public void joined(ActorSystem<Void> system) {
            NodeDirectory.register(system, hello -> onHello(system, hello));
        }

        @Override
        public boolean isBusy() {
            return !sessions.isEmpty();
        }

        @Override
        public void notice(String text) {
            node.log().accept(text);
        }
    }
}
