package dev.troupe.app.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.troupe.app.ProjectTest;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Repository;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SteeringTimeLimitsTest extends ProjectTest {
    @Test
    void aHeldRunRefusesASecondActionAndHoldsUpNoOtherRun() {
        RunLocks locks = new RunLocks(10);
        RunFolder held = new RunFolder("held", project.scratch);
        List<String> done = new ArrayList<>();

        locks.holding(
                held,
                () -> CompletableFuture.runAsync(() -> {
                            locks.holding(new RunFolder("other", project.scratch), () -> done.add("other"));
                            assertThatThrownBy(() -> locks.holding(held, () -> done.add("too early")))
                                    .isInstanceOf(UserError.class)
                                    .hasMessageContaining("still holds the run held");
                        })
                        .join());
        locks.holding(held, () -> done.add("held"));

        assertThat(done).containsExactly("other", "held");
    }

    @Test
    void aProcessThatDoesNotReplyInTimeIsEnded() {
        project.init();
        Repository repository = Repository.find(project.repo, Map.copyOf(project.environment));
        Spawner spawner = new Spawner(repository, List.of(), notice -> {}, RunChoices.NONE, 0);

        assertThatThrownBy(() -> spawner.run("Work"))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("was ended");
        assertThat(repository.runs().list()).isEmpty();
    }
}
