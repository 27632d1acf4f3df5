package dev.troupe.coordinator.machine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.state.journal.Inbox;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.RunStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

class LateMessagesTest {
    private final InstantRun run = new InstantRun(Plan.of("Goal", InstantRun.commands(1)), 1).finish();

    private void deliver(Inbox.Message message) {
        RunMachine.steerAtRest(run.state, List.of(message)).forEach(draft -> run.record(draft.agent(), draft.event()));
    }

    @Test
    void aCancelThatComesAfterTheEndChangesNothing() {
        deliver(new Inbox.Message("id", Inbox.Action.CANCEL, null, ""));

        assertThat(run.state.status(false)).isEqualTo(RunStatus.SUCCEEDED);
        assertThat(run.state.hasHeard("id")).isTrue();
    }

    @Test
    void aMessageThatComesAfterTheEndIsAWarning() {
        deliver(new Inbox.Message("id", Inbox.Action.TELL, "t0", "Too late."));

        assertThat(run.state.warnings())
                .containsExactly("Nobody had read your message to t0 when the run ended: Too late.");
    }
}
