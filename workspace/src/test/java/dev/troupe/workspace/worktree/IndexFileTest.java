package dev.troupe.workspace.worktree;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.troupe.workspace.git.RepositoryFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IndexFileTest {
    private RepositoryFixture repo;
    private Path file;

    @BeforeEach
    void create(@TempDir Path scratch) throws IOException {
        repo = new RepositoryFixture(scratch);
        file = repo.checkout.resolve(".git/index");
        RepositoryFixture.write(repo.checkout, "a.txt", "a\n");
        repo.git("add", "a.txt");
    }

    /** The larger index gets its checksum from another program. */
    @ParameterizedTest
    @ValueSource(ints = {10, 8000})
    void aSavedIndexIsTheOneThatGitWrote(int entries) throws IOException {
        String id = repo.git("rev-parse", ":a.txt");
        repo.repository
                .git()
                .fed(IntStream.range(0, entries)
                        .mapToObj(n -> "100644 " + id + "\t" + n + "/" + "x".repeat(100 + n % 8) + "\n")
                        .collect(joining()))
                .text("update-index", "--index-info");
        byte[] byGit = Files.readAllBytes(file);

        IndexFile index = new IndexFile(file, repo.repository.objects().newDigest());
        index.save();

        assertThat(Files.readAllBytes(file)).isEqualTo(byGit);
        assertThat(index.find("a.txt")).extracting(IndexFile.Entry::id).isEqualTo(id);
        assertThat(index.find("a")).isNull();
        assertThat(index.find("z")).isNull();
        assertThat(index.hasFilesIn("0")).isTrue();
        assertThat(index.hasFilesIn("a")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--index-version 4", "--assume-unchanged a.txt", "--skip-worktree a.txt"})
    void otherFormatsAndFlagsAreRefused(String option) {
        repo.git(("update-index " + option).split(" "));

        assertThatIOException()
                .isThrownBy(() -> new IndexFile(file, repo.repository.objects().newDigest()));
    }
}
