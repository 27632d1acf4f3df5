package dev.troupe.workspace.worktree;

import static java.util.stream.Collectors.groupingBy;

import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Lazy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Knows the usual output of builds and tools, which is not meant to land. Any other ignored file may be a task's work. */
final class BuildOutput {
    /** These hold installed packages, wherever they are. */
    private static final Set<String> PACKAGE_FOLDERS =
            words("node_modules bower_components .venv venv site-packages Pods");

    /** These are a build's only at the top of a project, since a package of sources may have such a name too. */
    private static final Set<String> OUTPUT_FOLDERS = words(
            "build _build dist dist-newstyle target out output bin obj coverage htmlcov tmp temp log logs reports");

    /** Tools keep their state in these, and in hidden folders with "cache" in their names. */
    private static final Set<String> TOOL_FOLDERS =
            words("__pycache__ CMakeFiles .angular .bloop .bsp .build .bundle .cxx"
                    + " .dart_tool .deps .docusaurus .eggs .expo .git .gradle .hypothesis .idea .kotlin .libs .m2 .metals .mvn .next"
                    + " .nox .npm .nuxt .nx .nyc_output .output .pnpm-store .stack-work .svelte-kit .swiftpm .terraform .tox .troupe"
                    + " .turbo .vite .vs .vscode .yarn");

    /** A tool marks a folder as its own with one of these. */
    private static final Set<String> FOLDER_MARKS = words("CACHEDIR.TAG CMakeCache.txt pyvenv.cfg");

    private static final Set<String> OUTPUT_EXTENSIONS = words(
            ".a .bak .beam .class .d .dll .dylib .elc .exe .gcda .gcno .hi"
                    + " .jar .log .o .obj .orig .pdb .pid .profraw .pyc .pyd .pyo .rej .so .swp .tmp .tsbuildinfo .war");

    private static final Set<String> OUTPUT_FILES = words(".DS_Store .coverage .eslintcache .phpunit.result.cache"
            + " .stylelintcache Cargo.lock Gemfile.lock composer.lock coverage.out coverage.xml junit.xml lcov.info nohup.out"
            + " package-lock.json pnpm-lock.yaml poetry.lock uv.lock yarn.lock");

    /** The first bytes of a compiled program, in the formats ELF and Mach-O. */
    private static final Set<String> PROGRAM_HEADERS = words("7f454c46 cffaedfe cafebabe");

    private static final Set<String> MANIFESTS = words(
            "package.json pom.xml build.gradle build.gradle.kts build.sbt"
                    + " Cargo.toml go.mod pyproject.toml setup.py Makefile CMakeLists.txt mix.exs composer.json Gemfile pubspec.yaml");

    private static final Set<String> SOURCE_EXTENSIONS =
            words(".c .cc .cjs .clj .cpp .cs .css .dart .erl .ex .exs .go .groovy"
                    + " .h .hpp .hs .java .js .jsx .kt .lua .m .mjs .php .pl .proto .py .pyi .rb .rs .scala .scss .sh .sql .svelte"
                    + " .swift .ts .tsx .vue");

    private static final int MAX_NAMESAKES = 20;

    private final Path root;
    private final Supplier<Map<String, List<String>>> trackedByStem;

    BuildOutput(IndexedFolder tree) {
        this.root = tree.folder();
        this.trackedByStem = Lazy.of(() -> tree.files().stream().collect(groupingBy(IgnoredMoves::stemOf)));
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
        if (TOOL_FOLDERS.contains(name)
                || (name.startsWith(".") && name.contains("cache"))
                || name.endsWith(".egg-info")
                || FOLDER_MARKS.stream()
                        .anyMatch(mark -> Files.exists(root.resolve(folder).resolve(mark)))) {
            return true;
        }
        return (OUTPUT_FOLDERS.contains(name) || name.startsWith("cmake-build-"))
                && (parent.isEmpty()
                        || Folders.list(root.resolve(parent)).stream()
                                .map(file -> String.valueOf(file.getFileName()))
                                .anyMatch(file -> MANIFESTS.contains(file) || file.endsWith("proj")));
    }

    /** Whether a readable regular file is a compiler's output, a log or the like. */
    boolean isOutputFile(String path) throws IOException {
        if (OUTPUT_EXTENSIONS.contains(IgnoredMoves.extensionOf(path))
                || OUTPUT_FILES.contains(IgnoredMoves.nameOf(path))) {
            return true;
        }
        try (InputStream content = Files.newInputStream(root.resolve(path))) {
            return PROGRAM_HEADERS.contains(HexFormat.of().formatHex(content.readNBytes(4)));
        }
    }

    /** Whether the file is a copy of a tracked file, or is code or a source map with the name of a tracked source in another language. */
    boolean isDerived(String path) {
        Supplier<ContentSketch> content = Lazy.of(() -> ContentSketch.of(root.resolve(path)));
        boolean isCode = SOURCE_EXTENSIONS.contains(IgnoredMoves.extensionOf(path)) || path.endsWith(".map");
        return trackedByStem.get().getOrDefault(IgnoredMoves.stemOf(path), List.of()).stream()
                .limit(MAX_NAMESAKES)
                .anyMatch(source -> IgnoredMoves.nameOf(source).equals(IgnoredMoves.nameOf(path))
                        ? ContentSketch.of(root.resolve(source)).resembles(content.get())
                        : isCode
                                && SOURCE_EXTENSIONS.contains(IgnoredMoves.extensionOf(source))
                                && !IgnoredMoves.extensionOf(source).equals(IgnoredMoves.extensionOf(path)));
    }
}
