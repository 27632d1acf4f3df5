package dev.troupe.app;

import dev.troupe.agent.git.Refs;
import dev.troupe.agent.git.Repository;
import dev.troupe.config.UserError;
import dev.troupe.state.RunFolder;
import dev.troupe.state.RunStatus;
import dev.troupe.state.run.RunState;
import java.util.List;

/**
 * The changes of a run, as two commits.
 *
 * @param tip the branch as it is now, with any commits that the user added
 */
record RunResult(String base, String tip, boolean succeeded) {
    static RunResult of(Repository repository, RunFolder folder) {
        RunState state = RunState.read(folder);
        Refs.Branch branch = repository.refs().branch(Refs.branchOf(state.id()));
        RunResult result = new RunResult(
                state.start().base(),
                branch == null ? state.integration().tip() : branch.commit(),
                state.status(false) == RunStatus.SUCCEEDED);
        if (!repository.commits().exist(List.of(result.base(), result.tip()))) {
            throw new UserError("the commits of the run " + state.id()
                    + " are no longer in this repository. Its journal still says what it did: troupe journal "
                    + state.id());
        }
        return result;
    }
}
