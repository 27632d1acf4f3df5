package dev.troupe.workspace.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class BubblewrapTest {
    private static final String USE_GIT = """
            set -e
            echo new > file.txt; git status --short; git diff | tail -2; git commit -qam Second; git log --format=%s
            """;
    private static final String GIT_OUTPUT = " M file.txt\n-old\n+new\nSecond\nFirst commit\n";
    private static final String CONNECT =
            "perl -MIO::Socket::UNIX -e '($_ = shift) =~ s/^@/\\0/; print IO::Socket::UNIX->new($_) ? 1 : 0' \"$1\"";

    private Path root;
    private ShellFixture fixture;

    @BeforeEach
    void createEnvironment(@TempDir Path folder) throws IOException {
        root = folder.toRealPath();
        fixture = new ShellFixture(root);
    }

    @AfterEach
    void unlock() throws IOException {
        Folders.delete(fixture.scratch);
    }

    @Test
    void theWorktreeIsAtTheCheckoutsPathAndGitWorksThere() throws Exception {
        fixture.initGit();

        assertThat(fixture.output(fixture.sandboxed(), "pwd\n" + USE_GIT))
                .isEqualTo(fixture.checkout + "\n" + GIT_OUTPUT);
        assertThat(fixture.worktree.resolve("file.txt")).hasContent("new");
        assertThat(fixture.checkout.resolve("file.txt")).hasContent("old");
    }

    @Test
    void everyFolderMayBeReachedThroughALink() throws Exception {
        Path real = Files.createDirectory(root.resolve("real, with: odd 'signs'"));
        fixture = new ShellFixture(Files.createSymbolicLink(root.resolve("alias"), real.getFileName()), "project");
        fixture.initGit();
        Shell shell = fixture.sandboxed();

        assertThat(fixture.output(shell, "cd \"$1\" && touch ~/.cache/x\n" + USE_GIT, fixture.checkout.toString()))
                .isEqualTo(GIT_OUTPUT);
        assertThat(fixture.output(shell, "ls ~/.cache")).isEqualTo("x\n");
    }

    @Test
    void aScriptThatIsHiddenUnderTmpIsNamed() throws Exception {
        Path script = Files.createTempFile(Path.of("/tmp"), "codemod-", ".sh");
        try {
            Shell shell = fixture.sandboxed();
            assertThat(shell.run(fixture.command("bash " + script)).output())
                    .contains("[Sandbox: " + script + " is hidden");
            assertThat(shell.run(fixture.command("bash " + script + ".typo")).output())
                    .doesNotContain("[Sandbox");
        } finally {
            Files.delete(script);
        }
    }

    @Test
    void theCheckoutMayBeTheHome() throws Exception {
        fixture = new ShellFixture(root, "home");
        fixture.initGit();
        Files.copy(fixture.home.resolve(".gitconfig"), fixture.worktree.resolve(".gitconfig"));

        assertThat(fixture.output(
                        fixture.sandboxed(), "echo new > file.txt; git commit -qam Second; git log --format=%s"))
                .isEqualTo("Second\nFirst commit\n");
    }

    @Test
    void theCheckoutMayLieInTheStateFolder() throws Exception {
        fixture = new ShellFixture(root, "home/.local/state/troupe/demo");
        fixture.initGit();

        assertThat(fixture.output(fixture.sandboxed(), USE_GIT)).isEqualTo(GIT_OUTPUT);
    }

    @Test
    void theStateFolderMayLieInACache() throws Exception {
        fixture.initGit();
        fixture.environment.put("XDG_CACHE_HOME", fixture.home.resolve(".local").toString());

        assertThat(fixture.output(
                        fixture.sandboxed(),
                        "touch ~/.local/x\n" + USE_GIT + "ls \"$1\"",
                        fixture.scratch.getParent().toString()))
                .isEqualTo(GIT_OUTPUT + "links\ntree\n");
    }

    @Test
    void aWriteElsewhereFailsAndIsExplained() throws Exception {
        fixture.initGit();

        ShellResult result = fixture.sandboxed()
                .run(fixture.command(
                        "touch ~/escaped \"$1/x\" \"$2/x\"", fixture.link.toString(), fixture.state.toString()));

        assertThat(result.output().lines())
                .hasSize(4)
                .last()
                .isEqualTo("[Sandbox: a command can write only to the worktree, $TMPDIR and build caches."
                        + " The user can add a folder with --writable.]");
        assertThat(fixture.home.resolve("escaped")).doesNotExist();
    }

    @Test
    void keysJournalsAndOtherWorktreesAreHidden() throws Exception {
        fixture.gitDirectory = fixture.home.resolve("main.git");
        fixture.initGit();
        fixture.environment.put(
                "KUBECONFIG", fixture.home.resolve("cluster.yaml").toString());
        Files.createSymbolicLink(fixture.home.resolve(".aws"), Files.createDirectory(fixture.home.resolve("dotfiles")));
        for (String file : List.of(
                ".ssh/id",
                ".aws/credentials",
                ".netrc",
                ".bash_profile",
                ".profile",
                ".config/fish/config.fish",
                ".local/share/opencode/auth.json",
                ".config/troupe/config.yaml",
                ".cargo/credentials.toml",
                "cluster.yaml",
                "main.git/troupe/journal",
                ".local/state/troupe/worktrees/repo/4/tree/file",
                "notes.txt")) {
            ShellFixture.write(fixture.home.resolve(file), "marked");
        }

        assertThat(fixture.output(fixture.sandboxed(), "cd; grep -Rlx marked .; cat .netrc"))
                .isEqualTo("./notes.txt\n");
    }

    @Test
    void noFileOfTheWorktreeIsLoadedOnTheWayIn() throws Exception {
        fixture.environment.putAll(Map.of("LD_LIBRARY_PATH", "/nowhere:", "BASH_ENV", "start.sh"));
        ShellFixture.write(fixture.worktree.resolve("libc.so.6"), "not a library");
        ShellFixture.write(fixture.worktree.resolve("start.sh"), "echo loaded");

        assertThat(fixture.output(fixture.sandboxed(), "echo in")).isEqualTo("in\n");
    }

    @Test
    void theJvmIsNotAmongTheProcesses() throws Exception {
        assertThat(fixture.output(fixture.sandboxed(), "cat /proc/[0-9]*/comm; true"))
                .isEqualTo("bash\nbash\n");
    }

    @Test
    void theTemporaryFolderIsPrivateAndLasts() throws Exception {
        fixture.environment.put("TMPDIR", root.toString());
        Shell shell = fixture.sandboxed();

        fixture.output(shell, "echo kept > \"$TMPDIR/note\"");

        assertThat(fixture.output(shell, "cat /tmp/note")).isEqualTo("kept\n");
        assertThat(fixture.scratch.resolve("tmp/note")).exists();
        assertThat(root.resolve("note")).doesNotExist();
    }

    @Test
    void aLinkLeftInTheTemporaryFolderDoesNotMoveAMountPoint() throws Exception {
        assumeTrue(root.startsWith("/tmp"), "the test's folder is not under /tmp");
        Path elsewhere = Files.createDirectory(root.resolve("elsewhere"));
        Path point = fixture.scratch.resolve("tmp").resolve(Path.of("/tmp").relativize(root));
        Files.createDirectories(point.getParent());
        Files.createSymbolicLink(point, elsewhere);

        assertThat(fixture.output(fixture.sandboxed(), "pwd")).isEqualTo(fixture.checkout + "\n");
        assertThat(elsewhere).isEmptyDirectory();
    }

    @Test
    void aToolOnThePathMayLieUnderTmp() throws Exception {
        ShellFixture.write(root.resolve("tools/greet"), "#!/bin/sh\necho hello\n");
        assertThat(root.resolve("tools/greet").toFile().setExecutable(true)).isTrue();
        fixture.environment.merge("PATH", ":" + root.resolve("tools"), String::concat);

        assertThat(fixture.output(fixture.sandboxed(), "greet")).isEqualTo("hello\n");
    }

    @Test
    void theNetworkIsThereOnlyWhenAskedFor() throws Exception {
        Shell shell = fixture.sandboxed();
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String script = ": >/dev/tcp/localhost/" + server.getLocalPort();

            assertThat(shell.run(fixture.command(script)).output()).contains("`network: true`");
            assertThat(shell.run(fixture.command(script, ShellFixture.TIMEOUT_MILLIS, true))
                            .exit())
                    .isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCommandEndsWithItsOwnStatusAndHasTheUsersLocale(boolean network) throws Exception {
        Shell shell = fixture.sandboxed();
        String script = "(true &); sleep 0.05; word=é; echo \"${LC_ALL-unset} ${#word}\" >&2; exit 7";

        ShellResult result = shell.run(fixture.command(script, ShellFixture.TIMEOUT_MILLIS, network));
        assertThat(result.output()).isEqualTo("unset 1\n");
        assertThat(result.exit()).isEqualTo(7);

        fixture.environment.put("LC_ALL", "POSIX");
        result = fixture.sandboxed()
                .run(fixture.command("echo $LC_ALL; kill -TERM $$", ShellFixture.TIMEOUT_MILLIS, network));
        assertThat(result.output()).isEqualTo("POSIX\n");
        assertThat(result.exit()).isEqualTo(128 + 15);
    }

    @Test
    void aHostsSocketFileIsOutOfReachEvenWithTheNetwork() throws Exception {
        Shell shell = fixture.sandboxed();
        Path socket = fixture.home.resolve("agent.sock");
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            server.bind(UnixDomainSocketAddress.of(socket));
            ShellCommand connect = fixture.command(CONNECT, ShellFixture.TIMEOUT_MILLIS, true, socket.toString());

            assertThat(fixture.plain().run(connect).output()).isEqualTo("1");
            assertThat(shell.run(connect).output()).isEqualTo("0");
        }
    }

    @Test
    void aHostsAbstractSocketIsOutOfReachEvenWithTheNetwork() throws Exception {
        Shell shell = fixture.sandboxed();
        String abi = fixture.output(fixture.plain(), "perl -e 'print syscall 444, 0, 0, 1'");
        assumeTrue(Integer.parseInt(abi) >= 6, "this kernel's Landlock cannot scope sockets");
        String listen = "$| = 1; $s = IO::Socket::UNIX->new(Local => qq(\\0$ARGV[0]), Listen => 5); print 1; <STDIN>";
        Process server = new ProcessBuilder("perl", "-MIO::Socket::UNIX", "-e", listen, root.toString()).start();
        try {
            assertThat(server.getInputStream().read()).isEqualTo('1');
            ShellCommand connect = fixture.command(CONNECT, ShellFixture.TIMEOUT_MILLIS, true, "@" + root);

            assertThat(fixture.plain().run(connect).output()).isEqualTo("1");
            assertThat(shell.run(connect).output()).isEqualTo("0");
        } finally {
            server.destroyForcibly();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BY_UNSHARE", "BY_BUBBLEWRAP"})
    void cachesAreWrittenPrivatelyAndLast(Overlays overlays) throws Exception {
        ShellFixture.write(fixture.home.resolve(".m2/repository/old.jar"), "old\n");
        fixture.environment.put("GOMODCACHE", root.resolve("not/there/yet").toString());
        Shell shell = fixture.sandboxed(overlays);

        fixture.output(shell, "echo more >> ~/.m2/repository/old.jar && echo moved > \"$GOMODCACHE/x\"");

        assertThat(fixture.output(shell, "cat ~/.m2/repository/old.jar \"$GOMODCACHE/x\"; id -u"))
                .isEqualTo("old\nmore\nmoved\n" + fixture.output(fixture.plain(), "id -u"));
        assertThat(fixture.home.resolve(".m2/repository/old.jar")).hasContent("old");
        assertThat(root.resolve("not/there/yet")).isEmptyDirectory();
    }

    @Test
    void withNoOverlaysCachesAreSharedButNotTheirSettings() throws Exception {
        ShellFixture.write(fixture.home.resolve(".m2/settings.xml"), "mine");

        fixture.sandboxed(Overlays.NONE)
                .run(fixture.command("touch ~/.m2/repository/new.jar; echo x > ~/.m2/settings.xml"));

        assertThat(fixture.home.resolve(".m2/repository/new.jar")).exists();
        assertThat(fixture.home.resolve(".m2/settings.xml")).hasContent("mine");
    }

    @Test
    void aCacheVariableThatNamesTheHomeOpensNothing() {
        fixture.environment.put("PIP_CACHE_DIR", fixture.home.toString());

        assertThat(BuildCache.of(SandboxHost.of(fixture.environment, fixture.state)))
                .extracting(BuildCache::folder)
                .doesNotContain(fixture.home);
    }

    @Test
    void aMissingOrBrokenBubblewrapIsDescribedWithItsCure() throws Exception {
        assumeTrue(System.getProperty("os.name").equals("Linux"), "needs Linux");
        fixture.environment.put("PATH", root.resolve("bin").toString());
        assertThat(Sandbox.detect(fixture.environment, fixture.state).description())
                .contains("install bubblewrap");

        ShellFixture.write(root.resolve("bin/bwrap"), "#!/bin/sh\necho no namespaces >&2; exit 1\n");
        assertThat(root.resolve("bin/bwrap").toFile().setExecutable(true)).isTrue();
        Sandbox broken = Sandbox.detect(fixture.environment, fixture.state);

        assertThat(broken.active()).isFalse();
        assertThat(broken.description()).contains("no namespaces", "It needs user namespaces");
        assertThat(fixture.state.toFile().list()).containsExactly("worktrees");
    }
}
