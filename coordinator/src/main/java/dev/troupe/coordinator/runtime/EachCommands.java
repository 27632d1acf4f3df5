package dev.troupe.coordinator.runtime;

import dev.troupe.agent.runtime.CommandRunner;
import dev.troupe.agent.runtime.RunResources;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.support.text.Durations;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.GitRevision;
import dev.troupe.workspace.git.Revision;
import dev.troupe.workspace.script.ScriptFiles;
import dev.troupe.workspace.shell.ShellResult;
import dev.troupe.workspace.worktree.ProvisionSpec;
import dev.troupe.workspace.worktree.Worktree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Runs the {@code from} and {@code order} of an {@code each}. Like verify, they start in a worktree that holds only the
 * commit and what setup makes, so that a task's stale build output cannot hide an error. What they write is discarded.
 */
final class EachCommands {
    private static final int MAX_OUTPUT_BYTES = 7_000_000;
    private static final int MAX_QUOTED_CHARACTERS = 2000;
    /** With these codes, bash reports a program that could not start, or that was killed before its list was whole. */
    private static final Set<Integer> NOT_RUN = Set.of(126, 127, 134, 137, 139, 143);

    /** The notice with which the output of a script of several lines ends. */
    private static final Pattern FAILED_LINE = Pattern.compile("(?m)^\\[Line \\d+ failed: .*$");

    /** @param failed whether the command reported a failure, in which case it names at least one file */
    record Listing(Diagnostics diagnostics, boolean failed) {}

    private record Printed(ShellResult result, PrintedPaths paths) {
        boolean isClipped() {
            return result.output().contains("[… cut here: the command printed ");
        }
    }

    private final RunResources resources;
    private final Job.ListShards job;
    private final GitRevision revision;
    private final List<String> warnings = new ArrayList<>();

    EachCommands(RunResources resources, Job.ListShards job, GitRevision revision) {
        this.resources = resources;
        this.job = job;
        this.revision = revision;
    }

    List<String> warnings() {
        return warnings;
    }

    /** @throws UserError with the task's reason to fail, if the command is broken */
    Listing from(String command) throws IOException, InterruptedException {
        Printed printed = run("from", command);
        ShellResult result = printed.result();
        if (NOT_RUN.contains(result.exit())) {
            throw new UserError("Its each.from " + failure(result));
        }
        Diagnostics diagnostics = new Diagnostics(result.output(), result.exit() != 0, printed.paths());
        String ambiguous = "could mean several files by "
                + Text.line(Text.some(diagnostics.ambiguous(), 5), 400)
                + ". Have it print paths from the repository's root.";
        if (diagnostics.files().isEmpty() && !diagnostics.ambiguous().isEmpty()) {
            throw new UserError("Its each.from " + ambiguous);
        } else if (!diagnostics.ambiguous().isEmpty()) {
            warnings.add("each.from " + ambiguous);
        }
        // That is how grep says that it found nothing.
        boolean foundNothing = result.exit() == 1
                && FAILED_LINE.matcher(result.output()).replaceAll("").isBlank();
        if (diagnostics.files().isEmpty() && result.exit() != 0 && !foundNothing) {
            throw new UserError("Its each.from names no tracked file, and " + failure(result));
        }
        if (printed.isClipped()) {
            warnings.add("each.from printed more than " + Text.count(MAX_OUTPUT_BYTES, "byte")
                    + ", so the files in the middle of its output are not in this round.");
        }
        return new Listing(diagnostics, result.exit() != 0 && !foundNothing);
    }

    /** @throws UserError with the task's reason to fail, if the command is broken */
    OrderPairs order(String command) throws IOException, InterruptedException {
        Printed printed = run("order", command);
        if (printed.result().exit() != 0) {
            throw new UserError("Its each.order " + failure(printed.result()));
        }
        if (printed.isClipped()) {
            throw new UserError("Its each.order printed more than " + Text.count(MAX_OUTPUT_BYTES, "byte")
                    + ". Have it pair folders in place of files.");
        }
        try {
            OrderPairs pairs = new OrderPairs(printed.result().output(), printed.paths());
            warnings.addAll(pairs.warnings());
            return pairs;
        } catch (UserError e) {
            throw new UserError("Its each.order cannot be used: " + e.getMessage(), e);
        }
    }

    private Printed run(String key, String command) throws IOException, InterruptedException {
        ProvisionSpec provision = job.provision();
        resources.secretFiles().including(provision.copy());
        Worktree worktree = resources.pool().lease(job.commit(), job.commit(), true);
        try {
            Optional<ShellResult> setup = resources.commands().prepare(worktree, provision, false);
            if (setup.isPresent()) {
                throw new UserError("Its each." + key + " could not run, because setup " + failure(setup.get()));
            }
            CommandRunner.Request request = new CommandRunner.Request(
                    job.task(),
                    command,
                    List.of(),
                    provision.variables(),
                    job.network() || provision.networkForTasks(),
                    provision.commandMillis(),
                    MAX_OUTPUT_BYTES);
            ShellResult result = resources.commands().runStrictly(worktree, request, false);
            if (result.timedOut()) {
                throw new UserError("Its each." + key + " " + failure(result));
            }
            return new Printed(result, paths(worktree, command));
        } finally {
            resources.pool().release(worktree);
        }
    }

    /** In a sandbox the worktree is mounted at the checkout's path. */
    private PrintedPaths paths(Worktree worktree, String command) throws IOException {
        List<String> roots = new ArrayList<>();
        for (Path root : List.of(worktree.folder(), resources.repository().checkout())) {
            roots.add(root.toString());
            roots.add(root.toRealPath().toString());
        }
        return new PrintedPaths(
                revision.items().stream()
                        .filter(Revision.Item::isFile)
                        .map(Revision.Item::path)
                        .toList(),
                roots,
                ScriptFiles.foldersOf(command));
    }

    private String failure(ShellResult result) {
        String how = result.timedOut()
                ? "was stopped after " + Durations.exact(job.provision().commandMillis())
                        + ", the limit of --command-time"
                : "exited with " + result.exit();
        String output = Text.clipMiddle(result.output().strip(), MAX_QUOTED_CHARACTERS);
        return how + (output.isEmpty() ? "." : ":\n" + output);
    }
}
