package dev.troupe.agent.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.event.AgentEvent.AgentTold.Coverage;
import dev.troupe.workspace.git.DiffPattern;
import dev.troupe.workspace.git.DiffPatterns;
import dev.troupe.workspace.git.DiffSelection;
import dev.troupe.workspace.git.Repository;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Shows the reviewer what a run has changed. A short change is a diff. In a long one, a change that repeats is shown once,
 * and the files with changes of their own are diffs as long as those fit, since a pattern has no lines around it.
 */
final class QuotedChange {
    private static final int SHORT_DIFF_CHARACTERS = 16_000;
    private static final int MAX_ODD_FILES = 200;

    private QuotedChange() {}

    static AgentTold of(Repository repository, String from, String to, int maxCharacters) {
        DiffSelection all = DiffSelection.of(from, to);
        List<DiffPattern> patterns = DiffPatterns.of(repository, all);
        String examples = DiffPattern.text(patterns, maxCharacters);
        // Where few lines are alike, patterns save little and lose the order of the lines.
        int room = Math.min(maxCharacters, Math.max(SHORT_DIFF_CHARACTERS, 2 * examples.length()));
        String whole = diff(repository, all, room);
        if (whole != null) {
            return quote("# The change\n" + whole, Coverage.DIFF);
        }
        List<String> oddFiles = patterns.stream()
                .filter(DiffPattern::isOneLine)
                .map(pattern -> ":(literal)" + pattern.files().get(0))
                .distinct()
                .toList();
        // Limited to its new path, a renamed file would look like a new one.
        boolean renames = patterns.stream().anyMatch(pattern -> pattern.kind() == DiffPattern.Kind.RENAMED);
        List<DiffPattern> repeating =
                patterns.stream().filter(pattern -> !pattern.isOneLine()).toList();
        String repeated = DiffPattern.text(repeating, maxCharacters);
        String odd = oddFiles.isEmpty() || oddFiles.size() > MAX_ODD_FILES || renames
                ? null
                : diff(repository, new DiffSelection(all.steps(), oddFiles), room - repeated.length());
        String text = odd == null
                ? "# The change, with one example of each kind of changed line\n" + examples
                : "# The changes that repeat, with one example of each\n" + repeated
                        + "\n\n# The files that have other changes too\n" + odd;
        return DiffPattern.fit(odd == null ? patterns : repeating, maxCharacters)
                ? quote(text, Coverage.PATTERNS)
                : quote(text + "\n\nNot all of the change fits here. Use git diff to see the rest.", Coverage.PART);
    }

    private static AgentTold quote(String text, Coverage coverage) {
        return new AgentTold(AgentTold.Reason.FILES, text, 0, coverage);
    }

    /** Null if it is longer than {@code maxBytes}. */
    private static @Nullable String diff(Repository repository, DiffSelection selection, int maxBytes) {
        byte[] diff = selection.read(
                repository.git(),
                output -> output.readNBytes(Math.max(0, maxBytes) + 1),
                "--patch",
                "--irreversible-delete");
        return diff.length <= maxBytes ? new String(diff, UTF_8) : null;
    }
}
