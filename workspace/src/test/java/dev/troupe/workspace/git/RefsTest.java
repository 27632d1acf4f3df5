package dev.troupe.workspace.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RefsTest {
    private static final String BRANCH = Refs.branchOf("run");

    private RepositoryFixture repo;
    private Refs refs;
    private String first;
    private String second;

    @BeforeEach
    void create(@TempDir Path folder) throws IOException {
        repo = new RepositoryFixture(folder);
        refs = repo.repository.refs();
        first = repo.commit("a.txt", "a\n");
        second = repo.repository.commits().create(Commits.treeOf(first), "Second\n", first);
    }

    @Test
    void aBranchMovesOnlyFromWhereItIsExpectedToBe() {
        refs.swap(BRANCH, null, first);

        assertThatThrownBy(() -> refs.swap(BRANCH, null, second)).isInstanceOf(GitFailure.class);
        assertThatThrownBy(() -> refs.swap(BRANCH, second, second)).isInstanceOf(GitFailure.class);
        refs.swap(BRANCH, first, second);
        assertThat(refs.branch(BRANCH)).isEqualTo(new Refs.Branch(second, null));
    }

    @Test
    void aBranchKnowsWhereItIsCheckedOut() {
        assertThat(refs.branch("main")).isEqualTo(new Refs.Branch(first, repo.checkout.toString()));
        assertThat(refs.branch(BRANCH)).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "status",
                "pack-refs --all",
                "branch -D troupe/run",
                "checkout -q troupe/run",
                "checkout -q --detach troupe/run",
                "worktree add -q ../linked troupe/run",
                "worktree add -q ../linked -b other",
                "-c core.preferSymlinkRefs=true symbolic-ref HEAD refs/heads/troupe/run",
                "symbolic-ref refs/heads/main refs/heads/troupe/run",
                "symbolic-ref refs/heads/troupe/run refs/heads/main"
            })
    void aBranchToMoveIsWhatGitSays(String command) {
        refs.swap(BRANCH, null, second);
        repo.git(command.split(" "));

        assertThat(refs.branchToMove(BRANCH)).isEqualTo(refs.branch(BRANCH));
    }

    @Test
    void aPinKeepsACommitFromTheGarbageCollectorUntilItIsDeleted() {
        refs.set(Refs.pin("run", "staged"), second);
        repo.git("prune", "--expire=now");
        assertThat(repo.repository.commits().exist(List.of(second))).isTrue();

        refs.deleteAll(refs.pins("run").keySet());
        repo.git("prune", "--expire=now");
        assertThat(repo.repository.commits().exist(List.of(second))).isFalse();
    }

    @Test
    void aCommitIsMergedOnlyOnceABranchOfTheUsersHoldsIt() {
        refs.swap(BRANCH, null, second);
        assertThat(refs.isMerged(second)).isFalse();

        repo.git("branch", "mine", second);
        assertThat(refs.isMerged(second)).isTrue();
    }

    @Test
    void onlyTheRunsOwnStaleLocksAreCleared() throws IOException {
        Path git = repo.repository.gitDirectory();
        String work = Refs.work("run", "task", 1);
        RepositoryFixture.write(
                git, work + ".lock", "", "refs/heads/" + BRANCH + ".lock", "", "refs/heads/main.lock", "");

        refs.clearLocks("run");

        refs.set(work, second);
        refs.swap(BRANCH, null, second);
        assertThat(git.resolve("refs/heads/main.lock")).exists();
    }
}
