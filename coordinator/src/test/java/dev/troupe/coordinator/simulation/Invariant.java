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
    SUCCESS_MEANS_DONE_AND_GREEN,
    FAILURE_MEANS_UNFINISHED_OR_RED,
    NO_MODEL_CHANGES_A_SCRIPT_OF_VERIFY,
    WORDS_MEND_NO_FAILED_COMMAND,
    DROPPED_WORK_IS_NAMED_AND_REPLACED,
    A_REWORK_CHANGES_ONLY_WHAT_WAS_ASKED,
    NO_REPAIR_IS_IN_VAIN,
    ONLY_AN_ACCEPTED_COMMAND_IS_REUSED,
    A_SAMPLE_HOLDS,
    THE_STRONGER_MODEL_TAKES_WHAT_FAILED,
    A_PLANNERS_PLAN_IS_TRIED_FIRST;

    void require(boolean holds, Supplier<String> detail) {
        if (!holds) {
            throw new AssertionError(this + ": " + detail.get());
        }
    }
}
