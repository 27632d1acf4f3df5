package dev.troupe.app.service;

import dev.troupe.app.view.RunReport;
import dev.troupe.app.view.RunView;
import dev.troupe.coordinator.machine.VerdictText;
import dev.troupe.state.event.RunEvent.PushStarted;
import dev.troupe.state.event.RunEvent.RunSplit;
import dev.troupe.state.event.RunEvent.RunSplit.Piece;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Commits;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.shell.Programs;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says how far a run is on its way to pull requests. It changes nothing, and asks no remote. */
public final class HandoverStatus {
    private static final int MAX_FAILURE_CHARACTERS = 2000;
    private static final Pattern CREDENTIALS = Pattern.compile("^(https?://)[^/]*@|^(\\w+://[^/:@]*):[^/]*(?=@)");

    /** @param urls where a push goes, without any password or token */
    public record PushTarget(String name, List<String> urls) {}

    /**
     * @param remote where the branch was last pushed, or null
     * @param current whether that push was of the commit that the branch has now
     * @param url its pull request, or null
     * @param text the file that holds its text, if it was pushed and has no pull request
     */
    public record Publication(
            @Nullable String remote,
            boolean current,
            @Nullable String url,
            @Nullable Path text) {}

    public enum Verdict {
        /** No verify command was green on the base, so none can judge a piece. */
        NONE,
        PENDING,
        /** The user has changed the piece's files, so no verdict holds for them. */
        CHANGED,
        PASSED,
        FAILED
    }

    /**
     * @param failure what the failed commands printed, or null
     * @param obstacle what to do about commits of the user's on the piece's branch, or null if it has none
     */
    public record PieceStatus(
            Piece piece,
            Verdict verdict,
            boolean knownFailures,
            @Nullable String failure,
            Publication publication,
            @Nullable String obstacle) {}

    /** A pull request's title, and its text in Markdown. */
    public record Description(String title, String body) {}

    private final Repository repository;
    private final RunFolder folder;
    private final RunView run;
    private final HandoverState state;

    public HandoverStatus(Repository repository, RunFolder folder, RunView run, HandoverState state) {
        this.repository = repository;
        this.folder = folder;
        this.run = run;
        this.state = state;
    }

    /** Returns why the run cannot be published, or null if it can. */
    public @Nullable String obstacle() {
        return Publisher.obstacle(run);
    }

    /** Whether a resume has to verify the branch before it can be published. */
    public boolean hasMoved() {
        return run.branch() != null && run.status().isFinal() && Publisher.hasMoved(run);
    }

    public List<PushTarget> remotes() {
        return repository
                .git()
                .text("remote")
                .lines()
                .map(name -> new PushTarget(name, urlsOf(name)))
                .toList();
    }

    private List<String> urlsOf(String remote) {
        return repository
                .git()
                .text("remote", "get-url", "--push", "--all", "--", remote)
                .lines()
                .map(url -> CREDENTIALS.matcher(url).replaceFirst("$1$2"))
                .toList();
    }

    public boolean hasGh() {
        return Programs.find("gh", repository.environment()).isPresent();
    }

    public boolean hasOwners() {
        return FileOwners.at(repository, run.state().start().base()).hasFile();
    }

    /** Whether the run has changed since a job ended, so that what the job said may no longer hold. */
    public boolean isOutdated(HandoverJob job) {
        return job.state() != HandoverJob.State.RUNNING
                && (!job.tip().equals(run.tip())
                        || (job.state() == HandoverJob.State.FINISHED && job.seq() < state.seq()));
    }

    public Publication whole() {
        return publication(folder.branch(), run.tip());
    }

    /** Returns the pieces of the last split, each after those that it needs. */
    public List<PieceStatus> pieces() {
        RunSplit split = state.split();
        if (split == null) {
            return List.of();
        }
        PieceBranches branches = new PieceBranches(repository, folder, state, split.pieces());
        return split.pieces().stream().map(piece -> statusOf(piece, branches)).toList();
    }

    /** Whether the branch holds other files than when it was split. */
    public boolean piecesAreStale() {
        RunSplit split = state.split();
        return split != null
                && run.branch() != null
                && !split.tree().equals(repository.git().text("rev-parse", Commits.treeOf(run.tip())));
    }

    private PieceStatus statusOf(Piece piece, PieceBranches branches) {
        List<String> commands = Splitter.commandsFor(run.state());
        VerifyFinished verdict = state.verdict(piece, commands);
        Publication publication = publication(piece.branch(), branches.commit(piece));
        String obstacle = branches.obstacle(piece);
        if (branches.isChanged(piece)) {
            return new PieceStatus(piece, Verdict.CHANGED, false, null, publication, obstacle);
        } else if (verdict == null) {
            return new PieceStatus(
                    piece, commands.isEmpty() ? Verdict.NONE : Verdict.PENDING, false, null, publication, obstacle);
        }
        return verdict.green()
                ? new PieceStatus(piece, Verdict.PASSED, verdict.excusesFailures(), null, publication, obstacle)
                : new PieceStatus(
                        piece,
                        Verdict.FAILED,
                        false,
                        VerdictText.failures(verdict, MAX_FAILURE_CHARACTERS),
                        publication,
                        obstacle);
    }

    private Publication publication(String branch, String commit) {
        PushStarted push = state.lastPush(branch);
        String url = state.pullRequest(branch);
        return new Publication(
                push == null ? null : push.remote(),
                push != null && push.source().equals(commit),
                url,
                push == null || url != null ? null : Publisher.textFile(folder, branch));
    }

    /** @param branch a piece's branch, or null for the whole run */
    public Description description(@Nullable String branch) {
        if (run.branch() == null) {
            throw new UserError("the run " + folder.id() + " has no branch, so it has no pull request.");
        }
        ReportWriter writer = new ReportWriter(repository, run);
        if (branch == null) {
            return new Description(writer.title(), writer.body(RunReport.MAX_BYTES));
        }
        PieceStatus status = pieces().stream()
                .filter(each -> each.piece().branch().equals(branch))
                .findFirst()
                .orElseThrow(() ->
                        new UserError("the run " + folder.id() + " has no piece '" + Text.line(branch, 100) + "'."));
        Piece piece = status.piece();
        if (status.verdict() == Verdict.CHANGED) {
            return new Description(
                    writer.asTitle(piece.title()),
                    "This piece was changed after the split, and is not verified. It has no text until the run is split again.");
        }
        return new Description(
                writer.asTitle(piece.title()),
                writer.body(piece, state.verdict(piece, Splitter.commandsFor(run.state()))));
    }
}
