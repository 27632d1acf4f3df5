package dev.troupe.app.cli;

import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.io.Json;

/** The output of a command that steers a run. */
final class SteeringReply {
    private SteeringReply() {}

    /** Prints what was sent to the run. If the run is stopped and can go on, it also prints how to resume it. */
    static int print(Invocation invocation, RunFolder run, String what, boolean resumable) {
        boolean live = run.isLive();
        invocation.print(
                Json.object().put("run", run.id()).put("live", live),
                what
                        + (live || !resumable
                                ? ""
                                : " The run goes on with: troupe resume " + run.id() + invocation.repositoryFlag()));
        return ExitCode.OK;
    }
}
