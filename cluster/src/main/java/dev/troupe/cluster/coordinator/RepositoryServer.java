package dev.troupe.cluster.coordinator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.troupe.agent.runtime.RunResources;
import dev.troupe.agent.runtime.SecretFiles;
import dev.troupe.cluster.protocol.CheckoutSettings;
import dev.troupe.cluster.protocol.CopiedFilesArchive;
import dev.troupe.cluster.protocol.FileTransfer;
import dev.troupe.cluster.protocol.Message.CopiedFiles;
import dev.troupe.cluster.protocol.Message.FetchObjects;
import dev.troupe.cluster.protocol.Message.OfferedFile;
import dev.troupe.support.io.Hashes;
import dev.troupe.support.io.Lazy;
import dev.troupe.workspace.git.GitRevision;
import dev.troupe.workspace.git.Packs;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.worktree.CheckoutCopier;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Serves the user's repository to nodes, and stores the snapshots that they send back. Every method blocks. */
final class RepositoryServer {
    /** A node's own git settings must not change what a checkout holds, so these are sent even at their defaults. */
    private static final Map<String, String> CHECKOUT_DEFAULTS = Map.of("core.autocrlf", "false", "core.eol", "native");

    private final Repository repository;
    private final Map<String, Repository> byPath = new ConcurrentHashMap<>();
    private final Supplier<CheckoutSettings> checkoutSettings;
    private final SecretFiles secretFiles;
    private final Supplier<List<String>> committedSecrets;

    RepositoryServer(RunResources resources, String base) {
        this.repository = resources.repository();
        this.secretFiles = resources.secretFiles();
        this.committedSecrets = Lazy.of(() -> resources.secretScanner().heldBy(base));
        this.checkoutSettings = Lazy.of(() -> describe("", repository, base));
    }

    CheckoutSettings checkoutSettings() {
        return checkoutSettings.get();
    }

    /**
     * Returns the secrets that the base commit holds. A node gets them with the code anyway, and must know them to keep
     * them from the model.
     */
    List<String> committedSecrets() {
        return committedSecrets.get();
    }

    private CheckoutSettings describe(String path, Repository own, String commit) {
        byPath.put(path, own);
        Map<String, String> config = new TreeMap<>(own.identity());
        CHECKOUT_DEFAULTS.forEach(
                (key, fallback) -> config.put(key, own.config().getOrDefault(key, fallback)));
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
        // The mirror's key includes the first commit, because two projects on two machines can have the same path. A
        // shallow or partial clone gets a new key when its history grows, or its old mirror would look complete.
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

    OfferedFile pack(FileTransfer fileTransfer, FetchObjects request) throws IOException {
        Packs packs = new Packs(requireNonNull(byPath.get(request.path())));
        return fileTransfer.offer(file -> packs.write(request.wants(), request.haves(), file));
    }

    CopiedFiles copies(FileTransfer fileTransfer, List<String> paths) throws IOException {
        List<String> parts = paths.stream()
                .flatMap(path -> CheckoutCopier.untrackedParts(repository, repository.git(), path).stream())
                .toList();
        return new CopiedFiles(
                parts,
                fileTransfer.offer(file -> CopiedFilesArchive.write(repository.checkout(), parts, file)),
                secretFiles.heldBy(paths));
    }

    /** Stores a node's snapshot on disk and points the ref at it, as a local worktree would have done. */
    void storeSnapshot(FileTransfer fileTransfer, OfferedFile pack, String ref, String snapshot) throws IOException {
        fileTransfer.receive(pack, new Packs(repository)::read);
        repository.refs().set(ref, snapshot);
    }
}
