package dev.troupe.coordinator.launch;

import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.git.UserCheckout;
import java.util.List;
import java.util.function.Consumer;

/**
 * The commit that a new run starts from.
 *
 * @param included whether it holds uncommitted changes of the user's
 */
record StartingPoint(String base, UserCheckout.Status status, boolean included) {
    /** @param notice hears of the changes that are left out */
    static StartingPoint of(Repository repository, String head, boolean includeDirty, Consumer<String> notice) {
        UserCheckout checkout = new UserCheckout(repository);
        UserCheckout.Status status = checkout.status();
        if (status.changed().isEmpty()) {
            return new StartingPoint(head, status, false);
        }
        if (includeDirty) {
            return new StartingPoint(checkout.snapshot(head), status, true);
        }
        List<String> paths =
                status.changed().stream().map(line -> line.substring(3)).toList();
        notice.accept("Starting from HEAD, without your uncommitted changes to " + Text.some(paths, 5)
                + ". Pass --include-dirty to take them along.");
        return new StartingPoint(head, status, false);
    }
}
