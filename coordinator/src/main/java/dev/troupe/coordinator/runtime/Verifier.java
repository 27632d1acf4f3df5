package dev.troupe.coordinator.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.troupe.agent.runtime.Commands;
import dev.troupe.agent.runtime.Workshop;
import dev.troupe.agent.shell.ShellResult;
import dev.troupe.agent.workspace.Provision;
import dev.troupe.agent.workspace.Worktree;
import dev.troupe.config.Durations;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.plan.Terms;
import dev.troupe.state.RunEvent.VerifyFinished;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the verify commands on a commit, in a tree with no ignored files but those of setup and copy. */
final class Verifier {
    private static final int KEEP_BYTES = 16_000;

    private Verifier() {}

    static VerifyFinished verify(Workshop workshop, Job.Verify job) throws IOException, InterruptedException {
        Terms terms = job.terms();
        Provision provision = terms.provision();
        List<VerifyFinished.Check> checks = new ArrayList<>();
        Worktree worktree = workshop.pool().lease(job.commit(), job.commit(), true);
        try {
            Optional<ShellResult> setup = workshop.commands().prepare(worktree, provision, false);
            if (setup.isPresent()) {
                checks.add(check(
                        requireNonNull(provision.setup()).run(),
                        terms,
                        setup.get(),
                        "[This is the setup command. Verify could not run.]"));
            }
            for (String command : setup.isPresent() ? List.<String>of() : terms.verify()) {
                Commands.Request request = new Commands.Request(
                        "verify " + job.commit(),
                        command,
                        List.of(),
                        Map.of(),
                        terms.verifyNetwork(),
                        provision.commandMillis(),
                        KEEP_BYTES);
                checks.add(check(command, terms, workshop.commands().run(worktree, request), ""));
            }
        } finally {
            workshop.pool().release(worktree);
        }
        return new VerifyFinished(job.commit(), job.purpose(), terms.verify(), checks);
    }

    private static VerifyFinished.Check check(String command, Terms terms, ShellResult result, String remark) {
        String late = result.timedOut()
                ? "[Stopped after " + Durations.exact(terms.provision().commandMillis())
                        + ": the limit of --command-time.]"
                : "";
        String output = Stream.of(result.output().stripTrailing(), late, remark)
                .filter(part -> !part.isEmpty())
                .collect(joining("\n"));
        return new VerifyFinished.Check(command, terms.verifyBy(), result.exit(), output, result.millis());
    }
}
