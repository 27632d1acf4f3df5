package dev.troupe.cluster.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class NodeSlotsTest {
    private final NodeSlots slots = new NodeSlots(1);

    @Test
    void aFamilySharesOneSlotUntilItsLastMemberLeaves() {
        assertThat(slots.acquire("a")).isDone();
        CompletableFuture<Void> other = slots.acquire("b");
        assertThat(slots.acquire("a")).isDone();

        slots.release("a");
        assertThat(other).isNotDone();
        slots.release("a");
        assertThat(other).isDone();
    }

    @Test
    void aWithdrawnWishHoldsNobodyUp() {
        slots.acquire("a").join();
        slots.acquire("b").cancel(false);
        CompletableFuture<Void> third = slots.acquire("c");

        slots.release("a");

        assertThat(third).isCompleted();
    }
}
