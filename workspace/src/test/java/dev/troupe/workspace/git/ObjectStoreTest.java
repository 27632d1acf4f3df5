package dev.troupe.workspace.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ObjectStoreTest {
    @Test
    void anObjectThatWasJustWrittenIsThereOnlyWhileGitHasIt(@TempDir Path scratch) throws IOException {
        RepositoryFixture repo = new RepositoryFixture(scratch);
        ObjectStore objects = repo.repository.objects();
        String packed = objects.write("blob", "packed".getBytes(UTF_8));
        String pruned = objects.write("blob", "pruned".getBytes(UTF_8));
        assertThat(objects.read(pruned).content()).asString(UTF_8).isEqualTo("pruned");
        assertThatIOException().isThrownBy(() -> objects.readTree(pruned));

        repo.git("tag", "kept", packed);
        repo.git("gc", "-q", "--prune=now");

        assertThat(objects.read(packed).content()).asString(UTF_8).isEqualTo("packed");
        assertThatIOException().isThrownBy(() -> objects.read(pruned));
    }

    @Test
    void theOldestObjectsAreForgottenFirst() {
        RecentObjects recent = new RecentObjects(25_000);
        for (String id : new String[] {"a", "b", "b", "c"}) {
            recent.add(id, new RecentObjects.Entry("blob", new byte[10_000]));
        }
        assertThat(recent.get("a")).isNull();
        assertThat(recent.get("b")).isNotNull();
        assertThat(recent.get("c")).isNotNull();
    }
}
