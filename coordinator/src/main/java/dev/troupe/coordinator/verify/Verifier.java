package dev.troupe.coordinator.verify;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.runtime.CommandRunner;
import dev.troupe.agent.runtime.RunResources;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.event.RunEvent.VerifyStarted;
import dev.troupe.support.text.Durations;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.Commits;
import dev.troupe.workspace.shell.ShellResult;
import dev.troupe.workspace.worktree.TrackedFiles;
import dev.troupe.workspace.worktree.Worktree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Runs the verify commands on a commit. Nothing that a task left reaches them: no ignored file and no entry of a private
 * cache. Nor does a change that one of them makes to a tracked file reach the next.
 */
public final class Verifier {
    private static final int KEEP_BYTES = 16_000;
    private static final int MAX_NAMES = 10;

    private final RunResources resources;
    private final Job.Verify job;
    private final RunPolicy runPolicy;
    private final Worktree worktree;
    private final VerdictBuilder judge;
    private final List<String> warnings = new ArrayList<>();

    private Verifier(RunResources resources, Job.Verify job, Worktree worktree) {
        this.resources = resources;
        this.job = job;
        this.runPolicy = job.runPolicy();
        this.worktree = worktree;
        this.judge = new VerdictBuilder(job);
    }

    public static VerifyFinished verify(RunResources resources, Job.Verify job)
            throws IOException, InterruptedException {
        resources.secretFiles().including(job.runPolicy().provision().copy());
        String tree = resources.repository().git().text("rev-parse", Commits.treeOf(job.commit()));
        Worktree worktree = resources.pool().lease(job.commit(), job.commit(), true);
        try {
            Verifier verifier = new Verifier(resources, job, worktree);
            return verifier.judge.verdict(tree, verifier.runAll(), verifier.warnings);
        } finally {
            resources.pool().release(worktree);
        }
    }

    /** Whether the commands never ran, so that the only check is that of setup. */
    public static boolean failedInSetup(VerifyFinished verdict) {
        return !verdict.checks().stream()
                .map(VerifyFinished.Check::command)
                .toList()
                .equals(verdict.commands());
    }

    private List<CommandRun> runAll() throws IOException, InterruptedException {
        TrackedFiles tracked = worktree.trackedFiles();
        Optional<ShellResult> failure = worktree.prepare(runPolicy.provision(), false, (where, setup) -> {
            ShellResult result = resources.commands().setUp(where, setup, runPolicy.provision(), KEEP_BYTES);
            // What a model's setup does to tracked files is not kept, or it could rewrite the user's checks.
            if (runPolicy.isSetupVouched()) {
                warnOfSetup(tracked.keepChanges());
            }
            return result;
        });
        if (failure.isPresent()) {
            ShellResult result = failure.get();
            String output = (outputOf(result) + "\n[This is the setup command. Verify could not run.]").strip();
            return List.of(new CommandRun(
                    requireNonNull(runPolicy.provision().setup()).run(),
                    result.exit(),
                    result.timedOut(),
                    output,
                    result.millis(),
                    null,
                    false));
        }
        if (runPolicy.provision().setup() != null) {
            tracked.undoChanges();
        }
        List<String> paths = tracked.paths();
        List<CommandRun> runs = new ArrayList<>();
        for (String command : runPolicy.verify()) {
            CommandRun run = run(command, tracked, paths);
            Set<String> failed = judge.newFailures(run);
            if (!failed.isEmpty() && !run.timedOut()) {
                run = run.then(run(command, tracked, paths));
                failed.removeAll(judge.newFailures(run));
                if (!failed.isEmpty()) {
                    warnings.add(
                            "These tests failed, and passed when verify ran them again, so they may need what their first run left, or be flaky: "
                                    + Text.some(failed, MAX_NAMES) + ".");
                }
            }
            runs.add(run);
        }
        return runs;
    }

    private void warnOfSetup(List<String> changed) {
        if (!changed.isEmpty()) {
            warnings.add("Setup changed tracked files, so verify saw content that the branch does not hold: "
                    + Text.some(changed, MAX_NAMES) + ".");
        }
    }

    private CommandRun run(String command, TrackedFiles tracked, List<String> paths)
            throws IOException, InterruptedException {
        ReportFinder finder =
                new ReportFinder(worktree.folder(), worktree.folders().reports());
        ShellResult result = execute(command, runPolicy.verifyNetwork());
        ReportFinder.Found found = finder.collect(paths, resources.secrets()::redact);
        warnings.addAll(found.faults());
        List<String> changed = tracked.undoChanges();
        if (!changed.isEmpty()) {
            warnings.add("The verify command '" + Text.line(command, 80)
                    + "' changed tracked files, and the branch does not hold that change: "
                    + Text.some(changed, MAX_NAMES) + ".");
        }
        return new CommandRun(
                command,
                result.exit(),
                result.timedOut(),
                outputOf(result),
                result.millis(),
                found.results(),
                found.byLastStep()
                        && found.faults().isEmpty()
                        && !FailFast.mayHaveStopped(command, result.output(), found.results()));
    }

    private ShellResult execute(String command, boolean network) throws InterruptedException {
        CommandRunner.Request request = new CommandRunner.Request(
                "verify " + job.commit(),
                command,
                List.of(),
                runPolicy.provision().variables(),
                network,
                runPolicy.provision().commandMillis(),
                KEEP_BYTES);
        resources
                .commands()
                .observer()
                .record(new VerifyStarted(resources.secrets().redact(command)));
        return resources.commands().runStrictly(worktree, request, true);
    }

    private String outputOf(ShellResult result) {
        String late = "[Stopped after " + Durations.exact(runPolicy.provision().commandMillis())
                + ": the limit of --command-time.]";
        String output = result.output().stripTrailing();
        return !result.timedOut() ? output : output.isEmpty() ? late : output + "\n" + late;
    }
}
