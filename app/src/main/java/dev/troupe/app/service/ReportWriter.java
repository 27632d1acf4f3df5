package dev.troupe.app.service;

import dev.troupe.app.view.RunReport;
import dev.troupe.app.view.RunView;
import dev.troupe.config.settings.Secrets;
import dev.troupe.coordinator.launch.RunControl;
import dev.troupe.coordinator.plan.CommitTemplate;
import dev.troupe.state.event.RunEvent.RunSplit.Piece;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.DiffPattern;
import dev.troupe.workspace.git.DiffPatterns;
import dev.troupe.workspace.git.DiffSelection;
import dev.troupe.workspace.git.Repository;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers from git what the title and the text of a run's pull requests say. Known secrets are left out of both. */
public final class ReportWriter {
    /** GitHub takes 256. */
    private static final int MAX_TITLE_CHARACTERS = 200;

    private final Repository repository;
    private final RunView run;
    private final RunChanges changes;
    private final Secrets secrets;

    ReportWriter(Repository repository, RunView run) {
        this.repository = repository;
        this.run = run;
        this.changes = new RunChanges(repository, run);
        this.secrets = RunControl.secrets(repository, run.state());
    }

    /** Returns the title for the whole run: the subject of its only commit, or else the first line of its goal. */
    public String title() {
        RunCommits own = changes.commits();
        TaskState only = own.commits().size() == 1
                ? RunCommits.taskOf(run.state(), own.commits().get(0))
                : null;
        String goal = run.state().start().goal();
        String title = only != null && only.spec().title() != null
                ? only.spec().title()
                : goal.strip().lines().findFirst().orElse("");
        String filled =
                CommitTemplate.fill(CommitTemplate.of(run.state()), title, only == null ? "all" : only.id(), goal);
        return asTitle(filled.lines().findFirst().orElse(title));
    }

    String asTitle(String text) {
        return Text.line(secrets.redact(text).replaceAll("\\p{Cntrl}", " "), MAX_TITLE_CHARACTERS);
    }

    String redact(String text) {
        return secrets.redact(text);
    }

    public String body(int maxBytes) {
        return body(
                changes.select(ChangeQuery.ALL),
                null,
                run.verdictIsStale() ? null : run.state().verdict(),
                maxBytes);
    }

    String body(Piece piece, @Nullable VerifyFinished verdict) {
        String parent = repository.git().text("rev-parse", piece.commit() + "^");
        return body(DiffSelection.of(parent, piece.commit()), piece, verdict, RunReport.MAX_BYTES);
    }

    private String body(DiffSelection all, @Nullable Piece piece, @Nullable VerifyFinished verdict, int maxBytes) {
        RunReport.Contents contents = new RunReport.Contents(
                changes.files(all),
                redacted(DiffPatterns.of(repository, all)),
                redacted(byModel(piece)),
                piece,
                verdict);
        return RunReport.of(run, contents, maxBytes);
    }

    /** For a piece, only the patterns that occur in its files. */
    private List<DiffPattern> byModel(@Nullable Piece piece) {
        if (piece != null && piece.task() == null) {
            return List.of();
        }
        DiffSelection selection;
        try {
            selection = changes.select(
                    new ChangeQuery(piece == null ? null : piece.task(), ChangeQuery.Writer.MODEL, List.of()));
        } catch (UserError snapshotsAreGone) {
            // The report still names the files, which the journal knows.
            return List.of();
        }
        Set<String> files = piece == null ? null : Set.copyOf(piece.files());
        return DiffPatterns.of(repository, selection, path -> files == null || files.contains(path));
    }

    private List<DiffPattern> redacted(List<DiffPattern> patterns) {
        return patterns.stream().map(pattern -> pattern.mapLines(this::redact)).toList();
    }
}
