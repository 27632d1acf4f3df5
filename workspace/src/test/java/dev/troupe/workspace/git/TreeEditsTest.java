package dev.troupe.workspace.git;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is done without a git process must be what git does. */
class TreeEditsTest {
    private static final List<String> FILES = List.of("a", "d.txt", "d/a", "d/b c", "d/e/f", "d/e/g", "z/a");

    private RepositoryFixture repo;
    private String base;

    @BeforeEach
    void create(@TempDir Path scratch) throws IOException {
        repo = new RepositoryFixture(scratch);
        for (String file : FILES) {
            RepositoryFixture.write(repo.checkout, file, file + "\n");
        }
        base = repo.commit();
    }

    @Test
    void editsMergeAsInGitOrAreLeftToIt() throws IOException {
        TreeEdits edits = new TreeEdits(repo.repository);
        Random random = new Random(1);
        int merged = 0;
        int pairs = 15;
        for (int pair = 0; pair < pairs; pair++) {
            String ours = randomChange(random);
            String theirs = randomChange(random);
            Optional<List<IndexChange>> found = edits.between(base, theirs);
            found.ifPresent(
                    list -> assertThat(list).isEqualTo(IndexChange.between(repo.repository.git(), base, theirs)));
            Optional<String> tree = found.flatMap(list -> edits.apply(ours, list));
            if (tree.isPresent()) {
                assertThat(tree.get()).isEqualTo(repo.git("merge-tree", "--write-tree", ours, theirs));
                merged++;
            }
        }
        assertThat(merged).isBetween(1, pairs - 1);
    }

    private String randomChange(Random random) throws IOException {
        repo.git("checkout", "-q", "--detach", base);
        Path file = repo.checkout.resolve(FILES.get(random.nextInt(FILES.size())));
        switch (random.nextInt(7)) {
            case 0 -> Files.delete(file);
            case 1 -> Files.move(repo.checkout.resolve("d"), repo.checkout.resolve("moved"));
            case 2 -> assertThat(file.toFile().setExecutable(true)).isTrue();
            default -> Files.writeString(file, random.nextInt() + "\n");
        }
        return repo.commit();
    }

    @Test
    void aCommitIsTheOneThatGitMakes() {
        Map<String, String> environment = new HashMap<>(repo.repository.environment());
        environment.putAll(Map.of("GIT_AUTHOR_DATE", "1700000000 +0130", "GIT_COMMITTER_DATE", "1700000001 -0500"));
        repo.git("config", "author.name", "Zoë <Author>");
        Repository repository = Repository.find(repo.checkout, environment);
        String tree = Commits.treeOf(base);
        String message = "Süß\n\n  Body\n";

        assertThat(repository.commits().create(tree, message, base, base))
                .isEqualTo(repository.gitAsAuthor().fed(message).text("commit-tree", tree, "-p", base));
    }
}
