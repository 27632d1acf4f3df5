package dev.troupe.workspace.worktree;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Lazy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Tells by names and places whether an ignored file is a build's or a tool's, and so is not meant to land. */
final class BuildOutput {
    /** These hold installed packages, wherever they are. */
    private static final Set<String> PACKAGE_FOLDERS = words("node_modules bower_components .venv venv site-packages Pods");

    /** These are a build's only at the top of a project, since a package of sources may have such a name too. */
    private static final Set<String> OUTPUT_FOLDERS =
            words("build _build dist dist-newstyle target out output bin obj coverage htmlcov tmp temp log logs reports");

    private static final Set<String> MANIFESTS = words("package.json pom.xml build.gradle build.gradle.kts build.sbt"
            + " Cargo.toml go.mod pyproject.toml setup.py Makefile CMakeLists.txt mix.exs composer.json Gemfile pubspec.yaml");

    private static final Set<String> SOURCE_EXTENSIONS = words(".c .cc .cjs .clj .cpp .cs .css .dart .erl .ex .exs .go .groovy"
            + " .h .hpp .hs .java .js .jsx .kt .lua .m .mjs .php .pl .proto .py .pyi .rb .rs .scala .scss .sh .sql .svelte"
            + " .swift .ts .tsx .vue");

    private static final int MAX_NAMESAKES = 20;

    private final Path root;
    private final Supplier<Map<String, List<String>>> trackedByStem;
    private final Supplier<Set<String>> trackedExtensions;

    BuildOutput(IndexedFolder tree) {
        Supplier<List<String>> tracked = Lazy.of(tree::files);
        this.root = tree.folder();
        this.trackedByStem = Lazy.of(() -> tracked.get().stream().collect(groupingBy(IgnoredMoves::stemOf)));
        this.trackedExtensions = Lazy.of(
                () -> tracked.get().stream().map(IgnoredMoves::extensionOf).collect(toSet()));
    }

    private static Set<String> words(String text) {
        return Set.of(text.split(" "));
    }

    static boolean holdsPackages(String folder) {
        return PACKAGE_FOLDERS.contains(IgnoredMoves.nameOf(folder));
    }

    /** Whether the folder is a cache, or a usual place for a build's results. */
    boolean isOutputFolder(String folder) {
        String name = IgnoredMoves.nameOf(folder);
        String parent = IgnoredMoves.parentOf(folder);
        if (name.startsWith(".") || name.equals("__pycache__") || name.endsWith(".egg-info")) {
            return true;
        }
        return (OUTPUT_FOLDERS.contains(name) || name.startsWith("cmake-build-"))
                && (parent.isEmpty()
                        || Folders.list(root.resolve(parent)).stream()
                                .map(file -> String.valueOf(file.getFileName()))
                                .anyMatch(file -> MANIFESTS.contains(file) || file.endsWith("proj")));
    }

    /** Commands leave reports and notes at the root, so only code counts there. */
    boolean isOfSourceKind(String path) {
        String extension = IgnoredMoves.extensionOf(path);
        return SOURCE_EXTENSIONS.contains(extension)
                || (path.contains("/")
                        && !extension.isEmpty()
                        && trackedExtensions.get().contains(extension));
    }

    /** Whether the file is a copy of a tracked file, or has the name of a tracked source in another language. */
    boolean isDerived(String path) {
        Supplier<ContentSketch> content = Lazy.of(() -> ContentSketch.of(root.resolve(path)));
        return trackedByStem.get().getOrDefault(IgnoredMoves.stemOf(path), List.of()).stream()
                .limit(MAX_NAMESAKES)
                .anyMatch(source -> IgnoredMoves.nameOf(source).equals(IgnoredMoves.nameOf(path))
                        ? ContentSketch.of(root.resolve(source)).resembles(content.get())
                        : SOURCE_EXTENSIONS.contains(IgnoredMoves.extensionOf(source))
                                && !IgnoredMoves.extensionOf(source).equals(IgnoredMoves.extensionOf(path)));
    }
}
