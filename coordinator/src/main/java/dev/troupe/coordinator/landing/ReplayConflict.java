package dev.troupe.coordinator.landing;

/** A commit cannot be replayed and has no agent to go back to, so neither the branch nor the journal was changed. */
public final class ReplayConflict extends RuntimeException {
    private static final long serialVersionUID = 1L;

    ReplayConflict(String message) {
        super(message);
    }
}
