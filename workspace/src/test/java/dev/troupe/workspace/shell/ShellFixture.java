package dev.troupe.workspace.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.troupe.config.settings.Secrets;
import dev.troupe.support.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A home, a checkout and a pooled worktree under one folder, and commands to run there. */
final class ShellFixture {
    static final int KEEP_BYTES = 8_000;
    static final long TIMEOUT_MILLIS = 120_000;

    final Path root;
    final Path home;
    final Path state;
    final Path checkout;
    final Path worktree;
    final Path scratch;
    final Path link;
    final Path spill;
    final Map<String, String> environment = new TreeMap<>();
    Path gitDirectory;

    ShellFixture(Path root) throws IOException {
        this(root, "home/project");
    }

    ShellFixture(Path root, String checkoutName) throws IOException {
        this.root = root;
        home = Files.createDirectories(root.resolve("home"));
        state = home.resolve(".local/state/troupe");
        checkout = Files.createDirectories(root.resolve(checkoutName));
        gitDirectory = checkout.resolve(".git");
        worktree = Files.createDirectories(state.resolve("worktrees/repo/3/tree/project"));
        scratch = Files.createDirectories(state.resolve("worktrees/repo/3/scratch"));
        link = state.resolve("worktrees/repo/3/links/0");
        spill = root.resolve("spills/1.txt");
        environment.putAll(Map.of("PATH", System.getenv("PATH"), "HOME", home.toString(), "LANG", "C.UTF-8"));
    }

    /** Skips the test for want of a tool. Continuous integration has them all, so there it fails. */
    static void require(boolean present, String reason) {
        if ("true".equals(System.getenv("CI"))) {
            assertThat(present).as(reason).isTrue();
        }
        assumeTrue(present, reason);
    }

    static void write(Path file, String content) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, content);
    }

    Shell plain() {
        return shell(Sandbox.none());
    }

    Shell sandboxed() {
        Sandbox sandbox = Sandbox.detect(environment, state);
        assumeTrue(sandbox instanceof Bubblewrap, "needs bubblewrap, but the sandbox is " + sandbox.description());
        return shell(sandbox);
    }

    Shell sandboxed(Overlays overlays) {
        SandboxHost host = SandboxHost.of(environment, state);
        Path program = Programs.onPath("bwrap", environment).orElse(null);
        assumeTrue(program != null, "bubblewrap is not installed");
        Bubblewrap sandbox = new Bubblewrap(program, host, overlays);
        SandboxTrial.failure(sandbox, host, Folders::delete).ifPresent(reason -> assumeTrue(false, reason));
        return shell(sandbox);
    }

    Shell shell(Sandbox sandbox) {
        return new Shell(new Secrets(environment, List.of()), sandbox);
    }

    CommandFolders folders() {
        return new CommandFolders(
                worktree, checkout, gitDirectory, scratch, Map.of(link, gitDirectory.resolve("objects")));
    }

    ShellCommand command(String script, String... arguments) {
        return command(script, TIMEOUT_MILLIS, false, arguments);
    }

    ShellCommand command(String script, long timeoutMillis, boolean network, String... arguments) {
        return new ShellCommand(
                script,
                List.of(arguments),
                Map.of("TROUPE_DIR", "./module"),
                folders(),
                timeoutMillis,
                network,
                spill,
                "output/1.txt",
                KEEP_BYTES);
    }

    /** The output of a script that has to succeed. */
    String output(Shell shell, String script, String... arguments) throws InterruptedException {
        ShellResult result = shell.run(command(script, arguments));
        assertThat(result.exit()).as(result.output()).isZero();
        return result.output();
    }

    /** A commit in the checkout, and a worktree whose own git directory borrows its objects through the link. */
    void initGit() throws IOException, InterruptedException {
        write(home.resolve(".gitconfig"), "[user]\nname = Test\nemail = test@example.invalid\n");
        write(checkout.resolve("file.txt"), "old\n");
        Files.createDirectories(link.getParent());
        Files.createSymbolicLink(link, gitDirectory.resolve("objects"));
        output(plain(), """
                set -e
                git init -q "$1"; [ "$3" = "$1/.git" ] || git init -q --separate-git-dir "$3" "$1"
                git -C "$1" add file.txt; git -C "$1" commit -qm 'First commit'
                git init -q; echo "$2" > .git/objects/info/alternates
                git reset -q --hard "$(git -C "$1" rev-parse HEAD)"
                """, checkout.toString(), link.toString(), gitDirectory.toString());
    }
}
