package dev.troupe.agent.files;

import dev.troupe.agent.files.ResolvedPath.Kind;
import dev.troupe.support.io.Lazy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps paths inside the worktree and out of {@code .git}. It follows links itself, a part at a time, so it never
 * looks at anything outside, and a dangling link is judged by where it points.
 */
final class PathResolver {
    static final int MAX_LINKS = 40;
    static final int MAX_PATH_CHARACTERS = 4096;

    /** The names that git refuses because NTFS takes them for .git. HFS+ also ignores the invisible characters. */
    private static final Pattern GIT = Pattern.compile("(?is)(\\.git|git~1)[. ]*([:\\\\].*)?");

    private static final Pattern INVISIBLE = Pattern.compile("\\p{Cf}");

    private final Path root;
    private final Path output;

    /**
     * The folders that an absolute path may start with. The longest comes first, since the worktree may be inside
     * the checkout.
     */
    private final Supplier<List<String>> rootNames;

    private final Consumer<String> reveal;

    /** @param reveal is given each path on the way to a file, before that path is looked at */
    PathResolver(Path root, Path checkout, Path output, Consumer<String> reveal) {
        this.reveal = reveal;
        Path realRoot = real(root);
        this.root = realRoot;
        this.output = output;
        this.rootNames = Lazy.of(() -> Stream.of(realRoot, root, real(checkout), checkout)
                .map(name -> name.toAbsolutePath().normalize().toString())
                .map(name -> name.endsWith("/") ? name : name + "/")
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList());
    }

    /** Like {@link #inWorktree}, but it also accepts a file of saved command output. */
    ResolvedPath readable(String path) {
        if (!(path + "/").startsWith(FileTools.OUTPUT)) {
            return inWorktree(path);
        }
        String name = path.substring(Math.min(path.length(), FileTools.OUTPUT.length()));
        try {
            if (!name.contains("/") && Kind.of(output.resolve(name)) == Kind.FILE) {
                return new ResolvedPath(path, output.resolve(name), Kind.FILE);
            }
        } catch (IOException | InvalidPathException e) {
            throw noOutput(path);
        }
        throw noOutput(path);
    }

    ResolvedPath inWorktree(String path) {
        if (path.length() > MAX_PATH_CHARACTERS) {
            throw new ToolError("The path is over " + MAX_PATH_CHARACTERS + " characters long. Give one file's path.");
        }
        if (path.startsWith("~/")) {
            throw outside(path);
        }
        try {
            return walk(path);
        } catch (InvalidPathException e) {
            throw new ToolError("The path " + ResolvedPath.label(path)
                    + " holds a character that no file name can have." + " Give a plain path, such as src/main.py.");
        } catch (IOException e) {
            throw ResolvedPath.failure("use", path, e);
        }
    }

    /** Removes the worktree's or the checkout's folder from the start of a path or glob. */
    String withoutRoot(String path) {
        if (!path.startsWith("/")) {
            return path;
        }
        String relative = underRoot(path);
        if (relative == null && path.startsWith(FileTools.OUTPUT)) {
            throw new ToolError(ResolvedPath.label(path) + " is saved output. Only read and grep can open it.");
        }
        if (relative == null) {
            throw outside(path);
        }
        return relative;
    }

    /** A file that git listed, if it is still there and is reached through no link. It may be a link itself. */
    @Nullable
    ResolvedPath listed(String name) {
        try {
            Path file = root.resolve(name);
            Path folder = file.getParent();
            if (folder == null
                    || !folder.startsWith(root)
                    || !folder.toRealPath().equals(folder)
                    || hasGit(name)) {
                return null;
            }
            Kind kind = Kind.of(file);
            return kind == Kind.MISSING ? null : new ResolvedPath(name, file, kind);
        } catch (IOException | InvalidPathException e) {
            return null;
        }
    }

    private ResolvedPath walk(String path) throws IOException {
        Deque<String> parts = new ArrayDeque<>(List.of(withoutRoot(path).split("/")));
        Path at = root;
        Path existing = root;
        Kind kind = Kind.FOLDER;
        int links = 0;
        while (!parts.isEmpty()) {
            String part = parts.removeFirst();
            if (part.isEmpty() || part.equals(".")) {
                continue;
            }
            Path next = step(at, kind, part, path);
            reveal.accept(root.relativize(next).toString());
            Kind nextKind = Kind.of(next);
            if (nextKind != Kind.LINK) {
                at = next;
                kind = nextKind;
                existing = kind == Kind.MISSING ? existing : at;
                continue;
            }
            if (++links > MAX_LINKS) {
                throw new ToolError(ResolvedPath.label(path) + " leads into a loop of links. Name the real file.");
            }
            String target = Files.readSymbolicLink(next).toString();
            String relative = target.startsWith("/") ? underRoot(target) : target;
            if (relative == null) {
                throw outside(path);
            }
            at = target.startsWith("/") ? root : at;
            existing = at;
            String[] more = relative.split("/");
            for (int i = more.length - 1; i >= 0; i--) {
                parts.addFirst(more[i]);
            }
        }
        // On a file system that ignores case, a scope must be checked against the spelling on disk.
        Path real = existing.toRealPath().resolve(existing.relativize(at));
        if (!real.startsWith(root)) {
            throw outside(path);
        }
        return new ResolvedPath(root.relativize(real).toString(), real, kind);
    }

    private Path step(Path at, Kind kind, String part, String path) {
        if (kind != Kind.FOLDER && kind != Kind.MISSING) {
            throw new ToolError(ResolvedPath.label(root.relativize(at).toString()) + " is a file, so there can be no "
                    + ResolvedPath.label(path) + ". Check the path with glob.");
        }
        if (isGit(part)) {
            throw new ToolError(ResolvedPath.label(path) + " is inside .git, which the file tools do not open."
                    + " To read the history, use git in bash.");
        }
        if (part.equals("..") && at.equals(root)) {
            throw outside(path);
        }
        return at.resolve(part).normalize();
    }

    private @Nullable String underRoot(String absolute) {
        String plain = absolute.replaceAll("/{2,}", "/");
        for (String name : rootNames.get()) {
            if ((plain + "/").startsWith(name)) {
                return plain.length() > name.length() ? plain.substring(name.length()) : ".";
            }
        }
        return null;
    }

    private static boolean hasGit(String path) {
        return Stream.of(path.split("/")).anyMatch(PathResolver::isGit);
    }

    static boolean isGit(String part) {
        boolean possible = part.indexOf('g') >= 0 || part.indexOf('G') >= 0;
        return possible && GIT.matcher(INVISIBLE.matcher(part).replaceAll("")).matches();
    }

    private static ToolError outside(String path) {
        return new ToolError(ResolvedPath.label(path) + " is outside the repository, or a link leads out of it."
                + " Give a path from the repository's root, such as src/main.py.");
    }

    private static ToolError noOutput(String path) {
        return new ToolError("There is no saved output " + ResolvedPath.label(path)
                + ". Give the name that the command's result gave, or run the command again.");
    }

    private static Path real(Path folder) {
        try {
            return folder.toRealPath();
        } catch (IOException e) {
            return folder.toAbsolutePath().normalize();
        }
    }
}
