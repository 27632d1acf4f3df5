package dev.troupe.agent.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.workspace.git.DiffPattern;
import dev.troupe.workspace.git.DiffPatterns;
import dev.troupe.workspace.git.DiffSelection;
import dev.troupe.workspace.git.Repository;

/** Shows the reviewer what a run has changed: as a diff if that is short, and otherwise by patterns. */
final class QuotedChange {
    private static final int SHORT_DIFF_CHARACTERS = 8000;

    private QuotedChange() {}

    static String of(Repository repository, String from, String to, int maxCharacters) {
        String patterns = DiffPattern.text(DiffPatterns.of(repository, from, to), maxCharacters);
        // Where few lines are alike, patterns save little and lose the order of the lines.
        int maxBytes = Math.min(maxCharacters, Math.max(SHORT_DIFF_CHARACTERS, 2 * patterns.length()));
        byte[] diff = DiffSelection.of(from, to)
                .read(repository.git(), output -> output.readNBytes(maxBytes + 1), "--patch", "--irreversible-delete");
        return diff.length <= maxBytes
                ? "# The change\n" + new String(diff, UTF_8)
                : "# The change, with one example of each kind of changed line\n" + patterns;
    }
}
