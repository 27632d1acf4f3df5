package dev.troupe.workspace.shell;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A folder that build tools need to write to.
 *
 * @param shareable the parts that may be written for real where there are no overlays. They leave out settings and
 *     installed programs, which the user's next build would run outside the sandbox.
 */
record BuildCache(Path folder, List<Path> shareable) {
    private static final Pattern MAVEN_REPOSITORY = Pattern.compile("-Dmaven\\.repo\\.local=(/\\S+)");

    /** Variables that move a cache which has nothing else in it. */
    private static final List<String> VARIABLES = List.of(
            "npm_config_cache",
            "NPM_CONFIG_CACHE",
            "npm_config_store_dir",
            "YARN_CACHE_FOLDER",
            "YARN_GLOBAL_FOLDER",
            "COREPACK_HOME",
            "BUN_INSTALL_CACHE_DIR",
            "DENO_DIR",
            "PIP_CACHE_DIR",
            "UV_CACHE_DIR",
            "POETRY_CACHE_DIR",
            "GOCACHE",
            "GOMODCACHE",
            "CARGO_TARGET_DIR",
            "CCACHE_DIR",
            "SCCACHE_DIR",
            "COURSIER_CACHE",
            "NUGET_PACKAGES");

    /** Those that exist, and those that an installed tool would create on its first run. */
    static List<BuildCache> of(SandboxHost host) {
        Finder finder = new Finder(host, new ArrayList<>());
        finder.add(host.folder("XDG_CACHE_HOME", ".cache").stream(), "");
        finder.addIfPresent(host.inHomes("Library/Caches"));
        finder.add(host.inHomes(".m2"), "java", "repository", "wrapper");
        finder.add(mavenRepositories(host), "");
        Stream<Path> gradle = host.path("GRADLE_USER_HOME").map(Stream::of).orElseGet(() -> host.inHomes(".gradle"));
        finder.add(gradle, "java", "caches", "wrapper", "daemon", "native", "workers", "notifications", ".tmp");
        finder.add(finder.inHome(".ivy2"), "sbt");
        finder.add(finder.inHome(".sbt"), "sbt", "boot");
        finder.add(finder.inHome(".npm"), "npm");
        finder.add(finder.inHome(".yarn"), "yarn", "berry");
        finder.add(finder.inHome(".bun/install/cache"), "bun");
        finder.addIfPresent(host.inHomes(".pnpm-store"));
        Optional<Path> pnpm = host.path("PNPM_HOME")
                .or(() -> host.folder("XDG_DATA_HOME", ".local/share").map(data -> data.resolve("pnpm")));
        finder.add(pnpm.stream().map(home -> home.resolve("store")), "pnpm");
        finder.addPrivate(uvFolder(host, "UV_TOOL_DIR", "tools"), "uv");
        finder.addPrivate(uvFolder(host, "UV_PYTHON_INSTALL_DIR", "python"), "uv");
        finder.add(host.folder("GOPATH", "go").stream().map(go -> go.resolve("pkg")), "go");
        finder.add(host.folder("CARGO_HOME", ".cargo").stream(), "cargo", "registry", "git");
        finder.add(finder.inHome(".nuget"), "dotnet", "packages");
        finder.add(VARIABLES.stream().flatMap(variable -> host.path(variable).stream()), "");
        return List.copyOf(finder.caches());
    }

    private static Stream<Path> uvFolder(SandboxHost host, String variable, String name) {
        return host
                .path(variable)
                .or(() -> host.folder("XDG_DATA_HOME", ".local/share").map(data -> data.resolve("uv/" + name)))
                .stream();
    }

    private static Stream<Path> mavenRepositories(SandboxHost host) {
        return Stream.of("MAVEN_OPTS", "MAVEN_ARGS")
                .map(variable -> MAVEN_REPOSITORY.matcher(host.environment().getOrDefault(variable, "")))
                .filter(Matcher::find)
                .map(option -> Path.of(option.group(1)));
    }

    private record Finder(SandboxHost host, List<BuildCache> caches) {
        Stream<Path> inHome(String relative) {
            return host.inHomes(relative).limit(1);
        }

        void addIfPresent(Stream<Path> folders) {
            add(folders.filter(Files::isDirectory), "");
        }

        /** For installed programs, of which nothing may be written for real. */
        void addPrivate(Stream<Path> folders, String program) {
            Finder found = new Finder(host, new ArrayList<>());
            found.add(folders, program);
            found.caches.forEach(cache -> caches.add(new BuildCache(cache.folder(), List.of())));
        }

        /** @param program what uses the folders, or "" for folders that are always wanted */
        void add(Stream<Path> folders, String program, String... shareable) {
            boolean wanted = program.isEmpty()
                    || Programs.onPath(program, host.environment()).isPresent();
            folders.filter(folder -> wanted || Files.isDirectory(folder))
                    // A variable that names a home or the root must not make all of it writable.
                    .filter(folder -> host.homes().stream().noneMatch(home -> home.startsWith(folder.normalize())))
                    .forEach(folder -> caches.add(new BuildCache(
                            folder,
                            shareable.length == 0
                                    ? List.of(folder)
                                    : Stream.of(shareable).map(folder::resolve).toList())));
        }
    }
}
