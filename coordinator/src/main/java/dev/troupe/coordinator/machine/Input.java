package dev.troupe.coordinator.machine;

import dev.troupe.state.Draft;
import dev.troupe.state.Inbox;
import java.util.List;

/** What reaches the machine from outside the journal. */
public sealed interface Input {
    /** The outcome of a job. */
    record Facts(List<Draft> drafts) implements Input {}

    record Answer(String approval, boolean granted) implements Input {}

    /** From another terminal. It may come more than once. */
    record Steer(Inbox.Message message) implements Input {}

    /** An agent's actor has crashed too often. */
    record Lost(String agent, String cause) implements Input {}

    record Say(String text, boolean fresh) implements Input {}

    record CloseChat() implements Input {}
}
