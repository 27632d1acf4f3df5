package dev.troupe.coordinator.simulation;

import java.util.function.Supplier;

/** What must hold in every simulated run. */
enum Invariant {
    NOTHING_ACKNOWLEDGED_IS_LOST,
    A_TASK_LANDS_AT_MOST_ONCE,
    NOTHING_OUT_OF_SCOPE_LANDS,
    NO_BUDGET_IS_PASSED,
    THE_RUN_ENDS_ONCE_FAULTS_STOP,
    NO_FINISHED_CALL_IS_PAID_TWICE,
    NO_BASH_CALL_RUNS_TWICE,
    PARALLEL_HOLDS,
    A_KEEP_GREEN_TIP_IS_GREEN,
    NO_CONFLICT_MARKER_LANDS,
    A_TASK_STARTS_FROM_THE_WORK_IT_NEEDS,
    SUCCESS_MEANS_DONE_AND_GREEN;

    void require(boolean holds, Supplier<String> detail) {
        if (!holds) {
            throw new AssertionError(this + ": " + detail.get());
        }
    }
}
