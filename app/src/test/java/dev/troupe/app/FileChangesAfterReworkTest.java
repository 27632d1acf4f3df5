package dev.troupe.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.app.service.RunService;
import dev.troupe.workspace.git.Repository;
import java.util.List;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

class FileChangesAfterReworkTest extends ProjectTest {
    @Test
    void theTableListsTheCommitsThatAreOnTheBranch() {
        project.init("a.txt", "old\n", "b.txt", "old\n");
        String branch = project.runPlan(
                        "tasks: {id: calls, each: {glob: '*.txt', per: 1}, run: 'sed -i s/old/new/ \"$@\"'}")
                .expect(0)
                .text("branch");
        listsExactly(branch, "a.txt", "b.txt");

        project.troupe("drop", "latest", "calls.1").expect(0);
        listsExactly(branch, "b.txt");

        project.troupe("redo", "latest", "calls.1").expect(0);
        project.troupe("redo", "latest", "calls.2").expect(0);
        listsExactly(branch, "a.txt", "b.txt");

        project.commit("other", "x\n");
        project.troupe("resume", "--onto", "main").expect(0);
        listsExactly(branch, "a.txt", "b.txt");
    }

    private void listsExactly(String branch, String... paths) {
        List<List<Object>> rows = new RunService(Repository.find(project.repo, project.environment), List.of())
                .query("select path, commit_id from file_changes", 10, Assertions::fail)
                .rows();
        assertThat(rows).map(row -> row.get(0)).containsExactlyInAnyOrder((Object[]) paths);
        assertThat(rows)
                .map(row -> (String) row.get(1))
                .containsExactlyInAnyOrderElementsOf(
                        project.git("rev-list", "main.." + branch).lines().toList());
    }
}
