package dev.troupe.cluster.coordinator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.troupe.agent.runtime.RunResources;
import dev.troupe.agent.runtime.SecretFiles;
import dev.troupe.cluster.protocol.CheckoutSettings;
import dev.troupe.cluster.protocol.CopiedFilesArchive;
import dev.troupe.cluster.protocol.FileTransfer;
import dev.troupe.cluster.protocol.Message.Copies;
import dev.troupe.cluster.protocol.Message.FetchObjects;
import dev.troupe.cluster.protocol.Message.Parcel;
import dev.troupe.support.io.Hashes;
import dev.troupe.support.io.Lazy;
import dev.troupe.workspace.git.GitRevision;
import dev.troupe.workspace.git.Packs;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.worktree.Provisioner;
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
final class RepositoryServer {
    /** A node's own global settings must not change what a checkout holds, so the defaults are named too. */
    private static final Map<String, String> SHAPING = Map.of("core.autocrlf", "false", "core.eol", "native");

    private final Repository repository;
    private final Map<String, Repository> byPath = new ConcurrentHashMap<>();
    private final Supplier<CheckoutSettings> layout;
    private final SecretFiles secretFiles;
    private final Supplier<List<String>> committedSecrets;

    RepositoryServer(RunResources resources, String base) {
        this.repository = resources.repository();
        this.secretFiles = resources.secretFiles();
        this.committedSecrets = Lazy.of(() -> resources.secretScanner().heldBy(base));
        this.layout = Lazy.of(() -> describe("", repository, base));
    }

    CheckoutSettings layout() {
        return layout.get();
    }

    /** A node receives these with the code anyway, and must know them to keep them from the model. */
    List<String> committedSecrets() {
        return committedSecrets.get();
    }

    private CheckoutSettings describe(String path, Repository own, String commit) {
        byPath.put(path, own);
        Map<String, String> config = new TreeMap<>(own.identity());
        SHAPING.forEach((key, fallback) -> config.put(key, own.config().getOrDefault(key, fallback)));
        Path gitDirectory = own.gitDirectory();
        String shallow = textOf(gitDirectory.resolve("shallow"));
        Map<String, String> files = Map.of(
                "shallow",
                shallow,
                CheckoutSettings.USERS_ATTRIBUTES,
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
        return new CheckoutSettings(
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

    private List<CheckoutSettings> submodules(String path, Repository own, String commit) {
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

    Parcel pack(FileTransfer fileTransfer, FetchObjects request) throws IOException {
        Packs packs = new Packs(requireNonNull(byPath.get(request.path())));
        return fileTransfer.offer(file -> packs.write(request.wants(), request.haves(), file));
    }

    Copies copies(FileTransfer fileTransfer, List<String> paths) throws IOException {
        List<String> parts = paths.stream()
                .flatMap(path -> Provisioner.untrackedParts(repository, repository.git(), path).stream())
                .toList();
        return new Copies(
                parts,
                fileTransfer.offer(file -> CopiedFilesArchive.write(repository.checkout(), parts, file)),
                secretFiles.heldBy(paths));
    }

    /** Takes in a node's snapshot, synced and pinned, as a worktree here would have left it. */
    void keep(FileTransfer fileTransfer, Parcel pack, String ref, String snapshot) throws IOException {
        fileTransfer.receive(pack, new Packs(repository)::read);
        repository.refs().set(ref, snapshot);
    }
}
