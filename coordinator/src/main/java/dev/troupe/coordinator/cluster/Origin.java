package dev.troupe.coordinator.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.troupe.agent.git.GitRevision;
import dev.troupe.agent.git.Packs;
import dev.troupe.agent.git.Repository;
import dev.troupe.agent.runtime.SecretFiles;
import dev.troupe.agent.runtime.Workshop;
import dev.troupe.agent.workspace.Provisioner;
import dev.troupe.config.Hashes;
import dev.troupe.config.Lazy;
import dev.troupe.coordinator.cluster.Message.Copies;
import dev.troupe.coordinator.cluster.Message.FetchObjects;
import dev.troupe.coordinator.cluster.Message.Parcel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The user's repository as nodes draw on it. Every method blocks. */
final class Origin {
    /** A node's own global settings must not change what a checkout holds, so the defaults are named too. */
    private static final Map<String, String> SHAPING = Map.of("core.autocrlf", "false", "core.eol", "native");

    private final Repository repository;
    private final Map<String, Repository> byPath = new ConcurrentHashMap<>();
    private final Supplier<Layout> layout;
    private final SecretFiles secretFiles;
    private final Supplier<List<String>> committedSecrets;

    Origin(Workshop workshop, String base) {
        this.repository = workshop.repository();
        this.secretFiles = workshop.secretFiles();
        this.committedSecrets = Lazy.of(() -> workshop.secretScanner().heldBy(base));
        this.layout = Lazy.of(() -> describe("", repository, base));
    }

    Layout layout() {
        return layout.get();
    }

    /** A node receives these with the code anyway, and must know them to keep them from the model. */
    List<String> committedSecrets() {
        return committedSecrets.get();
    }

    private Layout describe(String path, Repository own, String commit) {
        byPath.put(path, own);
        Map<String, String> config = new TreeMap<>(own.identity());
        SHAPING.forEach((key, fallback) -> config.put(key, own.config().getOrDefault(key, fallback)));
        Path gitDirectory = own.gitDirectory();
        String shallow = textOf(gitDirectory.resolve("shallow"));
        Map<String, String> files = Map.of(
                "shallow",
                shallow,
                Layout.USERS_ATTRIBUTES,
                textOf(own.usersFile("attributes")),
                "info/attributes",
                textOf(gitDirectory.resolve("info/attributes")),
                "info/exclude",
                textOf(own.usersFile("ignore")) + "\n" + textOf(gitDirectory.resolve("info/exclude")));
        // Two projects can have one path on two machines, but not one first commit. A mirror of a shallow or partial
        // history would pass for whole once more has been fetched.
        String first =
                own.isPartialClone() ? commit : own.git().text("rev-list", "--first-parent", "--max-parents=0", commit);
        String identity = String.join("\n", gitDirectory.toString(), first, shallow);
        return new Layout(
                path,
                own.checkout().toString(),
                Hashes.shortOf(identity, 16),
                commit,
                own.config().getOrDefault("extensions.objectformat", "sha1"),
                config,
                files,
                own.refs().named("--merged", commit),
                submodules(path, own, commit));
    }

    private List<Layout> submodules(String path, Repository own, String commit) {
        if (!Files.exists(own.checkout().resolve(".gitmodules"))) {
            return List.of();
        }
        return new GitRevision(own, commit)
                .items().stream()
                        .filter(item -> item.isSubmodule()
                                && Files.exists(
                                        own.checkout().resolve(item.path()).resolve(".git")))
                        .map(item -> describe(
                                Path.of(path, item.path()).toString(),
                                Repository.find(own.checkout().resolve(item.path()), own.environment()),
                                item.id()))
                        .toList();
    }

    private static String textOf(Path file) {
        try {
            return Files.isRegularFile(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Parcel pack(Parcels parcels, FetchObjects request) throws IOException {
        Packs packs = new Packs(requireNonNull(byPath.get(request.path())));
        return parcels.offer(file -> packs.write(request.wants(), request.haves(), file));
    }

    Copies copies(Parcels parcels, List<String> paths) throws IOException {
        List<String> parts = paths.stream()
                .flatMap(path -> Provisioner.untrackedParts(repository, repository.git(), path).stream())
                .toList();
        return new Copies(
                parts,
                parcels.offer(file -> Archive.write(repository.checkout(), parts, file)),
                secretFiles.heldBy(paths));
    }

    /** Takes in a node's snapshot, synced and pinned, as a worktree here would have left it. */
    void keep(Parcels parcels, Parcel pack, String ref, String snapshot) throws IOException {
        parcels.receive(pack, new Packs(repository)::read);
        repository.refs().set(ref, snapshot);
    }
}
