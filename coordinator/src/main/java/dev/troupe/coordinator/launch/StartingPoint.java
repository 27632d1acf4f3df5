package dev.troupe.coordinator.launch;

import dev.troupe.agent.runtime.SecretScanner;
import dev.troupe.config.settings.Secrets;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.git.UserCheckout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;

/**
 * The commit that a new run starts from.
 *
 * @param included whether it holds uncommitted changes of the user's
 */
record StartingPoint(String base, UserCheckout.Status status, boolean included) {
    /**
     * @param copy the files that worktrees get as copies, which stay out of the commit
     * @param notice hears of the changes that are left out
     */
    static StartingPoint of(
            Repository repository, String head, boolean includeDirty, List<String> copy, Consumer<String> notice) {
        UserCheckout checkout = new UserCheckout(repository);
        UserCheckout.Status status = checkout.status();
        if (status.changed().isEmpty()) {
            return new StartingPoint(head, status, false);
        }
        if (includeDirty) {
            return new StartingPoint(checkout.snapshot(head, copy), status, true);
        }
        List<String> paths =
                status.changed().stream().map(line -> line.substring(3)).toList();
        notice.accept("Starting from HEAD, without your uncommitted changes to " + Text.some(paths, 5)
                + ". Pass --include-dirty to take them along.");
        return new StartingPoint(head, status, false);
    }

    /** Refuses uncommitted changes that would put a secret on the run's branch. */
    void checkNoSecret(Repository repository, String head, Secrets secrets) {
        if (base.equals(head)) {
            return;
        }
        try {
            List<String> leaks = new SecretScanner(repository, secrets)
                    .leaks(repository.checkout(), repository.commits().paths(head, base), head);
            if (!leaks.isEmpty()) {
                throw new UserError(
                        secrets.redact(
                                "--include-dirty would commit a secret in " + Text.some(leaks, 5)
                                        + " to the run's branch. Take the secret out, add the file to .gitignore, or name it under 'copy'."));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
