package dev.troupe.coordinator.machine;

import dev.troupe.state.event.EventDraft;
import dev.troupe.state.journal.Inbox;
import java.util.List;

/** What reaches the machine from outside the journal. */
public sealed interface RunInput {
    /** The outcome of a job. */
    record Facts(List<EventDraft> drafts) implements RunInput {}

    record Answer(String approval, boolean granted) implements RunInput {}

    /** A message from another terminal. The same message may arrive more than once. */
    record Steer(Inbox.Message message) implements RunInput {}

    /** An agent's actor has crashed too often. */
    record Lost(String agent, String cause) implements RunInput {}

    record Say(String text, boolean fresh) implements RunInput {}

    record CloseChat() implements RunInput {}
}
