package dev.troupe.workspace.shell;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sandbox on Linux. {@link SandboxView} decides what it shows. */
final class Bubblewrap implements ActiveSandbox {
    private static final Path REQUEST = Path.of("/run/troupe-command");

    private static final Path PLAN_FOLDER = Path.of("/run/troupe-plan");

    private static final List<String> SOCKET_VARIABLES = List.of(
            "SSH_AUTH_SOCK", "DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "TMUX");

    /**
     * Process 1 inside. When it exits the kernel kills the rest, and only then lets bubblewrap return; bubblewrap's
     * own process 1 would let it return first. The script cannot be process 1, which ignores signals.
     */
    private static final String INIT = "exec 3>&2 2>/dev/null; \"$@\" 2>&3 3>&-; exit $?";

    /**
     * Process 1 for a command that has the host's network. It works as {@link #INIT} does, but first shuts out the abstract
     * sockets of other processes, which have no file to hide. Landlock can do that from Linux 6.12; these are its calls
     * create_ruleset and restrict_self.
     */
    private static final String SCOPING_INIT = """
            my $scope = pack 'QQQ', 0, 0, 1;
            my $rules = syscall 444, $scope, 24, 0;
            syscall 446, $rules, 0 if $rules >= 0;
            my $child = fork // exit 126;
            exec @ARGV or exit 126 if !$child;
            1 until wait == $child;
            exit($? & 127 ? 128 + ($? & 127) : $? >> 8);
            """;

    private final Path program;
    private final SandboxHost host;
    private final Overlays overlays;
    private final SandboxOpenings openings;
    private final List<Path> caches;
    private final List<Path> keys;
    private final @Nullable Path perl;

    Bubblewrap(Path program, SandboxHost host, Overlays overlays) {
        this(program, host, overlays, SandboxOpenings.NONE);
    }

    private Bubblewrap(Path program, SandboxHost host, Overlays overlays, SandboxOpenings openings) {
        this.openings = openings;
        this.program = program;
        this.host = host;
        this.overlays = overlays;
        Stream<Path> known = BuildCache.of(host).stream()
                .flatMap(cache -> (overlays == Overlays.NONE ? cache.shareable() : List.of(cache.folder())).stream());
        this.caches = Stream.concat(known, openings.writable().stream()).toList();
        this.keys = host.keys();
        this.perl = Programs.find("perl", Map.of()).orElse(null);
    }

    @Override
    public Sandbox opening(SandboxOpenings paths) {
        return paths.isEmpty() ? this : new Bubblewrap(program, host, overlays, paths);
    }

    @Override
    public boolean mountsAtCheckout() {
        return true;
    }

    @Override
    public boolean hasOverlays() {
        return overlays != Overlays.NONE;
    }

    @Override
    public String description() {
        return "bubblewrap, with " + (overlays == Overlays.NONE ? "shared" : "private") + " caches";
    }

    @Override
    public @Nullable String warning() {
        return overlays == Overlays.NONE
                ? "Overlays do not work here, so sandboxed commands write to your own build caches."
                : null;
    }

    @Override
    public Path temporaryFolder(Path onHost) {
        return Path.of("/tmp");
    }

    @Override
    public ProcessSpec enclose(ShellCommand command, ProcessSpec plain) throws IOException {
        SandboxView view = new SandboxView(host, command.folders(), openings.readable());
        Overlays.Pending pending = view.addCaches(caches, overlays);
        List<Path> hidden = new ArrayList<>(keys);
        hidden.addAll(HostSockets.paths());
        hidden.add(command.folders().gitDirectory());
        List<Path> covered = view.hide(hidden);
        Map<String, String> environment = inside(plain.environment());
        String planFolder = command.variables().get(PLAN_DIR);
        if (planFolder != null) {
            hidden.addAll(environmentFiles(Path.of(planFolder)));
            view.addReadOnlyAlias(PLAN_FOLDER, Path.of(planFolder), hidden);
            environment.put(PLAN_DIR, PLAN_FOLDER.toString());
        }
        view.addFile(REQUEST, plain.request());
        List<String> line = new ArrayList<>(pending.wrapper(command.folders(), covered, host.environment()));
        line.add(program.toString());
        line.addAll(view.options());
        line.addAll(List.of(
                "--chdir",
                "/",
                "--unshare-all",
                "--cap-drop",
                "ALL",
                "--new-session",
                "--die-with-parent",
                "--as-pid-1"));
        if (overlays == Overlays.BY_UNSHARE) {
            // Unshare has made the user root.
            Path self = Path.of("/proc/self");
            line.addAll(List.of("--unshare-user", "--uid", String.valueOf(Files.getAttribute(self, "unix:uid"))));
            line.addAll(List.of("--gid", String.valueOf(Files.getAttribute(self, "unix:gid"))));
        }
        if (command.network()) {
            line.add("--share-net");
        }
        // Loading a locale nearly doubles what each program before bubblewrap costs, so only those inside get the
        // user's.
        String locale = environment.put("LC_ALL", "C");
        line.addAll(locale == null ? List.of("--unsetenv", "LC_ALL") : List.of("--setenv", "LC_ALL", locale));
        line.addAll(
                command.network() && perl != null
                        ? List.of("--", perl.toString(), "-e", SCOPING_INIT, "--")
                        : List.of("--", plain.bash().toString(), "--norc", "-p", "-c", INIT, "troupe-init"));
        return new ProcessSpec(
                line, plain.bash(), REQUEST, command.folders().checkout().toRealPath(), environment);
    }

    /** A plan often lies at the top of a checkout, beside secrets that no worktree has. */
    private static List<Path> environmentFiles(Path folder) {
        File[] files = folder.toFile().listFiles((parent, name) -> name.startsWith(".env"));
        return files == null ? List.of() : Stream.of(files).map(File::toPath).toList();
    }

    private Map<String, String> inside(Map<String, String> outside) {
        Map<String, String> environment = new TreeMap<>(outside);
        environment.keySet().removeAll(SOCKET_VARIABLES);
        environment.put("TMPDIR", "/tmp");
        List.of("TMP", "TEMP", "GOTMPDIR").forEach(name -> environment.replace(name, "/tmp"));
        if (overlays == Overlays.NONE) {
            // uvx needs to write there, and the user's installed tools must stay as they are.
            environment.put("UV_TOOL_DIR", "/tmp/uv-tools");
        }
        environment.put("PERL_BADLANG", "0");
        return environment;
    }
}
