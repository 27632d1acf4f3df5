package dev.troupe.app.cli;

import dev.troupe.app.view.RunView;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.BranchTip;
import dev.troupe.state.run.RunState;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Refs;
import dev.troupe.workspace.git.Repository;
import java.util.List;
import java.util.Map;

/**
 * The changes of a run, as two commits.
 *
 * @param tip the branch as it is now, with any commits that the user added
 * @param verdictIsStale whether the branch has changed since verify judged it
 */
record RunDiffRange(String base, String tip, boolean succeeded, boolean verdictIsStale) {
    static RunDiffRange of(Repository repository, RunFolder folder) {
        RunState state = RunState.read(folder);
        Map<String, BranchTip> branches = repository.refs().runBranches();
        BranchTip branch = branches.get(Refs.branchOf(state.id()));
        RunDiffRange result = new RunDiffRange(
                state.start().base(),
                branch == null ? state.integration().tip() : branch.commit(),
                state.status(false) == RunStatus.SUCCEEDED,
                RunView.of(state, false, branches).verdictIsStale());
        if (!repository.commits().exist(List.of(result.base(), result.tip()))) {
            throw new UserError("the commits of the run " + state.id()
                    + " are no longer in this repository. Its journal still says what it did: troupe journal "
                    + state.id());
        }
        return result;
    }
}
