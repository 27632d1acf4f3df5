package dev.troupe.app.terminal;

import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.run.RunState;

/** Where a run is shown as it moves. Every method is safe from any thread. */
public interface Display extends AutoCloseable {
    /** Takes in an entry from before the watching began. */
    void recall(RunState state, JournalEntry entry);

    void show(RunState state, JournalEntry entry);

    void say(String text);

    /** The display is hidden while a person is asked a question. What happens meanwhile is shown afterwards. */
    void setHidden(boolean hidden);

    @Override
    void close();
}
