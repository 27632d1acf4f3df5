package dev.troupe.app.service;

import dev.troupe.agent.files.TextFile;
import dev.troupe.config.settings.Secrets;
import dev.troupe.coordinator.launch.RunControl;
import dev.troupe.state.run.RunState;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.GitRevision;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.git.Revision;
import java.util.List;
import java.util.stream.Stream;

/**
 * Some lines of a tracked file, as it was in the commit that a run started from. The checkout is never read, and known
 * secrets are redacted.
 *
 * @param total how many lines the file has
 */
public record SourceLines(String commit, long total, List<String> lines) {
    private static final int MAX_LINE_CHARACTERS = 2000;

    /** @param offset how many lines to skip */
    public static SourceLines read(Repository repository, RunState state, String path, int offset, int limit) {
        String commit = state.start().base();
        if (!repository.commits().exist(List.of(commit))) {
            throw RunChanges.gone(state);
        }
        GitRevision revision = new GitRevision(repository, commit);
        boolean inTree =
                path.indexOf('\0') < 0 && Stream.of(path.split("/", -1)).noneMatch(List.of("", ".", "..")::contains);
        Revision.Item item = inTree ? revision.find(List.of(path)).get(path) : null;
        if (item == null || !item.isFile()) {
            throw new UserError("'" + Text.line(path, 200) + "' is not a file of the commit that the run " + state.id()
                    + " read. Give its path from the repository's root.");
        }
        String text = TextFile.textOf(revision.content(item, GitRevision.MAX_FILE_BYTES));
        if (text == null) {
            throw new UserError("'" + Text.line(path, 200) + "' is binary, so it has no lines to show.");
        }
        Secrets secrets = RunControl.secrets(repository, state);
        // A secret of several lines leaves as many behind, so that the lines after it keep their numbers.
        for (String secret : secrets.values()) {
            text = text.replace(
                    secret, Secrets.REDACTED + "\n".repeat((int) secret.lines().count() - 1));
        }
        List<String> lines = text.lines()
                .skip(offset)
                .limit(limit)
                .map(line -> Text.clip(line, MAX_LINE_CHARACTERS))
                .toList();
        return new SourceLines(commit, text.lines().count(), lines);
    }
}
