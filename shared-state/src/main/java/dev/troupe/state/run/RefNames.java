package dev.troupe.state.run;

/** The names of a run's refs under {@code refs/troupe/}. They are here so that a state machine can name one without using git. */
public final class RefNames {
    private RefNames() {}

    public static String pin(String run, String name) {
        return "refs/troupe/" + run + "/" + name;
    }

    /** The ref that holds one attempt's snapshots. */
    public static String work(String run, String agent, int attempt) {
        return pin(run, "work/" + agent + "/" + attempt);
    }

    /** The ref that holds changes of the planner which its plan did not land. Its work ref moves on with a new plan. */
    public static String discarded(String run, String snapshot) {
        return pin(run, "discarded/" + snapshot);
    }
}
