package dev.troupe.workspace.git;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.state.model.FileChange;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitsTest {
    private static final String LINES = "1\n2\n3\n4\n5\n6\n7\n8\n";

    private RepositoryFixture repo;
    private Commits commits;
    private String base;

    @BeforeEach
    void create(@TempDir Path folder) throws IOException {
        repo = new RepositoryFixture(folder);
        commits = repo.repository.commits();
        base = repo.commit("src/a.txt", LINES, "b.txt", "b\n");
    }

    @Test
    void editsToDifferentLinesOfAFileAreCombinedWithoutTouchingTheCheckout() throws IOException {
        String ours = repo.commitOn(base, "src/a.txt", "first\n" + LINES);
        String theirs = repo.commitOn(base, "src/a.txt", LINES + "last\n");

        Commits.Merge merge = commits.merge(base, ours, theirs);

        assertThat(merge.clean()).isTrue();
        assertThat(merge.combined()).containsExactly("src/a.txt");
        assertThat(repo.show(merge.tree(), "src/a.txt")).isEqualTo("first\n" + LINES + "last");
        assertThat(repo.git("status", "--porcelain")).isEmpty();
        assertThat(repo.git("rev-parse", "HEAD")).isEqualTo(theirs);
    }

    @Test
    void anEditFollowsARename() throws IOException {
        String ours = repo.commitOn(base, "src/a.txt", null, "moved.txt", LINES);
        String theirs = repo.commitOn(base, "src/a.txt", LINES + "more\n");

        Commits.Merge merge = commits.merge(base, ours, theirs);

        assertThat(merge.clean()).isTrue();
        assertThat(commits.paths(ours, merge.tree())).containsExactly("moved.txt");
        assertThat(repo.show(merge.tree(), "moved.txt")).isEqualTo(LINES + "more");
    }

    @Test
    void editsToOneLineConflictAndTheTreeHasBothBetweenMarkers() throws IOException {
        Commits.Merge merge =
                commits.merge(base, repo.commitOn(base, "b.txt", "ours\n"), repo.commitOn(base, "b.txt", "theirs\n"));

        assertThat(merge.clean()).isFalse();
        assertThat(merge.conflicts()).containsExactly("b.txt");
        assertThat(repo.show(merge.tree(), "b.txt")).containsSubsequence("<<<<<<<", "ours", "=======", "theirs");
    }

    @Test
    void anEditToADeletedFileConflictsAndTheMessageNamesBothSides() throws IOException {
        Commits.Merge merge =
                commits.merge(base, repo.commitOn(base, "b.txt", null), repo.commitOn(base, "b.txt", "edited\n"));

        assertThat(merge.deleted()).containsExactly("b.txt");
        assertThat(merge.messages()).contains("deleted in the branch", "modified in your work");
    }

    @Test
    void aNewFileInAFolderThatWasRenamedConflicts() throws IOException {
        String ours = repo.commitOn(base, "src/a.txt", null, "lib/a.txt", LINES);

        Commits.Merge merge = commits.merge(base, ours, repo.commitOn(base, "src/new.txt", "new\n"));

        assertThat(merge.clean()).isFalse();
        assertThat(merge.conflicts()).contains("lib/new.txt");
    }

    @Test
    void onlyWhatChangedSinceTheGivenBaseIsMerged() throws IOException {
        String dropped = repo.commitOn(base, "dropped.txt", "dropped\n");
        String theirs = repo.commitOn(dropped, "new.txt", "new\n");

        assertThat(commits.paths(base, commits.merge(dropped, base, theirs).tree()))
                .containsExactly("new.txt");
    }

    @Test
    void changesAreListedByKindWhateverTheirNames() throws IOException {
        String next = repo.commit("src/a.txt", null, "z.txt", LINES, "b.txt", null, "a \"b\"\nc", "odd\n");

        assertThat(commits.changes(base, next))
                .containsExactlyInAnyOrder(
                        new FileChange(FileChange.Type.ADDED, "a \"b\"\nc", null),
                        new FileChange(FileChange.Type.DELETED, "b.txt", null),
                        new FileChange(FileChange.Type.RENAMED, "z.txt", "src/a.txt"));
    }

    @Test
    void aCommitNeedsNoIdentityOrSigningKeyAndMovesNoBranch() {
        repo.git("config", "commit.gpgSign", "true");

        String commit = commits.create(Commits.treeOf(base), "Sub\0ject\n", base, base);

        assertThat(repo.git("log", "-1", "--format=%s %P", commit)).isEqualTo("Subject " + base);
        assertThat(repo.git("rev-parse", "main")).isEqualTo(base);
        assertThat(commits.exist(List.of(base, commit))).isTrue();
        assertThat(commits.exist(List.of(base, "1".repeat(40)))).isFalse();
    }
}
