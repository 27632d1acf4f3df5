package dev.troupe.state.event;

import org.jspecify.annotations.Nullable;

/**
 * An event on its way to the journal.
 *
 * @param agent the agent or task that it is about, or null for the run as a whole
 */
public record EventDraft(@Nullable String agent, Event event) {}
