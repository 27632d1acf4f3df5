package dev.troupe.app.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.app.Project;
import dev.troupe.app.ProjectTest;
import dev.troupe.app.service.HandoverJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HandoverApiTest extends ProjectTest {
    private HandoverFixture run;
    private Served api;

    @BeforeEach
    void serve() throws IOException {
        run = new HandoverFixture(project);
        api = new Served(project, "--verify=false");
    }

    @AfterEach
    void stop() throws IOException {
        Files.deleteIfExists(run.hold);
        api.close();
    }

    private JsonNode handover() {
        return api.get("/runs/latest/handover").ok();
    }

    private JsonNode awaitJob(String state) throws InterruptedException {
        Project.await(
                "a job that is " + state,
                () -> handover().at("/job/state").asText().equals(state)
                        && !api.runs().find("latest").isLive());
        return handover();
    }

    @Test
    void aSplitThatWasStoppedOrKilledSaysSoAndGoesOn() throws Exception {
        Files.createFile(run.hold);
        assertThat(api.post("/runs/latest/split", "by", "owner")
                        .ok()
                        .at("/job/state")
                        .asText())
                .isEqualTo("running");
        assertThat(api.post("/runs/latest/drop", "task", "tidy").error(400)).contains("a split", "under way");
        Project.await("the pieces", () -> handover().path("pieces").size() == 4);
        api.post("/runs/latest/handover/stop", "{}").ok();
        assertThat(Served.column(awaitJob("interrupted").path("pieces"), "verdict"))
                .containsOnly("pending");

        api.post("/runs/latest/split", "by", "owner").ok();
        ProcessHandle.of(HandoverJob.read(api.runs().find("latest")).pid())
                .orElseThrow()
                .destroyForcibly();
        awaitJob("interrupted");

        Files.delete(run.hold);
        api.post("/runs/latest/split", "{\"by\": \"owner\", \"max_files\": 5}").ok();
        assertThat(Served.column(awaitJob("finished").path("pieces"), "verdict"))
                .containsOnly("passed");
        assertThat(api.get("/runs/latest/report?piece=" + run.branch + "-callers-money")
                        .ok()
                        .path("body")
                        .asText())
                .contains("one piece", "@money");
    }

    @Test
    void aPieceThatTheUserChangedIsNotVerifiedAndTheAdviceWorks() {
        project.troupe("split", "--by", "owner").expect(0);
        project.troupe("publish").expect(0);
        String piece = run.branch + "-add";
        project.git("switch", "-q", piece);
        project.commit("mine.txt", "mine\n");

        JsonNode changed = handover().at("/pieces/0");
        assertThat(changed.path("verdict").asText()).isEqualTo("changed");
        assertThat(changed.at("/published/current").asBoolean()).isFalse();
        assertThat(handover().at("/pieces/1/verdict").asText()).isEqualTo("passed");
        assertThat(project.troupe("publish").expect(2).err())
                .contains("git branch -m " + piece + " " + piece + "-edited");

        project.git("branch", "-m", piece, piece + "-edited");
        project.git("switch", "-q", run.branch);
        project.git("cherry-pick", piece + "-edited");
        project.git("switch", "-q", "--detach");
        project.troupe("resume").expect(0);
        assertThat(project.troupe("split", "--by", "owner", "--json").expect(0).out())
                .contains("mine.txt");
        project.troupe("publish").expect(0);
    }

    @Test
    void aPushWithNoPullRequestSaysWhyAndWhereItsTextIs() throws Exception {
        Files.createFile(project.scratch.resolve("logged-out"));
        api.post("/runs/latest/publish", "{}").ok();
        JsonNode pushed = awaitJob("finished");
        assertThat(pushed.at("/job/problems/0").asText()).contains("gh auth login");
        assertThat(Path.of(pushed.at("/published/text").asText())).content().contains("## Goal");

        Files.delete(project.scratch.resolve("logged-out"));
        project.troupe("publish").expect(0);
        assertThat(handover().path("job").isNull()).isTrue();
        assertThat(handover().at("/published/url").asText()).isEqualTo("https://example.invalid/" + run.branch);
    }

    @Test
    void badInputIsRefusedAndAPasswordIsNotShown() {
        assertThat(api.post("/runs/latest/split", "by", "colour").error(400)).contains("owner");
        assertThat(api.post("/runs/latest/split", "{\"by\": \"owner\", \"max_files\": 0}")
                        .error(400))
                .contains("max_files");
        assertThat(api.post("/runs/latest/redo", "{}").error(400)).contains("task");
        assertThat(api.post("/runs/latest/onto", "ref", "--all").error(400)).contains("names none");
        assertThat(api.get("/runs/latest/report?piece=main").error(404)).contains("no piece");

        project.git("remote", "set-url", "origin", "https://me:secret@example.invalid/a@b.git");
        assertThat(handover().at("/remotes/0/urls/0").asText()).isEqualTo("https://example.invalid/a@b.git");
    }
}
