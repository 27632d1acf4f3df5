/** Starts, resumes and forks a run, and steers one from another process. */
@NullMarked
package dev.troupe.coordinator.launch;

import org.jspecify.annotations.NullMarked;
