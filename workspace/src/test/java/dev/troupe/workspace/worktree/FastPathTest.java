package dev.troupe.workspace.worktree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.troupe.config.settings.Setup;
import dev.troupe.state.model.Assignment;
import dev.troupe.support.io.Folders;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.Refs;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.git.RepositoryFixture;
import dev.troupe.workspace.shell.ShellResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the same commands in a watched worktree and in a plain one, which must then agree on everything. */
@EnabledOnOs(OS.LINUX)
class FastPathTest {
    private static final String REF = Refs.work("run", "task", 1);
    private static final Scope SCOPE =
            new Scope(new Assignment.Bounds(List.of(), List.of("**", "**/.*"), List.of("protected.txt")), List.of());
    private static final List<String> FILES =
            List.of("a.txt", "src/a.txt", "src.txt", "src/b c.txt", "src/deep/d.txt", "src/deep/e.txt", "lib/f.auto");
    /** In these, $1 and $2 are files and $3 is a word that no other command uses. */
    private static final List<String> EDITS = List.of(
            "sed -i \"1s/^/$3/\" \"$1\"",
            "echo $3 >> \"$1\"",
            "printf ${3: -1} | dd of=\"$1\" conv=notrunc status=none",
            "chmod +x \"$1\"",
            "chmod -x \"$1\"",
            "touch \"$1\"",
            "rm \"$1\"; echo $3 > \"$1\"",
            "echo $3 > draft; mv draft \"$1\"",
            "true");

    private static final List<String> OTHERS = List.of(
            "echo $3 > src/$3.txt",
            "mkdir -p src/$3/x; echo $3 > src/$3/x/new.txt",
            "rm \"$1\"",
            "mv \"$1\" src/$3.txt",
            "mv \"$1\" \"$2\"",
            "mv \"$1\" t; mv \"$2\" \"$1\"; mv t \"$2\"",
            "mv src/deep src/$3; echo $3 >> src/$3/d.txt",
            "mv src/deep t; cp -r t src/deep; rm -r t",
            "ln -sf $3 \"$1\"",
            "ln -sfn $3 link",
            "ln \"$1\" t; echo $3 >> t; rm t",
            "ln \"$1\" .git/t; echo $3 >> .git/t; rm .git/t",
            "ln -f \"$1\" \"$2\"; echo $3 >> \"$2\"",
            "ln \"$1\" t; echo $3 >> t; mv t \"$2\"; sed -i 1d \"$2\"",
            "mkdir -p build; echo $3 > build/out",
            "mkdir -p build; mv \"$1\" build/$3.txt",
            "echo $3 > src/x.log",
            "echo '!*.log' > src/.gitignore",
            "echo 'd.txt' >> .gitignore",
            "echo '*.txt text eol=crlf' > src/deep/.gitattributes",
            "printf \"$3\\r\\n\" >> \"$1\"",
            "printf \"$3\\r\\n\" >> dos.bat",
            "echo $3 >> loud.up",
            "echo $3 >> protected.txt",
            "git rm -q --cached \"$1\"",
            "git add --chmod=+x \"$1\"");

    private Path scratch;
    private RepositoryFixture repo;
    private WorktreePool fastPool;
    private WorktreePool plainPool;
    private Worktree fast;
    private Worktree plain;
    private String tip;

    @BeforeEach
    void create(@TempDir Path folder) throws IOException {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/perl")));
        scratch = folder;
        repo = new RepositoryFixture(scratch);
    }

    private void start() throws IOException {
        repo.git("config", "filter.upper.clean", "tr a-z A-Z");
        for (String file : FILES) {
            RepositoryFixture.write(repo.checkout, file, "The text of " + file + "\n");
        }
        RepositoryFixture.write(repo.checkout, "dos.bat", "dos\r\n", "loud.up", "LOUD\n", "protected.txt", "kept\n");
        tip = repo.commit(
                ".gitignore", "build/\n*.log\n",
                ".gitattributes", "*.auto text=auto\n*.bat text eol=crlf\n*.up filter=upper\n");
        Repository repository = Repository.find(repo.checkout, repo.repository.environment());
        fastPool = new WorktreePool(repository);
        plainPool = new WorktreePool(repository);
        fast = fastPool.lease(tip, tip, false);
        plain = plainPool.lease(tip, tip, false);
        fast.enableFastPath();
    }

    @AfterEach
    void close() {
        if (fastPool != null) {
            fastPool.close();
            plainPool.close();
        }
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("worktreeSeeds", 2));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void bothPathsLandTheSameTrees(int seed) throws Exception {
        start();
        Random random = new Random(seed * 7919L);
        List<String> commits = new ArrayList<>(List.of(tip));
        for (int task = 0; task < 10; task++) {
            if (random.nextInt(3) == 0) {
                tip = pick(random, commits);
            }
            List<String> lines = new ArrayList<>();
            for (int line = random.nextInt(3); line >= 0; line--) {
                lines.add(withArguments(
                        pick(random, random.nextInt(4) == 0 ? OTHERS : EDITS),
                        pick(random, FILES),
                        pick(random, FILES),
                        "w" + task + line));
            }
            runTask(String.join("\n", lines));
            commits.add(tip);
            if (random.nextInt(4) == 0) {
                // What a check leaves behind must be gone for the next task.
                String check = withArguments(pick(random, EDITS), pick(random, FILES), "", "check");
                run(fast, check, true);
                run(plain, check, true);
            }
        }
    }

    @Test
    void everyOtherChangeTakesThePlainPath() throws Exception {
        start();
        String base = tip;
        for (String command : OTHERS) {
            tip = base;
            runTask(withArguments(command, "lib/f.auto", "src/a.txt", "word"));
            assertThat(fast.isOnFastPath()).as(command).isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sha1", "sha256"})
    void editsNeedNoScanAndGitSeesNothingOdd(String objectFormat) throws Exception {
        Folders.delete(repo.checkout.resolve(".git"));
        Git.in(repo.checkout, repo.repository.environment()).text("init", "-q", "--object-format=" + objectFormat);
        start();
        String base = tip;
        for (String command : EDITS) {
            runTask(withArguments(command, "src/deep/d.txt", "", "word") + "\necho more >> lib/f.auto");
            assertThat(fast.isOnFastPath()).as(command).isTrue();
        }
        fast.moveTo(base, base, false);
        assertThat(run(fast, "git fsck --no-dangling 2>&1; git diff-files; git status --porcelain", false))
                .isEmpty();
        assertThat(repo.git("fsck", "--strict", "--no-dangling")).isEmpty();
    }

    @Test
    void aFolderThatAnEarlierTaskMadeIsWatched() throws Exception {
        start();
        runTask("mkdir -p new/deep; echo 1 > new/deep/file; mv src moved");
        runTask("echo 2 >> new/deep/file; echo 2 >> moved/deep/d.txt");
        assertThat(fast.isOnFastPath()).isTrue();
        assertThat(repo.show(tip, "new/deep/file")).isEqualTo("1\n2");
    }

    @Test
    void whatATaskOrItsCheckDoesToGitIsGoneForTheNextTask() throws Exception {
        start();
        runTask("echo 1 >> a.txt");
        runTask("echo 2 >> a.txt; git branch by-task");
        runTask("git branch --list 'by-*' >> a.txt");
        run(fast, "git branch by-check", true);
        runTask("git branch --list 'by-*' >> a.txt");
        String base = tip;
        runTask("git rev-parse HEAD >> a.txt");

        assertThat(fast.isOnFastPath()).isTrue();
        assertThat(repo.show(tip, "a.txt")).isEqualTo("The text of a.txt\n1\n2\n" + base);
    }

    @Test
    void attributesAreFoundForMorePathsThanOneRequestHolds() throws Exception {
        start();
        runTask("mkdir many; for n in {100..299}; do echo a > many/a-name-that-is-long-enough-$n.txt; done");
        runTask("sed -i s/a/b/ many/*");
        assertThat(fast.isOnFastPath()).isTrue();
        runTask("sed -i s/b/c/ many/*; echo quiet > many/z.up");
        runTask("sed -i s/c/d/ many/*; echo again > many/z.up");
        assertThat(repo.show(tip, "many/z.up")).isEqualTo("AGAIN");
    }

    @Test
    void overlaysStayMountedOnlyWhileNothingElseChangesTheirLayers() throws Exception {
        start();
        runTask("echo 1 >> a.txt");
        assertThat(fast.folders().overlayNamespace()).isNotNull();
        fast.moveTo(tip, tip, true);
        assertThat(fast.folders().overlayNamespace()).isNull();

        runTask("echo 2 >> a.txt");
        ProvisionSpec withSetup =
                new ProvisionSpec(new Setup("true", List.of(), null), false, List.of(), 60_000, false, Map.of());
        assertThat(fast.prepare(withSetup, false, (where, command) -> {
                    assertThat(where.folders().overlayNamespace()).isNull();
                    return new ShellResult(0, false, "", 0);
                }))
                .isEmpty();
        assertThat(fast.folders().overlayNamespace()).isNull();
    }

    @Test
    void lostEventsLeadToAScan() throws Exception {
        start();
        int queued = Integer.parseInt(Files.readAllLines(Path.of("/proc/sys/fs/inotify/max_queued_events"))
                .get(0));
        assumeTrue(queued < 100_000);
        runTask("exec 3>> a.txt 4>> src.txt; for ((i = 0; i < " + queued
                + "; i += 2)); do echo >&3; echo >&4; done; echo late > src/a.txt");
        assertThat(repo.show(tip, "src/a.txt")).isEqualTo("late");
    }

    @Test
    void aWriteThroughAMemoryMapIsSeen() throws Exception {
        start();
        assumeTrue(run(plain, "python3 -c 'print(1)'", false).equals("1\n"));
        runTask("python3 -c \"import mmap; f = open('a.txt', 'r+b'); mmap.mmap(f.fileno(), 1)[0] = 116\"");
        assertThat(fast.isOnFastPath()).isTrue();
        assertThat(repo.show(tip, "a.txt")).isEqualTo("the text of a.txt");
    }

    /** Runs a command as a task on the tip in both worktrees, compares them, and moves the tip to the result. */
    private void runTask(String script) throws Exception {
        List<List<Object>> outcomes = new ArrayList<>();
        String base = tip;
        for (Worktree worktree : List.of(plain, fast)) {
            worktree.moveTo(base, base, false);
            Map<String, String> before = filesOf(worktree);
            run(worktree, script, false);
            Snapshot snapshot = worktree.snapshot(SCOPE, null, REF);
            tip = requireNonNullElse(snapshot.commit(), base);
            outcomes.add(List.of(
                    before,
                    repo.git("rev-parse", tip + "^{tree}"),
                    snapshot.changed(),
                    snapshot.undone(),
                    snapshot.complaint(),
                    snapshot.unrecorded(),
                    filesOf(worktree),
                    run(worktree, "GIT_OPTIONAL_LOCKS=0 git status --porcelain", true)));
        }
        assertThat(outcomes.get(1)).as(script).isEqualTo(outcomes.get(0));
    }

    private String run(Worktree worktree, String script, boolean staged) throws Exception {
        worktree.prepare(
                new ProvisionSpec(null, false, List.of(), 60_000, false, Map.of()), staged, (where, command) -> {
                    throw new AssertionError("there is no setup");
                });
        ProcessBuilder builder = new ProcessBuilder("bash", "-c", script)
                .directory(worktree.folder().toFile())
                .redirectError(scratch.resolve("errors").toFile());
        builder.environment().clear();
        builder.environment().putAll(repo.repository.environment());
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.waitFor();
        return output;
    }

    private static Map<String, String> filesOf(Worktree worktree) throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(worktree.folder())) {
            for (Path file : all.toList()) {
                Path path = worktree.folder().relativize(file);
                if (Files.isSymbolicLink(file)) {
                    files.put(path.toString(), "link to " + Files.readSymbolicLink(file));
                } else if (!path.startsWith(".git") && Files.isRegularFile(file)) {
                    files.put(path.toString(), Files.getAttribute(file, "unix:mode") + Files.readString(file));
                }
            }
        }
        return files;
    }

    private static String withArguments(String command, String first, String second, String word) {
        return "set -- '" + first + "' '" + second + "' " + word + "; " + command;
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
