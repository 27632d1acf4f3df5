package dev.troupe.agent.files;

import dev.troupe.support.glob.GlobAdvice;
import dev.troupe.support.glob.Globs;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Lists the worktree's files that are not ignored, for glob, for grep, and to suggest a name in an error. */
final class FileListing {
    static final int MAX_FILES = 1000;
    static final String IGNORED = "Ignored files are left out: name one by its path, or use bash.";
    private static final int MAX_SUGGESTIONS = 5;

    /** @param remark what the model should know about the choice, or "" */
    record Selection(List<ResolvedPath> files, String remark) {}

    private final PathResolver paths;
    private final Supplier<List<String>> files;

    FileListing(PathResolver paths, Supplier<List<String>> files) {
        this.paths = paths;
        this.files = files;
    }

    String glob(String pattern, ResolvedPath folder, int maxBytes) {
        if (folder.kind() == ResolvedPath.Kind.MISSING) {
            throw missing(folder, "Leave out 'path' to search everywhere.");
        }
        if (folder.kind() != ResolvedPath.Kind.FOLDER) {
            throw new ToolError(folder.label() + " is a file. Give a folder as 'path', or leave it out.");
        }
        Selection selection = select(pattern, pattern.startsWith("/") ? "" : folder.name());
        ResultPage page = new ResultPage(maxBytes, MAX_FILES);
        selection.files().forEach(file -> page.add(file.name()));
        int left = selection.files().size() - page.lines();
        if (selection.files().isEmpty()) {
            return page.finish("No file matches. " + IGNORED);
        }
        return page.finish(
                (left > 0 ? Text.count(left, "more file") + " left out. Narrow the pattern or the path. " : "")
                        + selection.remark());
    }

    List<ResolvedPath> under(String folder) {
        return matching(files.get(), folder, name -> true);
    }

    /** Models often write {@code *.py} for every folder, so a pattern with no slash is also tried deeper. */
    Selection select(String pattern, String folder) {
        Globs globs = compile(paths.withoutRoot(pattern));
        List<String> all = files.get();
        List<ResolvedPath> found = matching(all, folder, globs::matches);
        if (pattern.contains("/") || pattern.startsWith("!")) {
            return new Selection(found, "");
        }
        Globs anywhere = compile("**/" + pattern);
        List<ResolvedPath> deeper = matching(all, folder, name -> anywhere.matches(name) && !globs.matches(name));
        if (deeper.isEmpty()) {
            return new Selection(found, "");
        }
        String wider = "**/" + Text.line(pattern, 60);
        return found.isEmpty()
                ? new Selection(deeper, "Nothing matches in the top folder, so this is for " + wider + ".")
                : new Selection(found, wider + " would match " + Text.count(deeper.size(), "more file") + ".");
    }

    /** The error for a path that is not there. It names files and folders of the same name, or of a similar one. */
    ToolError missing(ResolvedPath target, String otherwise) {
        String wanted = lastPart(target.name());
        List<String> all = files.get();
        List<String> same = present(all, name -> lastPart(name).equals(wanted));
        if (same.isEmpty()) {
            same = all.stream()
                    .map(name -> name.substring(0, Math.max(0, name.lastIndexOf('/'))))
                    .filter(folder -> lastPart(folder).equals(wanted) && paths.listed(folder) != null)
                    .distinct()
                    .toList();
        }
        if (same.isEmpty()) {
            same = present(all, name -> stem(lastPart(name)).equals(stem(wanted)));
        }
        List<String> nearestFirst = same.stream()
                .sorted(Comparator.comparing(name -> !name.endsWith(target.name())))
                .map(ResolvedPath::label)
                .toList();
        return new ToolError("There is no " + target.label() + ". "
                + (same.isEmpty() ? otherwise : "Did you mean " + Text.some(nearestFirst, MAX_SUGGESTIONS) + "?"));
    }

    /** " Did you mean x?" if a file's whole path is the end of this one, else "". */
    String hintFor(String absolute) {
        return present(files.get(), name -> absolute.endsWith("/" + name)).stream()
                .max(Comparator.comparingInt(String::length))
                .map(name -> " Did you mean " + ResolvedPath.label(name) + "?")
                .orElse("");
    }

    private List<String> present(List<String> all, Predicate<String> wanted) {
        return matching(all, "", wanted).stream().map(ResolvedPath::name).toList();
    }

    private List<ResolvedPath> matching(List<String> all, String folder, Predicate<String> wanted) {
        String prefix = folder.isEmpty() ? "" : folder + "/";
        return all.stream()
                .filter(name -> name.startsWith(prefix) && wanted.test(name.substring(prefix.length())))
                .distinct()
                .map(paths::listed)
                .filter(Objects::nonNull)
                .toList();
    }

    private static Globs compile(String pattern) {
        try {
            Globs globs = Globs.of(List.of(pattern));
            GlobAdvice.forStarsInName(pattern.replaceFirst("^!", "")).ifPresent(meant -> {
                throw new ToolError("Inside a name, ** does not stand for any folders. Write " + meant + ".");
            });
            return globs;
        } catch (UserError e) {
            throw new ToolError("Cannot search: " + e.getMessage());
        }
    }

    private static String lastPart(String path) {
        return path.substring(path.lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
    }

    private static String stem(String name) {
        int dot = name.lastIndexOf('.');
        return dot > 0 ? name.substring(0, dot) : name;
    }
}
