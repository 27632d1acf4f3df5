package dev.troupe.app.service;

import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.Repository;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import nl.basjes.codeowners.CodeOwners;
import org.jspecify.annotations.Nullable;

/** Says who owns a file, by the CODEOWNERS file of one commit. */
final class FileOwners {
    /** In the order in which GitHub looks, and then GitLab's own place. */
    private static final List<String> PLACES =
            List.of(".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS");

    private final @Nullable CodeOwners rules;
    private final Map<String, List<String>> known = new HashMap<>();

    private FileOwners(@Nullable CodeOwners rules) {
        this.rules = rules;
    }

    static FileOwners at(Repository repository, String commit) {
        for (String place : PLACES) {
            Git.Result<String> file = repository.git().attempt("cat-file", "blob", commit + ":" + place);
            if (file.exit() == 0) {
                return new FileOwners(new CodeOwners(file.output() + "\n"));
            }
        }
        return new FileOwners(null);
    }

    static boolean existsAt(Repository repository, String commit) {
        List<String> arguments = new ArrayList<>(List.of("ls-tree", "--full-tree", commit, "--"));
        arguments.addAll(PLACES);
        return repository
                .git()
                .attempt(arguments.toArray(String[]::new))
                .output()
                .contains(" blob ");
    }

    boolean hasFile() {
        return rules != null;
    }

    void requireFile() {
        if (rules == null) {
            throw new UserError("the run's base has no CODEOWNERS file (looked for " + String.join(", ", PLACES)
                    + "). Split with --by folder.");
        }
    }

    List<String> of(String path) {
        return rules == null
                ? List.of()
                : known.computeIfAbsent(
                        path,
                        file -> rules.getAllApprovers("/" + file).stream()
                                .sorted()
                                .toList());
    }
}
