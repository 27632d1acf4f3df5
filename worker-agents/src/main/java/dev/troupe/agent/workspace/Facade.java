package dev.troupe.agent.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.troupe.agent.git.Repository;
import dev.troupe.config.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code .git} that commands see in a worktree: a small repository of its own that borrows the user's objects.
 *
 * <p>A linked worktree would share the user's branches, stash and config. Here an agent can commit, stash or switch
 * branch and reach none of them. Troupe never runs git on this folder, and trusts nothing that it reads from it.
 */
final class Facade {
    private static final Pattern INHERITED = Pattern.compile(
            "core\\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode)|filter\\..*|extensions\\.objectformat");
    private static final Pattern OBJECT_ID = Pattern.compile("[0-9a-f]{40}|[0-9a-f]{64}");
    private static final int MOST_READ_BYTES = 16 << 20;

    private final Repository repository;
    private final Path folder;
    private final Path link;
    private @Nullable String refs;
    private @Nullable FileTime indexWritten;

    /** @param link where to keep the link to the user's objects, which a sandbox can replace with a mount */
    Facade(Repository repository, Path worktree, Path link) {
        this.repository = repository;
        this.folder = worktree.resolve(".git");
        this.link = link;
    }

    Map<Path, Path> links() {
        return Map.of(link, repository.gitDirectory().resolve("objects"));
    }

    /** Builds it anew, with nothing left of an earlier agent. */
    void create(String head, Path index, String excludes) throws IOException {
        Folders.delete(folder);
        for (String inner : List.of("objects/info", "refs/heads", "refs/tags", "info")) {
            Files.createDirectories(folder.resolve(inner));
        }
        Files.createDirectories(requireNonNull(link.getParent()));
        Files.deleteIfExists(link);
        Files.createSymbolicLink(link, repository.gitDirectory().resolve("objects"));
        Files.writeString(folder.resolve("objects/info/alternates"), link + "\n");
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
        for (String shared : List.of("shallow", "info/attributes")) {
            Folders.copy(repository.gitDirectory().resolve(shared), folder.resolve(shared));
        }
        Files.writeString(
                folder.resolve("info/exclude"),
                excludes + readOrEmpty(repository.gitDirectory().resolve("info/exclude")));
        point(head, index);
    }

    boolean exists() {
        return Files.isDirectory(folder, NOFOLLOW_LINKS) && Files.isRegularFile(folder.resolve("config"));
    }

    /** Detaches HEAD at a commit, and stages what {@code index} holds. The agent's branches and stash stay. */
    void point(String head, Path index) throws IOException {
        for (String stale : List.of("HEAD", "index", "index.lock")) {
            Folders.delete(folder.resolve(stale));
        }
        Files.writeString(folder.resolve("HEAD"), head + "\n", StandardOpenOption.CREATE_NEW);
        // Git needs the index's own time to spot a file that changed in the same second.
        Files.copy(index, folder.resolve("index"), StandardCopyOption.COPY_ATTRIBUTES);
        indexWritten = Files.getLastModifiedTime(folder.resolve("index"));
    }

    /** The facade's index, if a command has changed it since the last call. */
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
        if (head.equals(base) || !OBJECT_ID.matcher(head).matches()) {
            return false;
        }
        String objects =
                '"' + folder.resolve("objects").toString().replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        return repository
                        .git()
                        .withVariable("GIT_ALTERNATE_OBJECT_DIRECTORIES", objects)
                        .attempt("merge-base", "--is-ancestor", base, head)
                        .exit()
                == 1;
    }

    private String config() {
        Map<String, String> settings = new LinkedHashMap<>(repository.identity());
        repository.config().forEach((key, value) -> {
            if (INHERITED.matcher(key).matches()) {
                settings.put(key, value);
            }
        });
        settings.put("core.repositoryformatversion", settings.containsKey("extensions.objectformat") ? "1" : "0");
        for (String off : List.of(
                "core.bare",
                "core.fsmonitor",
                "core.sparsecheckout",
                "commit.gpgsign",
                "maintenance.auto",
                "advice.detachedhead")) {
            settings.put(off, "false");
        }
        settings.put("gc.auto", "0");
        StringBuilder text = new StringBuilder();
        settings.forEach((key, value) -> {
            int first = key.indexOf('.');
            int last = key.lastIndexOf('.');
            text.append('[')
                    .append(key, 0, first)
                    .append(first == last ? "" : " " + quoted(key.substring(first + 1, last)))
                    .append("]\n");
            text.append('\t')
                    .append(key.substring(last + 1))
                    .append(" = ")
                    .append(quoted(value))
                    .append('\n');
        });
        return text.toString();
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }

    static String readOrEmpty(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            return "";
        }
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(MOST_READ_BYTES), UTF_8);
        }
    }
}
