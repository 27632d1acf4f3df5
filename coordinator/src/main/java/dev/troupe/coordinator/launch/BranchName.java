package dev.troupe.coordinator.launch;

import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.Repository;

/** Checks the name that {@code --branch} gives to a new run's branch. */
final class BranchName {
    private static final int MAX_CHARACTERS = 150;

    private BranchName() {}

    /** @throws UserError unless git can create this branch */
    static void check(Repository repository, String name) {
        String shown = "--branch '" + Text.line(name, 60) + "'";
        Git git = repository.git();
        if (name.length() > MAX_CHARACTERS
                || name.matches("-.*|HEAD|@|latest|refs/.*|troupe")
                || git.attempt("check-ref-format", "refs/heads/" + name).exit() != 0) {
            throw new UserError(shown + " is not a name for a branch. Use one such as me/new-log.");
        }
        git.text("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads/")
                .lines()
                .filter(other -> (other + "/").startsWith(name + "/") || name.startsWith(other + "/"))
                .findFirst()
                .ifPresent(other -> {
                    throw new UserError(shown + " cannot be made, because the branch " + other
                            + " exists. Choose another name, or delete that branch.");
                });
        if (repository.runs().list().stream().anyMatch(run -> run.branch().equals(name) && run.isLive())) {
            throw new UserError(shown + " belongs to a run that is still running. Choose another name.");
        }
    }
}
