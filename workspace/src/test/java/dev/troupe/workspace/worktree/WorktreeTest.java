package dev.troupe.workspace.worktree;

import static dev.troupe.workspace.git.RepositoryFixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.state.model.Assignment;
import dev.troupe.workspace.git.Refs;
import dev.troupe.workspace.git.RepositoryFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorktreeTest {
    private static final String REF = Refs.work("run", "task", 1);
    private static final Scope EVERYTHING = scope("**", List.of());

    private RepositoryFixture repo;
    private WorktreePool pool;
    private String base;
    private Worktree worktree;
    private Path folder;

    @BeforeEach
    void create(@TempDir Path scratch) throws IOException {
        repo = new RepositoryFixture(scratch);
        base = repo.commit(".gitignore", "build/\n", "src/a.txt", "a\n", "test/t.txt", "t\n");
        pool = new WorktreePool(repo.repository);
        worktree = pool.lease(base, base, false);
        folder = worktree.folder();
    }

    @AfterEach
    void close() {
        pool.close();
    }

    private static Scope scope(String glob, List<String> protect) {
        return new Scope(new Assignment.Bounds(List.of(), List.of(glob), protect), List.of());
    }

    private Snapshot change(Scope scope, String... pathsAndContents) throws IOException {
        worktree.touch();
        write(folder, pathsAndContents);
        return worktree.snapshot(scope, null, REF);
    }

    @Test
    void aSnapshotIsAPinnedCommitAndTheUsersCheckoutStaysAsItWas() throws IOException {
        Snapshot snapshot = change(EVERYTHING, "src/a.txt", "edited\n", "new.txt", "new\n", "test/t.txt", null);

        assertThat(snapshot.changed()).containsExactlyInAnyOrder("src/a.txt", "new.txt", "test/t.txt");
        assertThat(repo.git("rev-parse", REF, REF + "^")).isEqualTo(snapshot.commit() + "\n" + base);
        assertThat(repo.show(REF, "src/a.txt")).isEqualTo("edited");
        assertThat(repo.git("status", "--porcelain", "--ignored")).isEmpty();
        assertThat(repo.git("worktree", "list")).hasLineCount(1);
    }

    @Test
    void ignoredFilesAreNoChange() throws IOException {
        assertThat(change(EVERYTHING, "build/out", "built")).isEqualTo(Snapshot.UNCHANGED);
    }

    @Test
    void changesOutOfScopeAreUndoneAndTheOthersAreKept() throws IOException {
        Snapshot snapshot = change(scope("src/**", List.of()), "src/a.txt", "in\n", "test/t.txt", "out\n", "x", "x");

        assertThat(snapshot.changed()).containsExactly("src/a.txt");
        assertThat(snapshot.undone()).containsExactlyInAnyOrder("test/t.txt", "x");
        assertThat(folder.resolve("src/a.txt")).hasContent("in");
        assertThat(folder.resolve("test/t.txt")).hasContent("t");
        assertThat(folder.resolve("x")).doesNotExist();
    }

    @Test
    void aProtectedFileCannotBeDeletedOrAdded() throws IOException {
        Snapshot snapshot = change(scope("**", List.of("test/**")), "test/t.txt", null, "test/new.txt", "new\n");

        assertThat(snapshot.commit()).isNull();
        assertThat(snapshot.undone()).containsExactlyInAnyOrder("test/t.txt", "test/new.txt");
        assertThat(folder.resolve("test/t.txt")).hasContent("t");
    }

    @Test
    void restoringGoesBackToTheLastSnapshot() throws IOException {
        change(EVERYTHING, "src/a.txt", "kept\n");
        worktree.touch();
        write(folder, "src/a.txt", "lost\n", "litter.txt", "litter");

        worktree.restore();

        assertThat(folder.resolve("src/a.txt")).hasContent("kept");
        assertThat(folder.resolve("litter.txt")).doesNotExist();
    }

    @Test
    void theNextTaskReusesTheFolderWithItsBuildButWithoutTheLastTasksWork() throws IOException {
        change(EVERYTHING, "src/a.txt", "edited\n", "build/out", "built");
        worktree.touch();
        write(folder, "litter.txt", "litter");
        pool.release(worktree);

        assertThat(pool.lease(base, base, false).folder()).isEqualTo(folder);
        assertThat(folder.resolve("src/a.txt")).hasContent("a");
        assertThat(folder.resolve("litter.txt")).doesNotExist();
        assertThat(folder.resolve("build/out")).exists();
    }

    @Test
    void aPristineLeaseHasNoBuildOutput() throws IOException {
        change(EVERYTHING, "build/out", "built");
        pool.release(worktree);

        assertThat(pool.lease(base, base, true).folder()).isEqualTo(folder);
        assertThat(folder.resolve("build/out")).doesNotExist();
    }

    @Test
    void aLaterRunTrustsNothingInTheFolderAndResumesFromTheSnapshot() throws IOException {
        String snapshot = change(EVERYTHING, "src/a.txt", "saved\n").commit();
        write(folder, "src/a.txt", "torn", "build/out", "torn");
        pool.close();

        pool = new WorktreePool(repo.repository);
        assertThat(pool.lease(base, snapshot, false).folder()).isEqualTo(folder);
        assertThat(folder.resolve("src/a.txt")).hasContent("saved");
        assertThat(folder.resolve("build/out")).doesNotExist();
    }

    @Test
    void readersOfOneCommitShareAFolderThatNoWriterGetsUntilTheLastHasLeft() throws IOException {
        Worktree shared = pool.share(base);
        assertThat(pool.share(base)).isSameAs(shared).isNotSameAs(worktree);

        pool.unshare(base);
        assertThat(pool.lease(base, base, false)).isNotIn(shared, worktree);
        pool.unshare(base);
        assertThat(pool.lease(base, base, false)).isSameAs(shared);
    }

    @Test
    void anotherRunNeitherGetsNorRemovesAFolderThatIsHeld() throws IOException {
        Path idle;
        try (WorktreePool other = new WorktreePool(repo.repository)) {
            idle = other.lease(base, base, false).folder();
        }
        try (WorktreePool cleaner = new WorktreePool(repo.repository)) {
            assertThat(cleaner.removeIdle()).isPositive();
        }

        assertThat(idle).doesNotExist();
        assertThat(Files.readString(folder.resolve("src/a.txt"))).isEqualTo("a\n");
    }
}
