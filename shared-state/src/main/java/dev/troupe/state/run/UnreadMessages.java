package dev.troupe.state.run;

import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.UserTold;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/** The user's messages that no agent has read yet, oldest first. */
public record UnreadMessages(PVector<Message> all) {
    static final UnreadMessages NONE = new UnreadMessages(TreePVector.empty());

    public record Message(long seq, String target, String text) {}

    UnreadMessages apply(JournalEntry entry) {
        String agent = entry.agent();
        if (agent != null && entry.event() instanceof UserTold told) {
            return new UnreadMessages(all.plus(new Message(entry.seq(), agent, told.text())));
        } else if (agent != null && !all.isEmpty() && entry.event() instanceof AgentTold told) {
            return new UnreadMessages(all.minusAll(all.stream()
                    .filter(message -> message.seq() <= told.heard()
                            && AgentIds.addressesOf(agent).contains(message.target()))
                    .toList()));
        }
        return this;
    }
}
