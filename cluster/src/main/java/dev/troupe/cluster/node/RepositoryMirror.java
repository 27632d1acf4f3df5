package dev.troupe.cluster.node;

import dev.troupe.cluster.protocol.CheckoutSettings;
import dev.troupe.cluster.protocol.CopiedFilesArchive;
import dev.troupe.cluster.protocol.FileTransfer;
import dev.troupe.cluster.protocol.Link;
import dev.troupe.cluster.protocol.Message.Copies;
import dev.troupe.cluster.protocol.Message.FetchCopies;
import dev.troupe.cluster.protocol.Message.FetchObjects;
import dev.troupe.cluster.protocol.Message.Parcel;
import dev.troupe.config.settings.Secrets;
import dev.troupe.support.io.Folders;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.Packs;
import dev.troupe.workspace.git.Refs;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.worktree.WorktreePool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A node's copy of one repository's objects, which outlives runs. During a run it has a checkout that holds nothing but
 * the files of {@code copy} and the submodules' mirrors, so worktrees are made from it as from a user's own.
 */
final class RepositoryMirror {
    /** Stands in for a run's id in the refs that keep objects for the next run. */
    static final String KEPT = "kept";

    private static final int MAX_HAVES = 12;

    /** Two runs of one repository may start or end on a node at the same moment. */
    private static final Object UPKEEP = new Object();

    private final CheckoutSettings layout;
    private final String run;
    private final Repository repository;
    private final Link link;
    private final FileTransfer fileTransfer;
    private final List<RepositoryMirror> submodules = new ArrayList<>();
    private final Map<List<String>, List<String>> copies = new HashMap<>();

    /** Commits that are here with all their files and history, the latest last. */
    private final Set<String> whole = new LinkedHashSet<>();

    private RepositoryMirror(
            CheckoutSettings layout, String run, Repository repository, Link link, FileTransfer fileTransfer) {
        this.layout = layout;
        this.run = run;
        this.repository = repository;
        this.link = link;
        this.fileTransfer = fileTransfer;
    }

    /** Makes or finds the mirror, and brings it up to the run's base. */
    static RepositoryMirror open(
            CheckoutSettings layout,
            String run,
            Path checkout,
            NodeEnvironment runEnvironment,
            Link link,
            FileTransfer fileTransfer)
            throws IOException {
        Path home = runEnvironment.folder().repository(layout.key());
        Path store = home.resolve("git");
        // The worktrees go beside the objects, so that both can be dropped together.
        Map<String, String> environment = new HashMap<>(runEnvironment.environment());
        environment.put("XDG_STATE_HOME", home.toString());
        Files.createDirectories(checkout);
        RepositoryMirror mirror;
        synchronized (UPKEEP) {
            configure(store, layout, Git.in(checkout, environment));
            Files.writeString(checkout.resolve(".git"), "gitdir: " + store + "\n");
            mirror = new RepositoryMirror(layout, run, Repository.find(checkout, environment), link, fileTransfer);
            // The first reading is kept, and must not fall into another run's rewrite of the file.
            mirror.repository.config();
        }
        mirror.catchUp();
        for (CheckoutSettings submodule : layout.submodules()) {
            Path below = checkout.resolve(Path.of(layout.path()).relativize(Path.of(submodule.path())));
            mirror.submodules.add(open(submodule, run, below, runEnvironment, link, fileTransfer));
        }
        return mirror;
    }

    private static void configure(Path store, CheckoutSettings layout, Git git) throws IOException {
        Files.createDirectories(store);
        Folders.delete(store.resolve("config.lock"));
        git.text(
                "init",
                "--quiet",
                "--bare",
                "--template=",
                "--initial-branch=troupe/none",
                "--object-format=" + layout.objectFormat(),
                store.toString());
        Map<String, String> config = new TreeMap<>(layout.config());
        config.putAll(Map.of(
                "core.bare",
                "false",
                "core.excludesFile",
                "/dev/null",
                "core.attributesFile",
                store.resolve(CheckoutSettings.USERS_ATTRIBUTES).toString()));
        config.forEach((key, value) ->
                git.text("config", "--file", store.resolve("config").toString(), "--", key, value));
        layout.files().forEach((path, text) -> {
            if (text.isEmpty()) {
                Folders.delete(store.resolve(path));
            } else {
                Folders.publish(store.resolve(path), text);
            }
        });
    }

    private void catchUp() throws IOException {
        Refs refs = repository.refs();
        refs.clearLocks(run);
        whole.addAll(refs.pins(KEPT).values());
        Map<String, String> had = refs.named();
        Map<String, String> fresh = new TreeMap<>(layout.refs());
        fresh.entrySet().removeAll(had.entrySet());
        fetch(Stream.concat(Stream.of(layout.commit()), fresh.values().stream()).toList());
        whole.removeAll(fresh.values());
        add(layout.commit());
        fresh.put(Refs.pin(run, "base"), layout.commit());
        fresh.put(Refs.pin(KEPT, "base"), layout.commit());
        synchronized (UPKEEP) {
            refs.clearLocks(KEPT);
            refs.deleteAll(had.keySet().stream()
                    .filter(ref -> !layout.refs().containsKey(ref))
                    .toList());
            refs.setAll(fresh);
        }
    }

    Repository repository() {
        return repository;
    }

    /** Gets whatever these commits need that is not here. Agents that start on one tip wait for one transfer. */
    synchronized void fetch(Collection<String> commits) throws IOException {
        List<String> wants = commits.stream()
                .filter(commit -> !whole.contains(commit))
                .distinct()
                .toList();
        if (!wants.isEmpty()) {
            List<String> haves =
                    whole.stream().skip(Math.max(0, whole.size() - MAX_HAVES)).toList();
            fileTransfer.receive(
                    link.call(new FetchObjects(layout.path(), wants, haves), Parcel.class),
                    new Packs(repository)::read);
            wants.forEach(this::add);
        }
    }

    private synchronized void add(String commit) {
        whole.remove(commit);
        whole.add(commit);
    }

    /** A snapshot that was made here, for the coordinator. */
    Parcel pack(String snapshot) throws IOException {
        add(snapshot);
        return fileTransfer.offer(file -> new Packs(repository).writeStep(snapshot, file));
    }

    /** Gets the files of {@code copy}, adds their secrets to those known, and returns their paths. */
    synchronized List<String> copy(List<String> paths, Secrets secrets) throws IOException {
        if (!paths.isEmpty() && !copies.containsKey(paths)) {
            Copies answer = link.call(new FetchCopies(paths), Copies.class);
            secrets.add(answer.secrets());
            fileTransfer.receive(answer.archive(), archive -> CopiedFilesArchive.read(archive, repository.checkout()));
            copies.put(paths, answer.paths());
        }
        return copies.getOrDefault(paths, paths);
    }

    /** Lets go of the run's snapshots, and keeps the latest commit for the next run. */
    synchronized void close() throws IOException {
        for (RepositoryMirror submodule : submodules) {
            submodule.close();
        }
        if (!copies.isEmpty()) {
            // They may hold secrets, and setup may have spread those.
            try (WorktreePool pool = new WorktreePool(repository)) {
                pool.removeIdle();
            }
        }
        synchronized (UPKEEP) {
            Refs refs = repository.refs();
            refs.set(Refs.pin(KEPT, "last"), List.copyOf(whole).get(whole.size() - 1));
            refs.deleteAll(refs.pins(run).keySet());
            repository.git().configured("gc.auto=6700", "gc.autoDetach=false").attempt("gc", "--auto", "--quiet");
        }
    }
}
