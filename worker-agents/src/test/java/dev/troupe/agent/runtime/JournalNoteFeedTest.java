package dev.troupe.agent.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.loop.FeedSnapshot;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.UserTold;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JournalNoteFeedTest {
    private final JournalNoteFeed feed = new JournalNoteFeed();

    private void note(long seq, String agent) {
        feed.accept(new JournalEntry(seq, 0, agent, new NoteAdded("A note.", Map.of(), false)));
    }

    private void tell(long seq, String address, String text) {
        feed.accept(new JournalEntry(seq, 0, address, new UserTold("m" + seq, text)));
    }

    private void stateWindow(long seq, long window) {
        feed.accept(new JournalEntry(
                seq, 0, "b", new ModelFailed("m", "Too long.", 0, window, true, false, false, false, null)));
    }

    @Test
    void aSnapshotDoesNotChangeWhenTheJournalGoesOn() {
        stateWindow(1, 9000);
        FeedSnapshot before = feed.snapshotFor("a");
        note(2, "b");
        tell(3, "a", "Hurry.");
        stateWindow(4, 8000);

        assertThat(before).isEqualTo(new FeedSnapshot(0, 0, Map.of("m", 9000L)));
        assertThat(feed.snapshotFor("a")).isEqualTo(new FeedSnapshot(2, 3, Map.of("m", 8000L)));
    }

    @Test
    void anAgentsOwnNotesAreNoNewsToIt() {
        note(1, "a");
        assertThat(feed.snapshotFor("a").latestNote()).isZero();
        note(2, "b");
        note(3, "a");
        note(4, "a");

        assertThat(feed.snapshotFor("a").latestNote()).isEqualTo(2);
        assertThat(feed.snapshotFor("b").latestNote()).isEqualTo(4);
    }

    @Test
    void aShardReadsItsOwnMessagesAndThoseOfItsTaskInOrder() {
        tell(1, "t", "Read already.");
        tell(2, "t", "First.");
        tell(3, "t.1", "Second.");
        tell(4, "t", "Third.");
        tell(5, "t.2", "For another shard.");

        assertThat(feed.after(1, "t.1").messages()).containsExactly("First.", "Second.", "Third.");
        assertThat(feed.snapshotFor("t.1").latestMessage()).isEqualTo(4);
    }
}
