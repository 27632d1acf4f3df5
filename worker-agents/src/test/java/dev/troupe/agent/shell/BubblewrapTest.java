package dev.troupe.agent.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.troupe.config.Folders;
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

class BubblewrapTest {
    private static final String USE_GIT = """
            set -e
            echo new > file.txt; git status --short; git diff | tail -2; git commit -qam Second; git log --format=%s
            """;
    private static final String GIT_OUTPUT = " M file.txt\n-old\n+new\nSecond\nFirst commit\n";
    private static final String CONNECT =
            "perl -MIO::Socket::UNIX -e '($_ = shift) =~ s/^@/\\0/; print IO::Socket::UNIX->new($_) ? 1 : 0' \"$1\"";

    private Path root;
    private Site site;

    @BeforeEach
    void createSite(@TempDir Path folder) throws IOException {
        root = folder.toRealPath();
        site = new Site(root);
    }

    @AfterEach
    void unlock() throws IOException {
        Folders.delete(site.scratch);
    }

    @Test
    void theWorktreeIsAtTheCheckoutsPathAndGitWorksThere() throws Exception {
        site.initGit();

        assertThat(site.output(site.sandboxed(), "pwd\n" + USE_GIT)).isEqualTo(site.checkout + "\n" + GIT_OUTPUT);
        assertThat(site.worktree.resolve("file.txt")).hasContent("new");
        assertThat(site.checkout.resolve("file.txt")).hasContent("old");
    }

    @Test
    void everyFolderMayBeReachedThroughALink() throws Exception {
        Path real = Files.createDirectory(root.resolve("real, with: odd 'signs'"));
        site = new Site(Files.createSymbolicLink(root.resolve("alias"), real.getFileName()), "project");
        site.initGit();
        Shell shell = site.sandboxed();

        assertThat(site.output(shell, "cd \"$1\" && touch ~/.cache/x\n" + USE_GIT, site.checkout.toString()))
                .isEqualTo(GIT_OUTPUT);
        assertThat(site.output(shell, "ls ~/.cache")).isEqualTo("x\n");
    }

    @Test
    void aScriptThatIsHiddenUnderTmpIsNamed() throws Exception {
        Path script = Files.createTempFile(Path.of("/tmp"), "codemod-", ".sh");
        try {
            Shell shell = site.sandboxed();
            assertThat(shell.run(site.command("bash " + script)).output())
                    .contains("[Sandbox: " + script + " is hidden");
            assertThat(shell.run(site.command("bash " + script + ".typo")).output())
                    .doesNotContain("[Sandbox");
        } finally {
            Files.delete(script);
        }
    }

    @Test
    void theCheckoutMayBeTheHome() throws Exception {
        site = new Site(root, "home");
        site.initGit();
        Files.copy(site.home.resolve(".gitconfig"), site.worktree.resolve(".gitconfig"));

        assertThat(site.output(site.sandboxed(), "echo new > file.txt; git commit -qam Second; git log --format=%s"))
                .isEqualTo("Second\nFirst commit\n");
    }

    @Test
    void theCheckoutMayLieInTheStateFolder() throws Exception {
        site = new Site(root, "home/.local/state/troupe/demo");
        site.initGit();

        assertThat(site.output(site.sandboxed(), USE_GIT)).isEqualTo(GIT_OUTPUT);
    }

    @Test
    void theStateFolderMayLieInACache() throws Exception {
        site.initGit();
        site.environment.put("XDG_CACHE_HOME", site.home.resolve(".local").toString());

        assertThat(site.output(
                        site.sandboxed(),
                        "touch ~/.local/x\n" + USE_GIT + "ls \"$1\"",
                        site.scratch.getParent().toString()))
                .isEqualTo(GIT_OUTPUT + "links\ntree\n");
    }

    @Test
    void aWriteElsewhereFailsAndIsExplained() throws Exception {
        site.initGit();

        ShellResult result = site.sandboxed()
                .run(site.command("touch ~/escaped \"$1/x\" \"$2/x\"", site.link.toString(), site.state.toString()));

        assertThat(result.output().lines())
                .hasSize(4)
                .last()
                .isEqualTo("[Sandbox: a command can write only to the worktree, $TMPDIR and build caches.]");
        assertThat(site.home.resolve("escaped")).doesNotExist();
    }

    @Test
    void keysJournalsAndOtherWorktreesAreHidden() throws Exception {
        site.gitDirectory = site.home.resolve("main.git");
        site.initGit();
        site.environment.put("KUBECONFIG", site.home.resolve("cluster.yaml").toString());
        Files.createSymbolicLink(site.home.resolve(".aws"), Files.createDirectory(site.home.resolve("dotfiles")));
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
            Site.write(site.home.resolve(file), "marked");
        }

        assertThat(site.output(site.sandboxed(), "cd; grep -Rlx marked .; cat .netrc"))
                .isEqualTo("./notes.txt\n");
    }

    @Test
    void noFileOfTheWorktreeIsLoadedOnTheWayIn() throws Exception {
        site.environment.putAll(Map.of("LD_LIBRARY_PATH", "/nowhere:", "BASH_ENV", "start.sh"));
        Site.write(site.worktree.resolve("libc.so.6"), "not a library");
        Site.write(site.worktree.resolve("start.sh"), "echo loaded");

        assertThat(site.output(site.sandboxed(), "echo in")).isEqualTo("in\n");
    }

    @Test
    void theJvmIsNotAmongTheProcesses() throws Exception {
        assertThat(site.output(site.sandboxed(), "cat /proc/[0-9]*/comm; true")).isEqualTo("bash\nbash\n");
    }

    @Test
    void theTemporaryFolderIsPrivateAndLasts() throws Exception {
        site.environment.put("TMPDIR", root.toString());
        Shell shell = site.sandboxed();

        site.output(shell, "echo kept > \"$TMPDIR/note\"");

        assertThat(site.output(shell, "cat /tmp/note")).isEqualTo("kept\n");
        assertThat(site.scratch.resolve("tmp/note")).exists();
        assertThat(root.resolve("note")).doesNotExist();
    }

    @Test
    void aLinkLeftInTheTemporaryFolderDoesNotMoveAMountPoint() throws Exception {
        assumeTrue(root.startsWith("/tmp"), "the test's folder is not under /tmp");
        Path elsewhere = Files.createDirectory(root.resolve("elsewhere"));
        Path point = site.scratch.resolve("tmp").resolve(Path.of("/tmp").relativize(root));
        Files.createDirectories(point.getParent());
        Files.createSymbolicLink(point, elsewhere);

        assertThat(site.output(site.sandboxed(), "pwd")).isEqualTo(site.checkout + "\n");
        assertThat(elsewhere).isEmptyDirectory();
    }

    @Test
    void aToolOnThePathMayLieUnderTmp() throws Exception {
        Site.write(root.resolve("tools/greet"), "#!/bin/sh\necho hello\n");
        assertThat(root.resolve("tools/greet").toFile().setExecutable(true)).isTrue();
        site.environment.merge("PATH", ":" + root.resolve("tools"), String::concat);

        assertThat(site.output(site.sandboxed(), "greet")).isEqualTo("hello\n");
    }

    @Test
    void theNetworkIsThereOnlyWhenAskedFor() throws Exception {
        Shell shell = site.sandboxed();
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String script = ": >/dev/tcp/localhost/" + server.getLocalPort();

            assertThat(shell.run(site.command(script)).output()).contains("`network: true`");
            assertThat(shell.run(site.command(script, Site.TIMEOUT_MILLIS, true))
                            .exit())
                    .isZero();
        }
    }

    @Test
    void aHostsSocketFileIsOutOfReachEvenWithTheNetwork() throws Exception {
        Shell shell = site.sandboxed();
        Path socket = site.home.resolve("agent.sock");
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            server.bind(UnixDomainSocketAddress.of(socket));
            ShellCommand connect = site.command(CONNECT, Site.TIMEOUT_MILLIS, true, socket.toString());

            assertThat(site.plain().run(connect).output()).isEqualTo("1");
            assertThat(shell.run(connect).output()).isEqualTo("0");
        }
    }

    @Test
    void aHostsAbstractSocketIsOutOfReachEvenWithTheNetwork() throws Exception {
        Shell shell = site.sandboxed();
        String abi = site.output(site.plain(), "perl -e 'print syscall 444, 0, 0, 1'");
        assumeTrue(Integer.parseInt(abi) >= 6, "this kernel's Landlock cannot scope sockets");
        String listen = "$| = 1; $s = IO::Socket::UNIX->new(Local => qq(\\0$ARGV[0]), Listen => 5); print 1; <STDIN>";
        Process server = new ProcessBuilder("perl", "-MIO::Socket::UNIX", "-e", listen, root.toString()).start();
        try {
            assertThat(server.getInputStream().read()).isEqualTo('1');
            ShellCommand connect = site.command(CONNECT, Site.TIMEOUT_MILLIS, true, "@" + root);

            assertThat(site.plain().run(connect).output()).isEqualTo("1");
            assertThat(shell.run(connect).output()).isEqualTo("0");
        } finally {
            server.destroyForcibly();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BY_UNSHARE", "BY_BUBBLEWRAP"})
    void cachesAreWrittenPrivatelyAndLast(Overlays overlays) throws Exception {
        Site.write(site.home.resolve(".m2/repository/old.jar"), "old\n");
        site.environment.put("GOMODCACHE", root.resolve("not/there/yet").toString());
        Shell shell = site.sandboxed(overlays);

        site.output(shell, "echo more >> ~/.m2/repository/old.jar && echo moved > \"$GOMODCACHE/x\"");

        assertThat(site.output(shell, "cat ~/.m2/repository/old.jar \"$GOMODCACHE/x\"; id -u"))
                .isEqualTo("old\nmore\nmoved\n" + site.output(site.plain(), "id -u"));
        assertThat(site.home.resolve(".m2/repository/old.jar")).hasContent("old");
        assertThat(root.resolve("not/there/yet")).isEmptyDirectory();
    }

    @Test
    void withNoOverlaysCachesAreSharedButNotTheirSettings() throws Exception {
        Site.write(site.home.resolve(".m2/settings.xml"), "mine");

        site.sandboxed(Overlays.NONE).run(site.command("touch ~/.m2/repository/new.jar; echo x > ~/.m2/settings.xml"));

        assertThat(site.home.resolve(".m2/repository/new.jar")).exists();
        assertThat(site.home.resolve(".m2/settings.xml")).hasContent("mine");
    }

    @Test
    void aCacheVariableThatNamesTheHomeOpensNothing() {
        site.environment.put("PIP_CACHE_DIR", site.home.toString());

        assertThat(Cache.of(Host.of(site.environment, site.state)))
                .extracting(Cache::folder)
                .doesNotContain(site.home);
    }

    @Test
    void aMissingOrBrokenBubblewrapIsDescribedWithItsCure() throws Exception {
        assumeTrue(System.getProperty("os.name").equals("Linux"), "needs Linux");
        site.environment.put("PATH", root.resolve("bin").toString());
        assertThat(Sandbox.detect(site.environment, site.state).description()).contains("install bubblewrap");

        Site.write(root.resolve("bin/bwrap"), "#!/bin/sh\necho no namespaces >&2; exit 1\n");
        assertThat(root.resolve("bin/bwrap").toFile().setExecutable(true)).isTrue();
        Sandbox broken = Sandbox.detect(site.environment, site.state);

        assertThat(broken.active()).isFalse();
        assertThat(broken.description()).contains("no namespaces", "It needs user namespaces");
        assertThat(site.state.toFile().list()).containsExactly("worktrees");
    }
}
