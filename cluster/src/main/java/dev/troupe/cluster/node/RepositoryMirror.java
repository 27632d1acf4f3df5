package dev.troupe.cluster.node;

import dev.troupe.cluster.protocol.CheckoutSettings;
import dev.troupe.cluster.protocol.CopiedFilesArchive;
import dev.troupe.cluster.protocol.FileTransfer;
import dev.troupe.cluster.protocol.Link;
import dev.troupe.cluster.protocol.Message.CopiedFiles;
import dev.troupe.cluster.protocol.Message.FetchCopies;
import dev.troupe.cluster.protocol.Message.FetchObjects;
import dev.troupe.cluster.protocol.Message.OfferedFile;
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
 * A node's copy of one repository's objects, which is kept from run to run. During a run it has a checkout that holds
 * only the files of {@code copy} and the mirrors of submodules. Worktrees are made from that checkout in the same way
 * as from a user's own.
 */
final class RepositoryMirror {
    /** This takes the place of a run's id in the refs that keep objects for the next run. */
    static final String KEPT = "kept";

    private static final int MAX_HAVES = 12;

    /** Two runs of one repository may start or end on a node at the same moment. */
    private static final Object MAINTENANCE_LOCK = new Object();

    private final CheckoutSettings checkoutSettings;
    private final String run;
    private final Repository repository;
    private final Link link;
    private final FileTransfer fileTransfer;
    private final List<RepositoryMirror> submodules = new ArrayList<>();
    private final Map<List<String>, List<String>> copies = new HashMap<>();

    /** The commits that are here with all their files and history, with the most recent last. */
    private final Set<String> complete = new LinkedHashSet<>();

    private RepositoryMirror(
            CheckoutSettings checkoutSettings,
            String run,
            Repository repository,
            Link link,
            FileTransfer fileTransfer) {
        this.checkoutSettings = checkoutSettings;
        this.run = run;
        this.repository = repository;
        this.link = link;
        this.fileTransfer = fileTransfer;
    }

    /** Makes or finds the mirror, and brings it up to the run's base. */
    static RepositoryMirror open(
            CheckoutSettings checkoutSettings,
            String run,
            Path checkout,
            NodeEnvironment node,
            Link link,
            FileTransfer fileTransfer)
            throws IOException {
        Path home = node.folder().repository(checkoutSettings.key());
        Path store = home.resolve("git");
        // The worktrees go beside the objects, so that both can be dropped together.
        Map<String, String> environment = new HashMap<>(node.environment());
        environment.put("XDG_STATE_HOME", home.toString());
        Files.createDirectories(checkout);
        RepositoryMirror mirror;
        synchronized (MAINTENANCE_LOCK) {
            configure(store, checkoutSettings, Git.in(checkout, environment));
            Files.writeString(checkout.resolve(".git"), "gitdir: " + store + "\n");
            mirror = new RepositoryMirror(
                    checkoutSettings, run, Repository.find(checkout, environment), link, fileTransfer);
            // The config is cached when first read. Read it under the lock, so that no other run is rewriting the file.
            mirror.repository.config();
        }
        mirror.catchUp();
        for (CheckoutSettings submodule : checkoutSettings.submodules()) {
            Path below = checkout.resolve(Path.of(checkoutSettings.path()).relativize(Path.of(submodule.path())));
            mirror.submodules.add(open(submodule, run, below, node, link, fileTransfer));
        }
        return mirror;
    }

    private static void configure(Path store, CheckoutSettings checkoutSettings, Git git) throws IOException {
        Files.createDirectories(store);
        Folders.delete(store.resolve("config.lock"));
        git.text(
                "init",
                "--quiet",
                "--bare",
                "--template=",
                "--initial-branch=troupe/none",
                "--object-format=" + checkoutSettings.objectFormat(),
                store.toString());
        Map<String, String> config = new TreeMap<>(checkoutSettings.config());
        config.putAll(Map.of(
                "core.bare",
                "false",
                "core.excludesFile",
                "/dev/null",
                "core.attributesFile",
                store.resolve(CheckoutSettings.USERS_ATTRIBUTES).toString()));
        config.forEach((key, value) ->
                git.text("config", "--file", store.resolve("config").toString(), "--", key, value));
        checkoutSettings.files().forEach((path, text) -> {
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
        complete.addAll(refs.pins(KEPT).values());
        Map<String, String> had = refs.named();
        Map<String, String> fresh = new TreeMap<>(checkoutSettings.refs());
        fresh.entrySet().removeAll(had.entrySet());
        fetch(Stream.concat(Stream.of(checkoutSettings.commit()), fresh.values().stream())
                .toList());
        complete.removeAll(fresh.values());
        add(checkoutSettings.commit());
        fresh.put(Refs.pin(run, "base"), checkoutSettings.commit());
        fresh.put(Refs.pin(KEPT, "base"), checkoutSettings.commit());
        synchronized (MAINTENANCE_LOCK) {
            refs.clearLocks(KEPT);
            refs.deleteAll(had.keySet().stream()
                    .filter(ref -> !checkoutSettings.refs().containsKey(ref))
                    .toList());
            refs.setAll(fresh);
        }
    }

    Repository repository() {
        return repository;
    }

    /**
     * Fetches the objects that these commits need and the mirror lacks. Agents that start on the same commit share one
     * transfer.
     */
    synchronized void fetch(Collection<String> commits) throws IOException {
        List<String> wants = commits.stream()
                .filter(commit -> !complete.contains(commit))
                .distinct()
                .toList();
        if (!wants.isEmpty()) {
            List<String> haves = complete.stream()
                    .skip(Math.max(0, complete.size() - MAX_HAVES))
                    .toList();
            fileTransfer.receive(
                    link.call(new FetchObjects(checkoutSettings.path(), wants, haves), OfferedFile.class),
                    new Packs(repository)::read);
            wants.forEach(this::add);
        }
    }

    private synchronized void add(String commit) {
        complete.remove(commit);
        complete.add(commit);
    }

    /** Packs a snapshot that was made on this node, to be sent to the coordinator. */
    OfferedFile pack(String snapshot) throws IOException {
        add(snapshot);
        return fileTransfer.offer(file -> new Packs(repository).writeStep(snapshot, file));
    }

    /** Gets the files of {@code copy}, adds their secrets to those known, and returns their paths. */
    synchronized List<String> copy(List<String> paths, Secrets secrets) throws IOException {
        if (!paths.isEmpty() && !copies.containsKey(paths)) {
            CopiedFiles answer = link.call(new FetchCopies(paths), CopiedFiles.class);
            secrets.add(answer.secrets());
            fileTransfer.receive(answer.archive(), archive -> CopiedFilesArchive.read(archive, repository.checkout()));
            copies.put(paths, answer.paths());
        }
        return copies.getOrDefault(paths, paths);
    }

    /** Deletes the refs to the run's snapshots, and keeps the latest commit for the next run. */
    synchronized void close() throws IOException {
        for (RepositoryMirror submodule : submodules) {
            submodule.close();
        }
        if (!copies.isEmpty()) {
            // The copied files may hold secrets, which setup may have spread through the worktrees.
            try (WorktreePool pool = new WorktreePool(repository)) {
                pool.removeIdle();
            }
        }
        synchronized (MAINTENANCE_LOCK) {
            Refs refs = repository.refs();
            refs.set(Refs.pin(KEPT, "last"), List.copyOf(complete).get(complete.size() - 1));
            refs.deleteAll(refs.pins(run).keySet());
            repository.git().configured("gc.auto=6700", "gc.autoDetach=false").attempt("gc", "--auto", "--quiet");
        }
    }
}
