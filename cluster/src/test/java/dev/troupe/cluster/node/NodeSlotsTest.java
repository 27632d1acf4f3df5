package dev.troupe.cluster.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class NodeSlotsTest {
    private final NodeSlots slots = new NodeSlots(1);

    @Test
    void aFamilySharesOneSlotUntilItsLastMemberLeaves() {
        assertThat(slots.take("a")).isDone();
        CompletableFuture<Void> other = slots.take("b");
        assertThat(slots.take("a")).isDone();

        slots.give("a");
        assertThat(other).isNotDone();
        slots.give("a");
        assertThat(other).isDone();
    }

    @Test
    void aWithdrawnWishHoldsNobodyUp() {
        slots.take("a").join();
        slots.take("b").cancel(false);
        CompletableFuture<Void> third = slots.take("c");

        slots.give("a");

        assertThat(third).isCompleted();
    }
}
