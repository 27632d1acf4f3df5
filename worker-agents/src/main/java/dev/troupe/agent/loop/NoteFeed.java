package dev.troupe.agent.loop;

/** What the other agents of a run have put in its journal. */
public interface NoteFeed {
    /** The seq of the last note that another agent wrote, or 0. */
    long latestNoteFor(String agent);

    /** The seq of the user's last message to this agent, or 0. */
    long latestMessageFor(String agent);

    /** The window that a provider has stated for a model, or 0. */
    long window(String model);
}
