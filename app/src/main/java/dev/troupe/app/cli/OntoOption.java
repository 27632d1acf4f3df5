package dev.troupe.app.cli;

import dev.troupe.app.service.HeadDrift;
import dev.troupe.app.service.PreparedRun;
import dev.troupe.app.view.RunView;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.text.UserError;
import java.io.IOException;
import java.util.List;

/** The option that moves a run onto a new base, and the hint that names it. */
final class OntoOption {
    static final String FLAG = "--onto";

    private OntoOption() {}

    static PreparedRun prepare(Invocation invocation, boolean retry) throws IOException {
        if (invocation.has(PlanOption.FLAG)) {
            throw new UserError("--onto cannot go with --plan. Move the run first, and then resume it with the plan.");
        }
        List<String> refs = invocation.values(FLAG);
        RunFolder run = invocation.service().findWithBranch(invocation.runName());
        return invocation.starter().reworker().onto(run, refs.get(refs.size() - 1), retry);
    }

    /** Says on standard error if the checkout has commits that the run has not seen. */
    static void suggest(Invocation invocation, RunView run) {
        HeadDrift.of(invocation.repository(), run)
                .map(drift -> drift.step(run))
                .ifPresent(step -> invocation
                        .err()
                        .line("troupe: " + step.purpose() + ". Catch up with: " + step.command()
                                + invocation.repositoryFlag()));
    }
}
