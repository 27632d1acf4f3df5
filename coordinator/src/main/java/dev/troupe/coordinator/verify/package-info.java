/** Runs the verify commands on a commit, reads their test reports, and judges them against the run's base. */
@NullMarked
package dev.troupe.coordinator.verify;

import org.jspecify.annotations.NullMarked;
