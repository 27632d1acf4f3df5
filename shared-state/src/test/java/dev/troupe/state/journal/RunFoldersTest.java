package dev.troupe.state.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.support.io.Folders;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunFoldersTest {
    @TempDir
    Path git;

    @Test
    void aRunIsListedOnlyOnceAnnounced() {
        RunFolders runs = new RunFolders(git);
        RunFolder run = runs.create();
        assertThat(run.id()).matches("[a-z][a-z2-9]{7}");
        assertThat(runs.list()).isEmpty();
        run.announce();
        assertThat(runs.list()).containsExactly(run);
    }

    @Test
    void runsAreListedNewestFirstAndStrayFilesAreNot() throws IOException {
        RunFolder old = run("bbbb", "2025-01-01T00:00:00Z");
        RunFolder recent = run("cccc", "2025-01-01T00:00:00.001Z");
        RunFolder undated = run("aaaa", "garbage");
        Files.writeString(git.resolve("troupe/runs/.DS_Store"), "");
        assertThat(new RunFolders(git).list()).containsExactly(recent, old, undated);
        assertThat(new RunFolders(git).find("latest")).isEqualTo(recent);
    }

    @Test
    void aRunIsFoundByIdPrefixOrBranch() {
        RunFolder run = run("bcdf", "2025-01-01T00:00:00Z");
        run("bxxx", "2025-01-02T00:00:00Z");
        assertThat(Stream.of("bcdf", "bc", "troupe/bcdf").map(new RunFolders(git)::find))
                .containsOnly(run);
    }

    @Test
    void anAmbiguousPrefixNamesTheCandidates() {
        run("bcdf", "2025-01-01T00:00:00Z");
        run("bxxx", "2025-01-02T00:00:00Z");
        assertThatThrownBy(() -> new RunFolders(git).find("b"))
                .isInstanceOf(UserError.class)
                .hasMessageContainingAll("bcdf", "bxxx");
    }

    @Test
    void anEmptyNameOrAPathFindsNothing() {
        run("bcdf", "2025-01-01T00:00:00Z");
        for (String name : List.of("", "troupe/", "../runs/bcdf", "zz")) {
            assertThatThrownBy(() -> new RunFolders(git).find(name)).hasMessageContaining("troupe runs");
        }
    }

    @Test
    void withNoRunsLatestSaysHowToStartOne() {
        assertThatThrownBy(() -> new RunFolders(git).find("latest")).hasMessageContaining("no runs yet");
    }

    @Test
    void aFileInPlaceOfTheHomeIsAUsersError() throws IOException {
        Files.writeString(git.resolve("troupe"), "");
        assertThatThrownBy(() -> new RunFolders(git).create()).isInstanceOf(UserError.class);
    }

    private RunFolder run(String id, String created) {
        RunFolder run = new RunFolder(id, git.resolve("troupe/runs").resolve(id));
        Folders.publish(run.created(), created);
        return run;
    }
}
