package dev.troupe.app.service;

import dev.troupe.coordinator.launch.RunDriver;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.run.RunState;
import org.jspecify.annotations.Nullable;

/**
 * A run that has passed its checks, and that this process can now drive.
 *
 * @param driver null if the run has already finished, so that there is nothing to drive
 */
public record PreparedRun(
        RunFolder folder, RunState state, @Nullable RunDriver driver) {
    static PreparedRun of(RunDriver driver) {
        return new PreparedRun(driver.folder(), driver.state(), driver);
    }
}
