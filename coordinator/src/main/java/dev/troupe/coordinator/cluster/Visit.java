package dev.troupe.coordinator.cluster;

import dev.troupe.agent.runtime.Bulletin;
import dev.troupe.agent.runtime.Workers;
import dev.troupe.config.Folders;
import dev.troupe.config.Threads;
import dev.troupe.coordinator.cluster.Message.Begin;
import dev.troupe.coordinator.cluster.Message.Halt;
import dev.troupe.coordinator.cluster.Message.Heard;
import dev.troupe.coordinator.cluster.Message.ReadPiece;
import dev.troupe.coordinator.cluster.Message.Ready;
import dev.troupe.coordinator.cluster.Message.Start;
import dev.troupe.coordinator.cluster.Message.Stopped;
import dev.troupe.state.run.AgentIds;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.pekko.actor.typed.ActorSystem;

/** A run's stay on a node. It ends with its link: commands are killed, and nothing of it is left but git objects. */
final class Visit {
    private final String run;
    private final NodeSite site;
    private final Slots slots;
    private final ActorSystem<?> system;
    private final Path folder;
    private final Link link = new Link(this::handle);
    private final Parcels parcels;
    private final Workers chores = new Workers();
    private final Bulletin bulletin = new Bulletin();
    private final Map<String, Shift> shifts = new ConcurrentHashMap<>();
    private final CompletableFuture<Void> before;
    private final CompletableFuture<Void> ended;
    private volatile CompletableFuture<Outpost> outpost = CompletableFuture.failedFuture(new Link.Closed());

    /** @param before completes when an earlier stay of this run has been cleared away */
    Visit(String run, NodeSite site, Slots slots, ActorSystem<?> system, CompletableFuture<Void> before) {
        this.run = run;
        this.site = site;
        this.slots = slots;
        this.system = system;
        this.before = before;
        this.folder = site.folder().runs().resolve(UUID.randomUUID().toString().substring(0, 8));
        this.parcels = new Parcels(link, folder.resolve("parcels"));
        this.ended = link.closed().thenRunAsync(this::clear, task -> Threads.start("troupe-visit", task));
    }

    Link link() {
        return link;
    }

    CompletableFuture<Void> ended() {
        return ended;
    }

    private CompletableFuture<? extends Message> handle(Message message) {
        if (message instanceof Heard heard) {
            bulletin.accept(heard.entry().entry());
        } else if (message instanceof Halt halt) {
            Optional.ofNullable(shifts.get(halt.agent()))
                    .filter(shift -> shift.attempt() == halt.attempt())
                    .ifPresent(Shift::halt);
        } else if (message instanceof Start start) {
            return start(start);
        } else if (message instanceof ReadPiece request) {
            return chores.quickly(() -> parcels.read(request));
        } else {
            outpost = before.thenCompose(cleared -> chores.slowly(() -> open((Begin) message)));
            return outpost.thenApply(ready -> new Ready(slots.count(), ready.ownModel()));
        }
        return Link.DONE;
    }

    private Outpost open(Begin terms) throws IOException {
        try {
            Outpost opened = new Outpost(site, terms, folder, link, parcels, bulletin);
            site.log().accept("Serving the run " + run + ".");
            return opened;
        } catch (IOException | RuntimeException e) {
            site.log().accept("Cannot serve the run " + run + ": " + Link.describe(e));
            throw e;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Shift.stopped() has the outcome.
    private CompletableFuture<Stopped> start(Start start) {
        Shift shift = new Shift(start);
        Shift earlier = shifts.put(start.agent(), shift);
        Outpost ready = outpost.join();
        // Two actors of one agent would share its worktree.
        (earlier == null ? Link.DONE : earlier.stopped())
                .thenRun(() -> shift.begin(
                        slots,
                        folder + " " + AgentIds.root(start.agent()),
                        chores,
                        system,
                        supervisor -> ready.prepare(start, supervisor)));
        shift.stopped().thenRun(() -> shifts.remove(start.agent(), shift));
        if (link.closed().isDone()) {
            shift.halt();
        }
        return shift.stopped().copy();
    }

    private void clear() {
        try {
            before.join();
            List.copyOf(shifts.values()).forEach(Shift::halt);
            shifts.values().forEach(shift -> shift.stopped().join());
            Optional<Outpost> opened = outpost.handle((ready, failure) -> Optional.ofNullable(ready))
                    .join();
            chores.close();
            try {
                if (opened.isPresent()) {
                    opened.get().close();
                }
            } finally {
                Folders.delete(folder);
            }
            opened.ifPresent(ready -> site.log().accept("Done with the run " + run + "."));
        } catch (IOException | RuntimeException e) {
            site.log().accept("Could not clear up after the run " + run + ": " + Link.describe(e));
        }
    }
}
