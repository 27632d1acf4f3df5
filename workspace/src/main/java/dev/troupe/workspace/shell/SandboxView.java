package dev.troupe.workspace.shell;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Decides what one command sees in bubblewrap: the host read-only, less what is private, plus what it may write. */
final class SandboxView {
    /** Variables that name something that tools need, even if it lies under /tmp or /run. */
    private static final List<String> NEEDED_VARIABLES = List.of(
            "PATH",
            "JAVA_HOME",
            "GOROOT",
            "RUSTUP_HOME",
            "VIRTUAL_ENV",
            "XDG_CONFIG_HOME",
            "GIT_CONFIG_GLOBAL",
            "GIT_SSL_CAINFO",
            "SSL_CERT_FILE",
            "SSL_CERT_DIR",
            "CURL_CA_BUNDLE",
            "REQUESTS_CA_BUNDLE",
            "NODE_EXTRA_CA_CERTS");

    private static final Path TMP = Path.of("/tmp");

    private final SandboxHost host;
    private final CommandFolders folders;
    private final Path checkout;
    private final Path scratch;
    private final Path state;
    private final Mounts mounts = new Mounts();
    private final List<Path> replaced = new ArrayList<>();

    /** Paths as the user spells them, perhaps through links. */
    private final List<Path> named = new ArrayList<>();

    SandboxView(SandboxHost host, CommandFolders folders, List<Path> readable) throws IOException {
        this.host = host;
        this.folders = folders;
        this.checkout = folders.checkout().toRealPath();
        this.scratch = folders.scratch().toRealPath();
        this.state = RealPaths.real(host.state());
        replaceTemporaryFolders();
        named.addAll(readable);
        showNeeded();
        addWorktree();
    }

    private void replaceTemporaryFolders() throws IOException {
        mounts.other(Path.of("/dev"), "--dev");
        mounts.other(Path.of("/proc"), "--proc");
        Stream.concat(Stream.of("/run", "/var/run", "/var/tmp").map(Path::of), host.paths("XDG_RUNTIME_DIR"))
                .filter(Files::isDirectory)
                .map(RealPaths::real)
                .filter(mounts::showsHost)
                .forEach(folder -> {
                    mounts.other(folder, "--tmpfs");
                    replaced.add(folder);
                });
        replaced.add(RealPaths.real(TMP));
        mounts.writable(RealPaths.real(TMP), Files.createDirectories(scratch.resolve("tmp")));
    }

    private void showNeeded() {
        named.addAll(host.homes());
        named.add(Path.of("/etc/resolv.conf"));
        NEEDED_VARIABLES.stream().flatMap(host::paths).forEach(named::add);
        named.stream().filter(Files::exists).map(RealPaths::real).sorted().forEach(place -> {
            if (!mounts.showsHost(place) && isOpen(place) && !place.startsWith("/dev") && !place.startsWith("/proc")) {
                mounts.fromHost(place, "--ro-bind", place.toString());
            }
        });
    }

    private void addWorktree() throws IOException {
        Path worktree = folders.worktree().toRealPath();
        mounts.empty(state);
        mounts.writable(checkout, worktree);
        if (!worktree.startsWith(checkout)) {
            mounts.writable(worktree, worktree);
        }
        Path journals = RealPaths.real(folders.gitDirectory().resolve("troupe"));
        for (Map.Entry<Path, Path> link : folders.links().entrySet()) {
            if (Files.exists(link.getValue())) {
                addLink(link.getKey(), link.getValue().toRealPath(), journals);
            }
        }
        named.addAll(List.of(folders.checkout().toAbsolutePath(), folders.worktree(), host.state()));
    }

    private void addLink(Path link, Path target, Path journals) {
        Path place = RealPaths.inRealParent(link);
        mounts.other(place, "--ro-bind", target.toString());
        if (journals.startsWith(target) && Files.isDirectory(journals)) {
            mounts.empty(place.resolve(target.relativize(journals)));
        }
        named.add(link.resolveSibling(".").normalize());
    }

    /** Adds the overlays of shared folders too. */
    Overlays.Pending addCaches(List<Path> caches, Overlays overlays) throws IOException {
        List<Path> open =
                caches.stream().filter(cache -> isOpen(RealPaths.real(cache))).toList();
        named.addAll(open);
        return overlays.add(RealPaths.createOutermost(open.stream()), folders, mounts);
    }

    /**
     * Folders and files show as empty ones: many tools fail on a credentials file that they cannot open.
     *
     * @return the places that it has covered
     */
    List<Path> hide(List<Path> paths) throws IOException {
        Path emptyFile = scratch.resolve("empty");
        if (!Files.exists(emptyFile)) {
            Files.write(emptyFile, new byte[0]);
        }
        List<Path> covered = new ArrayList<>();
        paths.stream()
                .filter(path -> path.toFile().exists())
                .map(RealPaths::real)
                .sorted()
                .forEach(place -> {
                    if (!mounts.showsHost(place) || host.homes().stream().anyMatch(home -> home.startsWith(place))) {
                        return;
                    }
                    blank(place, place);
                    covered.add(place);
                });
        return covered;
    }

    /** Shows a folder of the host at another place, less the state and the hidden paths that lie in it. */
    void addReadOnlyAlias(Path place, Path folder, List<Path> hidden) {
        Path real = RealPaths.real(folder);
        if (!Files.isDirectory(real)
                || real.getParent() == null
                || real.startsWith("/proc")
                || real.startsWith("/dev")) {
            mounts.empty(place);
            return;
        }
        mounts.fromHost(place, "--ro-bind", real.toString());
        Stream.concat(hidden.stream(), Stream.of(state))
                .filter(path -> path.toFile().exists())
                .map(RealPaths::real)
                .filter(path -> path.startsWith(real))
                .sorted()
                .forEach(path -> {
                    Path alias = place.resolve(real.relativize(path));
                    if (mounts.showsHost(alias)) {
                        blank(alias, path);
                    }
                });
    }

    private void blank(Path place, Path onHost) {
        if (Files.isDirectory(onHost)) {
            mounts.empty(place);
        } else {
            mounts.other(place, "--ro-bind", scratch.resolve("empty").toString());
        }
    }

    void addFile(Path place, Path file) {
        mounts.other(place, "--ro-bind", file.toString());
    }

    List<String> options() throws IOException {
        for (Path path : named) {
            mounts.keepLinksTo(path);
        }
        return mounts.options(checkout);
    }

    /** Whether showing the host's files here leaves the worktree, the state and the private folders as they are. */
    private boolean isOpen(Path place) {
        return !place.startsWith(checkout) && !place.startsWith(state) && !replaced.contains(place);
    }
}
