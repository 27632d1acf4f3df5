package dev.troupe.app.service;

import dev.troupe.agent.runtime.ExternalTools;
import dev.troupe.agent.runtime.KnowledgeStore;
import dev.troupe.agent.runtime.RunResources;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.coordinator.verify.Verifier;
import dev.troupe.state.event.RunEvent.PieceVerified;
import dev.troupe.state.event.RunEvent.RunSplit;
import dev.troupe.state.event.RunEvent.RunSplit.Piece;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.run.RunState;
import dev.troupe.support.io.Records;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Commits;
import dev.troupe.workspace.git.Refs;
import dev.troupe.workspace.git.Repository;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Splits a run's branch into pieces that can be reviewed apart, and verifies each. The split is journalled before a
 * branch moves, and each verdict as it comes, so a call after a kill repeats only what was cut off.
 */
public final class Splitter {
    /** The highest limit that can be set on the files of a piece. */
    public static final int MAX_FILES = 1_000_000;

    public enum By {
        OWNER,
        FOLDER
    }

    public record Request(By by, int maxFiles) {}

    /** @param verdict null if no verify command was green on the base */
    public record VerifiedPiece(Piece piece, @Nullable VerifyFinished verdict) {}

    private final Repository repository;
    private final RunEnvironment environment;
    private final Consumer<String> progress;

    public Splitter(RunEnvironment environment, Consumer<String> progress) {
        this.repository = environment.repository();
        this.environment = environment;
        this.progress = progress;
    }

    /** Returns the pieces, each after those that it needs. */
    public List<VerifiedPiece> split(RunFolder folder, By by, int maxFiles) throws IOException, InterruptedException {
        try (HeldRun run = HeldRun.open(repository, folder)) {
            return split(run, new Request(by, maxFiles));
        }
    }

    List<VerifiedPiece> split(HeldRun run, Request request) throws IOException, InterruptedException {
        RunSplit split = layOut(run, request.by(), request.maxFiles());
        split.pieces().forEach(piece -> checkFree(run, piece));
        if (!split.equals(run.handover().split())) {
            run.append(split);
        }
        Refs refs = repository.refs();
        for (Piece piece : split.pieces()) {
            refs.clearBranchLock(piece.branch());
            Refs.Branch now = refs.branch(piece.branch());
            refs.swap(piece.branch(), now == null ? null : now.commit(), piece.commit());
        }
        run.handover()
                .deletePieceBranches(
                        refs, split.pieces().stream().map(Piece::branch).collect(Collectors.toSet()));
        return verify(run, split.pieces());
    }

    private RunSplit layOut(HeldRun run, By by, int maxFiles) throws IOException {
        RunCommits own = new RunChanges(repository, run.view()).commits();
        if (own.commits().stream().anyMatch(commit -> commit.parents().size() != 1)) {
            throw new UserError(run.folder().branch() + " holds a merge commit, which cannot be divided among pieces."
                    + " Rebase the branch, or publish it whole.");
        }
        FileOwners owners = FileOwners.at(repository, own.from());
        if (by == By.OWNER) {
            owners.requireFile();
        }
        Function<String, String> areaOf = by == By.OWNER
                ? path -> owners.of(path).isEmpty() ? "unowned" : String.join(" ", owners.of(path))
                : path -> path.contains("/") ? path.substring(0, path.indexOf('/')) : "top level";
        List<PieceLayout.Part> parts = PieceLayout.of(repository, run.view().state(), own, areaOf, maxFiles);
        List<Piece> pieces = new PieceCommits(repository, run, own, owners, parts).make();
        if (pieces.isEmpty()) {
            throw new UserError("the run " + run.folder().id() + " has changed nothing, so there is nothing to split.");
        }
        return new RunSplit(own.from(), repository.git().text("rev-parse", Commits.treeOf(own.tip())), pieces);
    }

    private void checkFree(HeldRun run, Piece piece) {
        Refs.Branch branch = repository.refs().branch(piece.branch());
        if (branch == null || branch.commit().equals(piece.commit())) {
            return;
        } else if (!run.handover().made(piece.branch(), branch.commit())) {
            throw new UserError("nothing was changed, because " + PieceBranches.advice(run.folder(), piece.branch()));
        } else if (branch.checkedOutIn() != null) {
            throw new UserError(piece.branch() + " is checked out in " + branch.checkedOutIn()
                    + ". Switch to another branch there, then split again.");
        }
    }

    /**
     * Returns the verify commands that were green on the base. The others, such as a search for the old name, can pass
     * only once every piece is in.
     */
    static List<String> commandsFor(RunState state) {
        VerifyFinished base = state.integration().verdicts().get(state.start().base());
        return base == null
                ? List.of()
                : base.checks().stream()
                        .filter(VerifyFinished.Check::passed)
                        .map(VerifyFinished.Check::command)
                        .toList();
    }

    private List<VerifiedPiece> verify(HeldRun run, List<Piece> pieces) throws IOException, InterruptedException {
        RunState state = run.view().state();
        List<String> commands = commandsFor(state);
        if (commands.isEmpty()) {
            return pieces.stream().map(piece -> new VerifiedPiece(piece, null)).toList();
        }
        RunEnvironment own = environment.with(environment.settings().resuming(state.options()));
        RunPolicy policy =
                Records.with(RunPolicy.of(own.settings(), state.planning().accepted(), true), "verify", commands);
        VerifyFinished base = state.integration().verdicts().get(state.start().base());
        List<VerifiedPiece> verified = new ArrayList<>();
        try (RunResources resources = RunResources.open(
                repository,
                run.folder(),
                own.secrets(state),
                own.sandbox(),
                KnowledgeStore.of(repository, state.id()),
                ExternalTools.NONE)) {
            for (Piece piece : pieces) {
                VerifyFinished verdict = run.handover().verdict(piece, commands);
                if (verdict == null || !verdict.green()) {
                    progress.accept(
                            "Verifying " + piece.branch() + " [" + (verified.size() + 1) + "/" + pieces.size() + "]");
                    verdict = Verifier.verify(
                            resources, new Job.Verify(piece.commit(), VerifyFinished.Purpose.RESULT, policy, base));
                    run.append(new PieceVerified(piece.branch(), verdict));
                }
                verified.add(new VerifiedPiece(piece, verdict));
            }
        }
        return verified;
    }
}
