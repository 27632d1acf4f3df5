package dev.troupe.workspace.worktree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Lazy;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.Repository;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code .git} that commands see in a worktree: a small repository of its own that borrows the user's objects.
 *
 * <p>A linked worktree would share the user's branches, stash and config. Here an agent can commit, stash or switch
 * branch and reach none of them. Troupe never runs git on this folder, and trusts nothing that it reads from it.
 */
final class ShadowGitDir {
    private static final Pattern INHERITED =
            Pattern.compile("core\\.(autocrlf|eol|precomposeunicode)|filter\\..*|extensions\\.objectformat");
    private static final int MAX_READ_BYTES = 16 << 20;

    private final Repository repository;
    private final Path folder;
    private final Path linkFolder;
    private final Path store;
    private final Map<String, String> fileSystem;
    private final Supplier<Boolean> hasGlobalHooks;
    private @Nullable Map<Path, Path> links;
    private boolean linked;
    private @Nullable String refs;
    private @Nullable FileTime indexWritten;

    /**
     * @param linkFolder where to keep the links to the user's objects, which a sandbox can replace with mounts
     * @param store a folder that commands do not see
     * @param fileSystem git's settings for what the worktree's file system can do
     */
    ShadowGitDir(Repository repository, Path worktree, Path linkFolder, Path store, Map<String, String> fileSystem) {
        this.store = store;
        this.fileSystem = fileSystem;
        this.repository = repository;
        this.folder = worktree.resolve(".git");
        this.linkFolder = linkFolder;
        this.hasGlobalHooks = Lazy.of(() -> repository.config().containsKey("core.hookspath")
                && repository
                        .git()
                        .text("config", "--show-scope", "--get-all", "core.hooksPath")
                        .lines()
                        .anyMatch(line -> line.startsWith("global") || line.startsWith("system")));
    }

    /** Maps each path that git must be able to read to the user's folder that it stands for. */
    Map<Path, Path> links() {
        if (links == null) {
            links = new LinkedHashMap<>();
            links.put(linkFolder.resolve("objects"), repository.gitDirectory().resolve("objects"));
            // LFS looks for content beside each borrowed object folder.
            links.put(
                    linkFolder.resolve("lfs/objects"), repository.gitDirectory().resolve("lfs/objects"));
            for (Path alternate : repository.alternates()) {
                if (!alternate.startsWith(repository.checkout())) {
                    links.put(alternate, alternate);
                }
            }
        }
        return links;
    }

    /** Builds the repository anew, with nothing left of an earlier agent. */
    void create(String head, Path index, String excludes) throws IOException {
        Folders.delete(folder);
        for (String inner : List.of("objects/info", "refs/heads", "refs/tags", "hooks")) {
            Files.createDirectories(folder.resolve(inner));
        }
        if (!linked) {
            link();
        }
        // The user's own list of alternates may have relative paths, which a mount breaks.
        Files.writeString(
                folder.resolve("objects/info/alternates"),
                links().keySet().stream()
                        .filter(place -> !place.equals(linkFolder.resolve("lfs/objects")))
                        .map(place -> place + "\n")
                        .collect(joining()));
        Files.writeString(folder.resolve("config"), config());
        if (refs == null) {
            refs = repository
                    .git()
                    .text(
                            "for-each-ref",
                            "--format=%(objectname) %(refname)",
                            "refs/heads",
                            "refs/tags",
                            "refs/remotes");
        }
        Files.writeString(folder.resolve("packed-refs"), refs.isEmpty() ? "" : refs + "\n");
        Folders.copy(repository.gitDirectory().resolve("shallow"), folder.resolve("shallow"));
        Folders.copy(store.resolve("hooks"), folder.resolve("hooks"));
        exclude(excludes);
        point(head, index);
    }

    private void link() throws IOException {
        Folders.delete(linkFolder);
        for (Map.Entry<Path, Path> link : links().entrySet()) {
            if (link.getKey().startsWith(linkFolder)) {
                Files.createDirectories(requireNonNull(link.getKey().getParent()));
                Files.createSymbolicLink(link.getKey(), link.getValue());
            }
        }
        linked = true;
    }

    /** Keeps the hooks that setup has installed for the tasks that follow. */
    void keepHooks() {
        forgetHooks();
        if (exists() && Files.isDirectory(folder.resolve("hooks"), NOFOLLOW_LINKS)) {
            Folders.copy(folder.resolve("hooks"), store.resolve("hooks"));
        }
    }

    Path keptHooks() {
        return store.resolve("hooks");
    }

    /** Gives this worktree the hooks that setup has installed in another. */
    void installHooks(Path hooks) {
        forgetHooks();
        Folders.copy(hooks, keptHooks());
        if (exists()) {
            Folders.delete(folder.resolve("hooks"));
            Folders.copy(hooks, folder.resolve("hooks"));
        }
    }

    void forgetHooks() {
        Folders.delete(store.resolve("hooks"));
    }

    /** Replaces the ignore rules that apply in addition to the tree's .gitignore files. */
    void exclude(String excludes) throws IOException {
        Path info = folder.resolve("info");
        Folders.delete(info);
        Files.createDirectory(info);
        Folders.copy(repository.gitDirectory().resolve("info/attributes"), info.resolve("attributes"));
        Files.writeString(
                info.resolve("exclude"),
                excludes + readOrEmpty(repository.gitDirectory().resolve("info/exclude")));
    }

    boolean exists() {
        return Files.isDirectory(folder, NOFOLLOW_LINKS) && Files.isRegularFile(folder.resolve("config"));
    }

    /** Detaches HEAD at a commit, and stages what {@code index} holds. The agent's branches and stash stay. */
    void point(String head, Path index) throws IOException {
        for (String stale : List.of("HEAD", "index", "index.lock")) {
            Folders.delete(folder.resolve(stale));
        }
        if (Files.isDirectory(folder.resolve("logs"), NOFOLLOW_LINKS)) {
            Folders.delete(folder.resolve("logs/HEAD"));
        }
        Files.writeString(folder.resolve("HEAD"), head + "\n", StandardOpenOption.CREATE_NEW);
        // Git needs the index's own time to spot a file that changed in the same second.
        Files.copy(index, folder.resolve("index"), StandardCopyOption.COPY_ATTRIBUTES);
        indexWritten = Files.getLastModifiedTime(folder.resolve("index"));
        Files.deleteIfExists(earlierIndex());
        try {
            // Troupe's own indexes are replaced and never written in place, so a link is as good as a copy.
            Files.createLink(earlierIndex(), index);
        } catch (FileSystemException noHardLinks) {
            rememberIndex();
        }
    }

    void rememberIndex() {
        Folders.copy(folder.resolve("index"), earlierIndex());
    }

    /** A copy of the index as it was last given to commands, or read from them. */
    Path earlierIndex() {
        return store.resolve("commands-index");
    }

    /** Returns the index that commands use, if one of them has changed it since the last call. */
    Optional<Path> changedIndex() throws IOException {
        Path index = folder.resolve("index");
        if (!exists()
                || !Files.isRegularFile(index, NOFOLLOW_LINKS)
                || Files.getLastModifiedTime(index).equals(indexWritten)) {
            return Optional.empty();
        }
        indexWritten = Files.getLastModifiedTime(index);
        return Optional.of(index);
    }

    /** Whether a command has checked out a commit that lacks {@code base}, which would take others' work back. */
    boolean hasLeft(String base) throws IOException {
        String head = exists() ? readOrEmpty(folder.resolve("HEAD")).strip() : base;
        if (head.startsWith("ref: refs/") && !head.contains("..") && head.indexOf('\0') < 0) {
            String name = head.substring("ref: ".length());
            String packed = readOrEmpty(folder.resolve("packed-refs"))
                    .lines()
                    .filter(line -> line.endsWith(" " + name))
                    .findFirst()
                    .orElse(" ");
            String loose = readOrEmpty(folder.resolve(name)).strip();
            head = loose.isEmpty() ? packed.substring(0, packed.indexOf(' ')) : loose;
        }
        if (head.equals(base) || !Git.isObjectId(head) || isAmended(base, head)) {
            return false;
        }
        String objects = Git.quoted(folder.resolve("objects").toString());
        return repository
                        .git()
                        .withVariable("GIT_ALTERNATE_OBJECT_DIRECTORIES", objects)
                        .attempt("merge-base", "--is-ancestor", base, head)
                        .exit()
                == 1;
    }

    /**
     * Whether HEAD moved on from {@code base} only by commits. That includes an amend, which drops the base commit but
     * keeps its files.
     */
    private boolean isAmended(String base, String head) throws IOException {
        List<String> moves = readOrEmpty(folder.resolve("logs/HEAD")).lines().toList();
        String at = head;
        for (int i = moves.size() - 1; i >= 0 && !at.equals(base); i--) {
            String[] move = moves.get(i).split(" ", 3);
            if (move.length < 3 || !move[1].equals(at) || !(move[0].equals(at) || move[2].contains("\tcommit"))) {
                return false;
            }
            at = move[0];
        }
        return at.equals(base);
    }

    private String config() {
        Map<String, String> settings = new LinkedHashMap<>(repository.identity());
        repository.config().forEach((key, value) -> {
            if (INHERITED.matcher(key).matches()) {
                settings.put(key, value);
            }
        });
        settings.putAll(fileSystem);
        settings.put("core.repositoryformatversion", settings.containsKey("extensions.objectformat") ? "1" : "0");
        for (String off : List.of(
                "core.bare",
                "core.fsmonitor",
                "core.sparsecheckout",
                "core.splitindex",
                "commit.gpgsign",
                "tag.gpgsign",
                "maintenance.auto",
                "advice.detachedhead")) {
            settings.put(off, "false");
        }
        settings.put("gc.auto", "0");
        if (hasGlobalHooks.get()) {
            // The user's global core.hooksPath cannot be unset from here, so it is overridden: their hooks must not run
            // for a command's commits.
            settings.put("core.hookspath", ".git/hooks");
        }
        settings.put("core.logallrefupdates", "true");
        StringBuilder text = new StringBuilder();
        settings.forEach((key, value) -> {
            int first = key.indexOf('.');
            int last = key.lastIndexOf('.');
            text.append('[')
                    .append(key, 0, first)
                    .append(first == last ? "" : " " + Git.quoted(key.substring(first + 1, last)))
                    .append("]\n");
            text.append('\t')
                    .append(key.substring(last + 1))
                    .append(" = ")
                    .append(Git.quoted(value))
                    .append('\n');
        });
        return text.toString();
    }

    static String readOrEmpty(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            return "";
        }
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(MAX_READ_BYTES), UTF_8);
        }
    }
}
