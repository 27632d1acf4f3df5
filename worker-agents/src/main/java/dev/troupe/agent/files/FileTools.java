package dev.troupe.agent.files;

import dev.troupe.agent.files.ResolvedPath.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An agent's file tools, confined to one worktree. Every failure is a {@link ToolError}, and changes nothing.
 *
 * <p>It keeps no state, so calls may run at once. The caller keeps two changes to one file apart.
 */
public final class FileTools {
    /** The folder under which {@code read} and {@code grep} find saved command output. */
    public static final String OUTPUT = "/troupe/output/";

    private static final String FIND_IT = "Find it with glob, as in **/name*.";

    private final PathResolver paths;
    private final FileListing listing;

    /**
     * @param root the worktree
     * @param checkout the user's checkout; an absolute path under it or under {@code root} means that file in the worktree
     * @param output a folder of saved command output, which may not exist yet
     * @param files lists the sorted, relative paths of the files that are not ignored. Some may have been deleted.
     */
    public FileTools(Path root, Path checkout, Path output, Supplier<List<String>> files) {
        this(root, checkout, output, files, path -> {});
    }

    /** @param reveal brings a path into {@code root} if commands see it there only through an overlay */
    public FileTools(Path root, Path checkout, Path output, Supplier<List<String>> files, Consumer<String> reveal) {
        this.paths = new PathResolver(root, checkout, output, reveal);
        this.listing = new FileListing(paths, files);
    }

    /**
     * @param offset the first line, from 1
     * @param limit the most lines, or 0 for the default
     */
    public FileResult read(String path, int offset, int limit, int maxBytes) {
        ResolvedPath target = orHint(path, paths::readable);
        if (target.kind() == Kind.MISSING) {
            throw listing.missing(target, FIND_IT);
        }
        try {
            return FileViewer.read(target, offset, limit, maxBytes);
        } catch (IOException e) {
            throw ResolvedPath.failure("read", path, e);
        }
    }

    /** @param path a file (even an ignored one), a folder or a glob; null for everything */
    public FileResult grep(String pattern, @Nullable String path, int maxBytes) {
        return grep(pattern, path, GrepOptions.PLAIN, maxBytes);
    }

    public FileResult grep(String pattern, @Nullable String path, GrepOptions options, int maxBytes) {
        Grep grep = new Grep(pattern, options, maxBytes, Grep.MAX_TIME);
        String where = path == null ? "" : path;
        ResolvedPath target = paths.readable(where);
        if (target.kind() == Kind.FOLDER) {
            return FileResult.of(grep.inFiles(listing.under(target.name()), ""));
        }
        if (target.kind() == Kind.MISSING) {
            FileListing.Selection selection = listing.select(where, "");
            if (selection.files().isEmpty()) {
                throw listing.missing(
                        target, "Give a file, a folder, or a glob that matches files. " + FileListing.IGNORED);
            }
            return FileResult.of(grep.inFiles(selection.files(), selection.remark()));
        }
        try {
            return FileResult.of(grep.inFile(target));
        } catch (IOException e) {
            throw ResolvedPath.failure("read", where, e);
        }
    }

    /** @param path the folder that the pattern is relative to; null for the root. Results are relative to the root. */
    public FileResult glob(String pattern, @Nullable String path, int maxBytes) {
        return FileResult.of(listing.glob(pattern, paths.inWorktree(path == null ? "" : path), maxBytes));
    }

    public FileResult edit(String path, String old, String replacement, boolean all, WriteGuard guard) {
        ResolvedPath target = orHint(path, paths::inWorktree);
        if (target.kind() == Kind.MISSING) {
            throw listing.missing(target, "To make a file, use write.");
        }
        try {
            return FileEditor.edit(target, old, replacement, all, guard);
        } catch (IOException e) {
            throw ResolvedPath.failure("edit", path, e);
        }
    }

    public FileResult write(String path, String content, WriteGuard guard) {
        ResolvedPath target = orHint(path, paths::inWorktree);
        if (path.endsWith("/")) {
            throw new ToolError(
                    ResolvedPath.label(path) + " names a folder. Name a file: its folders are made with it.");
        }
        try {
            return FileEditor.write(target, content, guard);
        } catch (IOException e) {
            throw ResolvedPath.failure("write", path, e);
        }
    }

    /** A weak model puts an invented folder before a real path, and repeats it until it is shown the right one. */
    private ResolvedPath orHint(String path, Function<String, ResolvedPath> resolver) {
        try {
            return resolver.apply(path);
        } catch (ToolError e) {
            throw path.startsWith("/") ? new ToolError(e.getMessage() + listing.hintFor(path)) : e;
        }
    }

    /**
     * The real path from the worktree's root, links resolved. It need not exist, and the root itself is "".
     *
     * @throws ToolError if it is outside the worktree or inside {@code .git}
     */
    public String relative(String path) {
        return paths.inWorktree(path).name();
    }
}
