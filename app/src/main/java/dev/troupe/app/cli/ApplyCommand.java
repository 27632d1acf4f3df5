package dev.troupe.app.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.app.service.DiffRange;
import dev.troupe.app.service.RunService;
import dev.troupe.app.view.RunJson;
import dev.troupe.app.view.RunView;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.model.RunStatus;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.BranchApplier;
import java.util.List;

final class ApplyCommand implements Command {
    private static final int MAX_NAMED_FILES = 50;

    @Override
    public CommandSyntax syntax() {
        return new CommandSyntax(
                        this, "Merge a run's result into your working tree, uncommitted, beside your own edits.")
                .optionalRun()
                .examples("apply", "apply k3f9");
    }

    @Override
    public int run(Invocation invocation) {
        RunService service = invocation.service();
        RunFolder run = service.findWithBranch(invocation.runName());
        RunView view = service.view(run);
        DiffRange range = service.diffRange(view, null);
        BranchApplier.Outcome outcome =
                new BranchApplier(service.repository()).apply(run.id(), range.from(), range.to());
        String refusal = outcome.refusal();
        List<FileChange> changes = outcome.changes();
        if (invocation.json()) {
            ObjectNode json = Json.object().put("run", run.id()).put("applied", refusal == null);
            json.set("files", RunJson.files(changes));
            json.set("ignored", Json.MAPPER.valueToTree(outcome.unnoticed().ignored()));
            json.set("untracked", Json.MAPPER.valueToTree(outcome.unnoticed().untracked()));
            json.set("modes", Json.MAPPER.valueToTree(outcome.unnoticed().modes()));
            invocation.out().json(json.set("conflicts", Json.MAPPER.valueToTree(outcome.conflicts())));
        } else if (refusal == null) {
            invocation
                    .out()
                    .line(
                            changes.isEmpty()
                                    ? "Nothing to apply: your working tree has all that the run " + run.id()
                                            + " changed."
                                    : "Applied " + Text.count(changes.size(), "file") + " from the run " + run.id()
                                            + ". Nothing is staged or committed.");
        }
        remind(invocation, outcome.unnoticed().ignored(), "git ignores these new files. Add them with git add -f");
        remind(
                invocation,
                outcome.unnoticed().untracked(),
                "the run untracked these, and they stay on disk. Use git rm --cached");
        remind(
                invocation,
                outcome.unnoticed().modes(),
                "core.fileMode is off, so stage these new modes with git add --chmod");
        OntoOption.suggest(invocation, view);
        if (view.verdictIsStale()) {
            invocation
                    .err()
                    .line(
                            "troupe: the branch has changed since verify, so this is not verified. Check it with: troupe resume "
                                    + run.id() + invocation.repositoryFlag());
        }
        if (refusal == null && view.state().status(false) != RunStatus.SUCCEEDED) {
            invocation
                    .err()
                    .line("troupe: that run has not succeeded, so this is only what has landed. See: troupe status "
                            + run.id());
        }
        if (refusal != null) {
            invocation
                    .err()
                    .line("troupe: nothing was changed, because " + refusal
                            + ".\nCommit or stash your edits, then merge by hand: git merge "
                            + Invocation.quoted(run.branch()));
        }
        return refusal == null ? ExitCode.OK : ExitCode.UNFINISHED;
    }

    private static void remind(Invocation invocation, List<String> paths, String advice) {
        if (!paths.isEmpty()) {
            invocation.err().line("troupe: " + advice + ": " + Text.some(paths, MAX_NAMED_FILES));
        }
    }
}
