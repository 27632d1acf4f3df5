package dev.troupe.coordinator.verify;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.runtime.CommandRunner;
import dev.troupe.agent.runtime.RunResources;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.machine.Job.Recheck.OldCheck;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.RunEvent.RunWarned;
import dev.troupe.state.event.RunEvent.TaskAbandoned;
import dev.troupe.state.event.RunEvent.TaskRechecked;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.shell.ShellResult;
import dev.troupe.workspace.worktree.Worktree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Runs the checks of tasks that a new plan dropped or rewrote, in a clean worktree of the result. That something has
 * landed in a task's place does not show that its work is done.
 */
public final class Rechecker {
    private static final int KEEP_BYTES = 2000;
    private static final int MAX_NAMES = 5;

    private final RunResources resources;
    private final Job.Recheck job;

    /** Shards whose check takes no files share one run of it. */
    private final Map<List<Object>, ShellResult> results = new HashMap<>();

    public Rechecker(RunResources resources, Job.Recheck job) {
        this.resources = resources;
        this.job = job;
    }

    public List<EventDraft> run() throws IOException, InterruptedException {
        resources.secretFiles().including(job.provision().copy());
        Worktree worktree = resources.pool().lease(job.commit(), job.commit(), true);
        try {
            Optional<ShellResult> setup = resources.commands().prepare(worktree, job.provision(), true);
            List<EventDraft> facts = new ArrayList<>();
            List<String> stillRed = new ArrayList<>();
            for (OldCheck old : job.checks()) {
                String command = requireNonNull(old.commands().check());
                if (old.ofShard() && old.files().isEmpty()) {
                    // All of the shard's files are gone, so nothing is left to check.
                    facts.add(new EventDraft(old.task(), new TaskRechecked(command, true)));
                    continue;
                }
                ShellResult result = setup.isPresent() ? setup.get() : run(worktree, old, command);
                boolean passed = result.exit() == 0 && !result.timedOut();
                facts.add(new EventDraft(old.task(), new TaskRechecked(command, passed)));
                if (!passed && old.binding()) {
                    String how =
                            setup.isPresent() ? "cannot run on the result, since setup fails" : "fails on the result";
                    String reason = "The planner dropped it, and its check " + how + ": " + Text.line(command, 200)
                            + "\n" + result.output();
                    facts.add(new EventDraft(old.task(), new TaskAbandoned(reason.strip())));
                } else if (!passed) {
                    stillRed.add(old.task() + " (" + Text.line(command, 80) + ")");
                }
            }
            if (!stillRed.isEmpty()) {
                facts.add(new EventDraft(
                        null,
                        new RunWarned("The planner replaced checks that the result does not pass: "
                                + Text.some(stillRed, MAX_NAMES) + ".")));
            }
            return facts;
        } finally {
            resources.pool().release(worktree);
        }
    }

    private ShellResult run(Worktree worktree, OldCheck old, String command) throws IOException, InterruptedException {
        List<Object> key = List.of(old.commands(), command.contains("$") ? old.files() : List.of());
        ShellResult result = results.get(key);
        if (result == null) {
            if (!results.isEmpty()) {
                worktree.restore();
            }
            CommandRunner.Request request = new CommandRunner.Request(
                    old.task(),
                    command,
                    old.files(),
                    job.provision().variablesWith(old.commands().variables()),
                    old.commands().network() || job.provision().networkForTasks(),
                    job.provision().commandMillis(),
                    KEEP_BYTES);
            worktree.touch();
            result = resources.commands().runStrictly(worktree, request, false);
            results.put(key, result);
        }
        return result;
    }
}
