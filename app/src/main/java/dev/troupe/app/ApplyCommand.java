package dev.troupe.app;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.git.Checkout;
import dev.troupe.agent.git.Commits;
import dev.troupe.agent.git.Refs;
import dev.troupe.agent.git.Repository;
import dev.troupe.config.Json;
import dev.troupe.config.Text;
import dev.troupe.config.UserError;
import dev.troupe.state.Change;
import dev.troupe.state.RunFolder;
import java.util.List;

final class ApplyCommand implements Command {
    @Override
    public String name() {
        return "apply";
    }

    @Override
    public Syntax syntax() {
        return new Syntax(this, "Merge a run's result into your working tree, uncommitted, beside your own edits.")
                .optionalRun()
                .examples("apply", "apply k3f9");
    }

    @Override
    public int run(Invocation call) {
        Repository repository = call.repository();
        Commits commits = repository.commits();
        RunFolder run = call.run();
        RunResult result = RunResult.of(repository, run);
        if (!repository.git().fields("ls-files", "-z", "--unmerged").isEmpty()) {
            throw new UserError("your working tree has unresolved conflicts. Finish or abort that merge, then apply.");
        }
        String head = repository.head();
        Checkout checkout = new Checkout(repository);
        String mine = checkout.snapshot(head);
        // If the branch has taken in newer commits of the user's, those are not the run's changes.
        String shared = repository
                .git()
                .attempt("merge-base", head, result.tip())
                .output()
                .strip();
        String base = !shared.isEmpty() && commits.isAncestor(result.base(), shared) ? shared : result.base();
        Commits.Merge merge =
                commits.merge(base, mine, commits.create(Commits.treeOf(result.tip()), "Merge side", base));
        String refusal = merge.clean()
                ? checkout.update(mine, merge.tree())
                : "it conflicts with your version of " + Text.some(merge.conflicts(), 10);
        List<Change> changes = refusal == null ? commits.changes(mine, merge.tree()) : List.of();
        if (call.json()) {
            ObjectNode json = Json.object().put("run", run.id()).put("applied", refusal == null);
            json.set("files", DiffCommand.json(changes));
            call.out().json(json.set("conflicts", Json.MAPPER.valueToTree(merge.conflicts())));
        } else if (refusal == null) {
            call.out()
                    .line(
                            changes.isEmpty()
                                    ? "Nothing to apply: your working tree has all that the run " + run.id()
                                            + " changed."
                                    : "Applied " + Text.count(changes.size(), "file") + " from the run " + run.id()
                                            + ". Nothing is staged or committed.");
        }
        if (refusal != null) {
            call.err()
                    .line("troupe: nothing was changed, because " + refusal
                            + ".\nCommit or stash your edits, then merge by hand: git merge "
                            + Refs.branchOf(run.id()));
        }
        return refusal == null ? Exit.OK : Exit.UNFINISHED;
    }
}
