package dev.troupe.app.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.troupe.app.view.RunReport;
import dev.troupe.app.view.RunView;
import dev.troupe.state.event.RunEvent.PullRequestSaved;
import dev.troupe.state.event.RunEvent.PushStarted;
import dev.troupe.state.event.RunEvent.RunSplit;
import dev.troupe.state.event.RunEvent.RunSplit.Piece;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.run.RunState;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Commits;
import dev.troupe.workspace.git.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Pushes a run's branch, or its pieces, and opens or updates a draft pull request for each. It asks the remote and gh
 * what is there already, so a call after a failure or a kill goes on where that one stopped.
 */
public final class Publisher {
    /**
     * @param base the branch to merge into, or null to choose one
     * @param whole whether to publish the run's own branch even if it was split
     */
    public record Request(String remote, @Nullable String base, boolean whole) {}

    /** What became of a branch and its pull request. */
    public enum Status {
        UNPUSHED,
        PUSHED,
        OPENED,
        UPDATED,
        MERGED,
        CLOSED
    }

    /** @param text the file that holds the pull request's text */
    public record Published(
            String branch,
            String title,
            Status status,
            @Nullable String url,
            Path text) {}

    /** @param problems what failed, each with its cure */
    public record Result(List<Published> branches, List<String> problems) {}

    private record Proposal(String branch, String commit, String title, String body, List<String> needs) {}

    private final Repository repository;
    private final HeldRun run;
    private final Request request;
    private final Consumer<String> notice;
    private final ReportWriter writer;
    private final RunCommits own;
    private final UserPrograms programs;
    private final Remote remote;
    private final Map<String, Published> published = new LinkedHashMap<>();
    private final List<String> problems = new ArrayList<>();
    private @Nullable PullRequests pullRequests;

    private Publisher(Repository repository, HeldRun run, Request request, Consumer<String> notice) throws IOException {
        this.repository = repository;
        this.run = run;
        this.request = request;
        this.notice = notice;
        this.writer = new ReportWriter(repository, run.view());
        this.own = new RunChanges(repository, run.view()).commits();
        this.programs = new UserPrograms(repository, Files.createDirectories(textFolder(run.folder())));
        this.remote = new Remote(repository, programs, request.remote());
    }

    static Result publish(Repository repository, RunFolder folder, Request request, Consumer<String> notice)
            throws IOException, InterruptedException {
        try (HeldRun run = HeldRun.open(repository, folder)) {
            return publish(repository, run, request, notice);
        }
    }

    static Result publish(Repository repository, HeldRun run, Request request, Consumer<String> notice)
            throws IOException, InterruptedException {
        checkReady(run.view());
        return new Publisher(repository, run, request, notice).publishAll();
    }

    static void checkReady(RunView view) {
        String obstacle = obstacle(view);
        if (obstacle != null) {
            throw new UserError(obstacle
                    + (view.status() != RunStatus.SUCCEEDED
                            ? " See what is left with: troupe status "
                                    + view.state().id()
                            : hasMoved(view)
                                    ? " Verify it again with: troupe resume "
                                            + view.state().id()
                                    : ""));
        }
    }

    /** Returns why a run cannot be published, or null if it can. */
    static @Nullable String obstacle(RunView view) {
        String run = "the run " + view.state().id();
        if (view.status() != RunStatus.SUCCEEDED) {
            return run + " has not succeeded (" + view.status().label() + "), so it is not published.";
        } else if (view.branch() == null) {
            return run + " has no branch, so there is nothing to publish.";
        } else if (hasMoved(view)) {
            return view.branch() + " has moved since the run verified it.";
        }
        return view.tip().equals(view.state().start().base())
                ? run + " has changed nothing, so there is nothing to publish."
                : null;
    }

    static boolean hasMoved(RunView view) {
        RunState state = view.state();
        return view.verdictIsStale()
                || (state.verdict() == null
                        && !view.tip().equals(state.integration().tip()));
    }

    /** Returns the file to which a publish writes the text of a branch's pull request. */
    static Path textFile(RunFolder run, String branch) {
        return textFolder(run).resolve(branch.replace('/', '-') + ".md");
    }

    private static Path textFolder(RunFolder run) {
        return run.path().resolve("pull-requests");
    }

    private Result publishAll() throws IOException, InterruptedException {
        List<Proposal> proposals = proposals();
        for (Proposal proposal : proposals) {
            Path text = textFile(run.folder(), proposal.branch());
            Files.write(text, (proposal.body() + "\n").getBytes(UTF_8));
            published.put(
                    proposal.branch(), new Published(proposal.branch(), proposal.title(), Status.UNPUSHED, null, text));
        }
        if (programs.has("gh")) {
            pullRequests = new PullRequests(programs, remote.repositoryForGh());
        } else {
            notice.accept("gh is not installed, so no pull request is opened. Open each by hand with its text,"
                    + " or install GitHub's gh and publish again.");
        }
        try {
            remote.refresh();
            String target = target();
            boolean signs = repository
                    .git()
                    .attempt("config", "--type=bool", "commit.gpgsign")
                    .output()
                    .strip()
                    .equals("true");
            CommitSigner signer =
                    new CommitSigner(repository, programs, run.handover().pushes());
            String from = signs ? lastCommitOfTheUser() : own.from();
            for (Proposal proposal : proposals) {
                List<String> kept = Stream.concat(Stream.of(from), remote.foreignTips(run, proposal.branch()).stream())
                        .toList();
                publishOne(proposal, signs ? signer.sign(proposal.commit(), kept) : proposal.commit(), target);
            }
        } catch (PublishFailure e) {
            fail(e);
        }
        List<String> replaced = run.handover().pushes().stream()
                .map(PushStarted::branch)
                .filter(branch -> !published.containsKey(branch) && remote.has(branch))
                .distinct()
                .toList();
        if (!replaced.isEmpty()) {
            notice.accept("These were published before and are no longer in use, so close their pull requests: "
                    + Text.some(replaced, 20));
        }
        return new Result(List.copyOf(published.values()), problems);
    }

    /** The base of a run with --include-dirty is a commit that Troupe made, so it needs a signature too. */
    private String lastCommitOfTheUser() {
        String subject = repository.git().text("rev-list", "-1", "--no-commit-header", "--format=%s", own.from());
        return subject.equals("Uncommitted changes at the start of the run") ? own.from() + "^" : own.from();
    }

    private List<Proposal> proposals() {
        String id = run.folder().id();
        RunSplit split = request.whole() ? null : run.handover().split();
        if (repository.commits().paths(own.from(), own.tip()).isEmpty()) {
            throw new UserError("the run " + id + " has changed nothing, so there is nothing to publish.");
        } else if (split == null) {
            return List.of(new Proposal(
                    run.folder().branch(), own.tip(), writer.title(), writer.body(RunReport.MAX_BYTES), List.of()));
        }
        PieceBranches branches = new PieceBranches(repository, run.folder(), run.handover(), split.pieces());
        for (Piece piece : split.pieces()) {
            String obstacle = branches.obstacle(piece);
            if (obstacle != null) {
                throw new UserError(
                        obstacle + " Or publish the run as one with --whole, which leaves those commits out.");
            }
        }
        String cure = ". Run troupe split " + id + " again, or publish the run as one with --whole.";
        if (!split.from().equals(own.from())
                || !split.tree().equals(repository.git().text("rev-parse", Commits.treeOf(own.tip())))) {
            throw new UserError(run.folder().branch() + " has changed since it was split" + cure);
        }
        List<String> commands = Splitter.commandsFor(run.view().state());
        List<Proposal> proposals = new ArrayList<>();
        for (Piece piece : split.pieces()) {
            VerifyFinished verdict = run.handover().verdict(piece, commands);
            if (!branches.commit(piece).equals(piece.commit())) {
                throw new UserError("the piece " + piece.branch() + " is not where the split left it" + cure);
            } else if (verdict == null && !commands.isEmpty()) {
                throw new UserError("the piece " + piece.branch() + " has not been verified" + cure);
            } else if (verdict != null && !verdict.green()) {
                notice.accept(
                        "Verify is red on " + piece.branch() + " without the other pieces, and its text says so.");
            }
            proposals.add(new Proposal(
                    piece.branch(),
                    piece.commit(),
                    writer.asTitle(piece.title()),
                    writer.body(piece, verdict),
                    piece.needs()));
        }
        return proposals;
    }

    /** Returns the branch to merge into: the one given, or the user's present one if it fits, or null for the default. */
    private @Nullable String target() {
        if (request.base() != null) {
            if (!remote.has(request.base()) || published.containsKey(request.base())) {
                throw new UserError("--base must name another branch that " + request.remote() + " has, and '"
                        + Text.line(request.base(), 60) + "' is none.");
            }
            return request.base();
        }
        String current = repository.git().text("branch", "--show-current");
        boolean fits = remote.has(current)
                && !current.equals(run.folder().branch())
                && !published.containsKey(current)
                && repository.commits().isAncestor(own.from(), "HEAD");
        return fits ? current : null;
    }

    /** A failure here leaves the other branches to go on, except those that need this one. */
    private void publishOne(Proposal proposal, String commit, @Nullable String target)
            throws IOException, InterruptedException {
        if (proposal.needs().stream().anyMatch(need -> statusOf(need) == Status.UNPUSHED)) {
            return;
        }
        PullRequests.Existing existing = findPullRequest(proposal.branch());
        if (existing != null && !existing.isOpen()) {
            set(proposal, existing.state().equals("MERGED") ? Status.MERGED : Status.CLOSED, existing.url());
            return;
        }
        try {
            remote.push(run, proposal.branch(), proposal.commit(), commit);
            set(proposal, Status.PUSHED, null);
            if (pullRequests != null) {
                propose(pullRequests, proposal, existing, target);
            }
        } catch (PublishFailure e) {
            fail(e);
        }
    }

    /** If gh cannot even list, it is not asked again, and the branches are still pushed. */
    private PullRequests.@Nullable Existing findPullRequest(String branch) throws IOException, InterruptedException {
        try {
            PullRequests.Existing found = pullRequests == null ? null : pullRequests.find(branch);
            // A finished pull request that this run never saved is an older one, whose branch had the same name.
            return found != null && (found.isOpen() || run.handover().saved(found.url())) ? found : null;
        } catch (PublishFailure e) {
            pullRequests = null;
            fail(e);
            return null;
        }
    }

    private void propose(
            PullRequests gh, Proposal proposal, PullRequests.@Nullable Existing existing, @Nullable String target)
            throws IOException, InterruptedException {
        List<String> open = proposal.needs().stream()
                .filter(need -> statusOf(need) != Status.MERGED && remote.has(need))
                .toList();
        // A pull request has one base, so a piece that needs several goes against the target.
        String stacked = open.size() == 1 ? open.get(0) : null;
        Path text = requireNonNull(published.get(proposal.branch())).text();
        String url;
        if (existing == null) {
            url = gh.create(proposal.branch(), stacked == null ? target : stacked, proposal.title(), text);
        } else {
            String unstacked = proposal.needs().isEmpty() ? request.base() : target;
            gh.update(existing, stacked == null ? unstacked : stacked, proposal.title(), text);
            url = existing.url();
        }
        run.append(new PullRequestSaved(proposal.branch(), url, existing == null));
        set(proposal, existing == null ? Status.OPENED : Status.UPDATED, url);
    }

    private Status statusOf(String branch) {
        return requireNonNull(published.get(branch)).status();
    }

    private void set(Proposal proposal, Status status, @Nullable String url) {
        published.computeIfPresent(
                proposal.branch(),
                (branch, before) -> new Published(branch, before.title(), status, url, before.text()));
    }

    private void fail(PublishFailure failure) {
        problems.add(writer.redact(requireNonNull(failure.getMessage())));
    }
}
