package dev.troupe.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.support.io.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What keeps the commands that only read quick. */
class ReadersTest extends ProjectTest {
    private static final String PLAN = "tasks: {id: a, run: touch a}";

    @ParameterizedTest
    @ValueSource(strings = {"status", "journal", "runs"})
    void aReaderStartsNoActorSystem(String command) throws Exception {
        project.init().runPlan(PLAN).expect(0);
        Path log = project.repo.resolveSibling("classes.log");
        project.environment.put("JAVA_TOOL_OPTIONS", "-Xlog:class+load:file=" + log);

        project.finish(project.start(command)).expect(0);

        assertThat(Files.readString(log))
                .contains("dev.troupe.state.journal.JournalReader")
                .doesNotContain("org.apache.pekko");
    }

    @Test
    void aRunAtRestIsListedAgainWithoutItsJournal() throws IOException {
        Path listing = listed(project.init().runPlan(PLAN).expect(0));
        Files.writeString(listing, Files.readString(listing).replace("succeeded", "remembered"));

        assertThat(project.troupe("runs").expect(0).out()).contains("remembered", "1/1");
    }

    @Test
    void aListingFollowsAResume() {
        Path flag = project.repo.resolveSibling("flag");
        listed(project.init()
                .runPlan("tasks: {id: a, run: 'test -e " + flag + " || ! touch " + flag + "'}", "--sandbox", "off")
                .expect(1));

        project.troupe("resume", "--retry").expect(0);

        assertThat(project.troupe("runs").expect(0).out()).contains("succeeded", "1/1");
    }

    @Test
    void aListingNoticesThatItsBranchIsGone() {
        Project.Result run = project.init().runPlan(PLAN).expect(0);
        listed(run);

        project.git("branch", "-D", run.text("branch"));

        assertThat(Json.parse(project.troupe("runs", "--json").out())
                        .at("/0/branch")
                        .isNull())
                .isTrue();
    }

    @Test
    void aListingThatWasCutOffIsMadeAgain() throws IOException {
        Path listing = listed(project.init().runPlan(PLAN).expect(0));
        String whole = project.troupe("runs", "--json").out();
        Files.writeString(listing, Files.readString(listing).substring(0, 40));

        assertThat(project.troupe("runs", "--json").expect(0).out()).isEqualTo(whole);
    }

    private Path listed(Project.Result run) {
        project.troupe("runs").expect(0);
        return project.repo.resolve(".git/troupe/runs/" + run.text("run") + "/listing.json");
    }
}
