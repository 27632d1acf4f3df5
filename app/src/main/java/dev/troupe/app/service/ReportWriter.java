package dev.troupe.app.service;

import dev.troupe.app.view.AppliedCommand;
import dev.troupe.app.view.RunReport;
import dev.troupe.app.view.RunView;
import dev.troupe.config.settings.Secrets;
import dev.troupe.coordinator.launch.RunControl;
import dev.troupe.coordinator.plan.CommitTemplate;
import dev.troupe.state.event.RunEvent.RunSplit.Piece;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Headline;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.DiffPattern;
import dev.troupe.workspace.git.DiffPatterns;
import dev.troupe.workspace.git.DiffSelection;
import dev.troupe.workspace.git.Repository;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gathers from git what the title and the text of a run's pull requests say. Known secrets are left out of both. */
public final class ReportWriter {
    /** A piece's owner, or a ticket that the plan's template adds, which tells titles apart and so is never cut. */
    private static final Pattern TITLE_SUFFIX = Pattern.compile("( [(\\[][^()\\[\\]]{1,60}[)\\]]){1,2}$");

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

    /** Returns the title for the whole run: the title of the plan's only task, or else the goal's first sentence. */
    public String title() {
        // Shards share their task's id.
        Map<String, Plan.Task> tasks = new HashMap<>();
        run.state().tasks().planned().forEach(task -> tasks.put(task.spec().id(), task.spec()));
        tasks.remove(AgentIds.PLANNER);
        Plan.Task only = tasks.size() == 1 ? tasks.values().iterator().next() : null;
        String goal = Headline.firstSentence(redact(run.state().start().goal()));
        String title = only != null && only.title() != null ? redact(only.title()) : goal;
        String filled =
                CommitTemplate.fill(CommitTemplate.of(run.state()), title, only == null ? "all" : only.id(), goal);
        return asTitle(filled.lines().findFirst().orElse(title));
    }

    String asTitle(String text) {
        String line = redact(text).replaceAll("\\p{Cntrl}", " ").strip();
        Matcher suffix = TITLE_SUFFIX.matcher(line);
        int end = suffix.find() ? suffix.start() : line.length();
        return Headline.shorten(line.substring(0, end), Headline.MAX_CHARACTERS) + line.substring(end);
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
                commands(piece),
                piece,
                verdict);
        return RunReport.of(run, contents, maxBytes);
    }

    /** For a piece, only the commands of its task that changed its files. */
    private List<AppliedCommand> commands(@Nullable Piece piece) {
        Set<String> files = piece == null ? Set.of() : Set.copyOf(piece.files());
        Predicate<TaskState> isIncluded = task -> piece == null
                || ((task.spec().id().equals(piece.task()) || task.id().equals(piece.task()))
                        && task.landing().changes().stream().anyMatch(change -> files.contains(change.path())));
        return AppliedCommand.list(run.state(), isIncluded).stream()
                .map(command -> new AppliedCommand(command.task(), redact(command.text()), command.origin()))
                .toList();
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
