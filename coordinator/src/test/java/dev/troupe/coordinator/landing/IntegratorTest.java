package dev.troupe.coordinator.landing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.coordinator.machine.Job;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.RunEvent.BranchSet;
import dev.troupe.state.event.RunEvent.LandingDeferred;
import dev.troupe.state.event.RunEvent.LandingReturned;
import dev.troupe.state.event.RunEvent.LandingStaged;
import dev.troupe.state.event.RunEvent.TaskClosed;
import dev.troupe.state.event.RunEvent.TaskLanded;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Staging and publishing, in a real repository. */
class IntegratorTest {
    private static final String BRANCH = "troupe/run";

    @TempDir
    Path folder;

    private Git git;
    private Integrator integrator;
    private String base;

    @BeforeEach
    void create() throws IOException {
        Map<String, String> environment =
                Map.of("PATH", System.getenv("PATH"), "HOME", folder.toString(), "GIT_CONFIG_NOSYSTEM", "1");
        git = Git.in(folder, environment).configured("user.name=Test", "user.email=test@example.com");
        git.text("init", "-q", "-b", "main");
        base = commit("shared", "0");
        git.text("branch", BRANCH);
        integrator = new Integrator(Repository.find(folder, environment), "run");
    }

    private String commit(String path, String line) throws IOException {
        Files.writeString(folder.resolve(path), line + "\n");
        git.text("add", "-A");
        git.text("commit", "-q", "--allow-empty", "-m", "Change");
        return git.text("rev-parse", "HEAD");
    }

    private String commitOn(String parent, String path, String line) throws IOException {
        git.text("checkout", "-q", "--detach", parent);
        return commit(path, line);
    }

    /** An agent's work, which started from the base and wrote one file. */
    private Job.Candidate work(String task, String path, String line) throws IOException {
        return new Job.Candidate(task, base, commitOn(base, path, line), task + "\n", Set.of(), null, null);
    }

    private List<EventDraft> stage(String tip, Job.Candidate... candidates) {
        return integrator.stage(new Job.Stage(tip, List.of(candidates), Set.of()));
    }

    private List<Job.Staged> stageTwo() throws IOException {
        return stage(base, work("a", "a", "a"), work("b", "b", "b")).stream()
                .map(draft -> {
                    LandingStaged staged = (LandingStaged) draft.event();
                    return new Job.Staged(draft.agent(), staged.commit(), staged.changes());
                })
                .toList();
    }

    private static EventDraft landed(Job.Staged staged) {
        return new EventDraft(staged.task(), new TaskLanded(staged.commit(), staged.changes()));
    }

    private String tip() {
        return git.text("rev-parse", BRANCH);
    }

    @Test
    void stagingStacksOnePinnedCommitForEachTaskAndLeavesTheBranchAlone() throws IOException {
        String top = stageTwo().get(1).commit();

        assertThat(git.text("log", "--format=%s", base + ".." + top)).isEqualTo("b\na");
        assertThat(git.text("ls-tree", "--name-only", top)).isEqualTo("a\nb\nshared");
        assertThat(git.text("rev-parse", "refs/troupe/run/staged")).isEqualTo(top);
        assertThat(tip()).isEqualTo(base);
    }

    @Test
    void aConflictInsideABatchWaitsForTheNextAndHoldsNobodyUp() throws IOException {
        assertThat(stage(base, work("a", "shared", "a"), work("b", "shared", "b"), work("c", "c", "c")))
                .extracting(EventDraft::agent)
                .containsExactly("a", "c");
    }

    @Test
    void aConflictWithTheTipGoesBackWithMarkersAndTheNextInThatFileIsDeferred() throws IOException {
        String tip = commitOn(base, "shared", "landed");

        List<EventDraft> facts = stage(tip, work("a", "shared", "mine"), work("b", "shared", "b"));

        LandingReturned returned = (LandingReturned) facts.get(0).event();
        assertThat(returned.base()).isEqualTo(tip);
        assertThat(returned.conflicts()).containsExactly("shared");
        assertThat(git.text("show", returned.snapshot() + ":shared"))
                .containsSubsequence("<<<<<<<", "landed", "=======", "mine");
        assertThat(facts.get(1)).isEqualTo(new EventDraft("b", new LandingDeferred(List.of("shared"))));
    }

    @Test
    void anAgentsChangeThatHasLandedAlreadyIsDoneWithNoCommit() throws IOException {
        assertThat(stage(commitOn(base, "shared", "1"), work("a", "shared", "1")))
                .containsExactly(new EventDraft("a", new TaskClosed(TaskStatus.DONE, null)));
    }

    @Test
    void aCommandsChangeThatHasLandedAlreadyGoesBackSinceItMayHaveBeenCounting() throws IOException {
        Job.Candidate command =
                new Job.Candidate("a", base, commitOn(base, "shared", "1"), "a\n", Set.of("shared"), null, null);

        LandingReturned returned = (LandingReturned)
                stage(commitOn(base, "shared", "1"), command).get(0).event();

        assertThat(returned.conflicts()).containsExactly("shared");
    }

    @Test
    void aChangeThatTurnedVerifyRedGoesBackOnTopOfTheTipWithTheOutput() throws IOException {
        String tip = commitOn(base, "landed", "landed");
        Job.Candidate work = work("a", "a", "a");
        String red = ((LandingStaged) stage(tip, work).get(0).event()).commit();

        LandingReturned returned = (LandingReturned) integrator
                .bounce(new Job.Bounce("a", tip, red, work.snapshot(), "1 test failed"))
                .get(0)
                .event();

        assertThat(returned.detail()).isEqualTo("1 test failed");
        assertThat(returned.moved()).containsExactly("landed");
        assertThat(git.text("log", "-1", "--format=%P", returned.snapshot())).isEqualTo(tip + " " + work.snapshot());
    }

    @Test
    void publishingMovesTheBranchOverOnlyAsManyCommitsAsItIsTold() throws IOException {
        List<Job.Staged> staged = stageTwo();

        assertThat(integrator.publish(new Job.Publish(base, staged, 1, Map.of())))
                .containsExactly(landed(staged.get(0)));
        assertThat(tip()).isEqualTo(staged.get(0).commit());
    }

    @Test
    void publishingAgainAfterACrashFindsWhatHasLanded() throws IOException {
        List<Job.Staged> staged = stageTwo();
        Job.Publish job = new Job.Publish(base, staged, 2, Map.of());
        integrator.publish(job);

        assertThat(integrator.publish(job))
                .containsExactly(
                        landed(staged.get(0)),
                        landed(staged.get(1)),
                        new EventDraft(null, new BranchSet(staged.get(1).commit())));
    }

    @Test
    void aCommitThatTheUserPutOnTheBranchStaysAndTheRunGoesOnFromIt() throws IOException {
        List<Job.Staged> staged = stageTwo();
        String users = commitOn(base, "users", "by hand");
        git.text("branch", "-f", BRANCH, users);

        assertThat(integrator.publish(new Job.Publish(base, staged, 2, Map.of())))
                .containsExactly(new EventDraft(null, new BranchSet(users)));
        assertThat(tip()).isEqualTo(users);
    }

    @Test
    void aBranchThatIsCheckedOutIsNeverMoved() throws IOException {
        List<Job.Staged> staged = stageTwo();
        git.text("checkout", "-q", BRANCH);

        assertThatThrownBy(() -> integrator.publish(new Job.Publish(base, staged, 2, Map.of())))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("is checked out in");
        assertThat(tip()).isEqualTo(base);
    }
}
