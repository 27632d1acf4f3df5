package dev.troupe.coordinator.runtime;

import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.machine.RunInput;
import java.util.concurrent.CompletableFuture;

/** Carries out the jobs that the run's machine asks for, apart from agents, which a {@link Worker} runs. */
public interface Jobs {
    /** Starts a job without blocking. Cancelling the future stops the work. */
    CompletableFuture<RunInput> start(Job job);
}
