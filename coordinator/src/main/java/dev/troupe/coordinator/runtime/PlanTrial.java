package dev.troupe.coordinator.runtime;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.agent.files.ToolError;
import dev.troupe.agent.runtime.RunResources;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.coordinator.machine.VerdictText;
import dev.troupe.coordinator.plan.PlanCheck;
import dev.troupe.coordinator.plan.ScopeOverlaps;
import dev.troupe.coordinator.verify.Verifier;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.Plan;
import dev.troupe.support.glob.Globs;
import dev.troupe.workspace.git.GitRevision;
import dev.troupe.workspace.git.Revision;
import dev.troupe.workspace.script.ScriptFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Tries a planner's plan on the files as they are: its globs, its scopes, its setup and its verify. */
final class PlanTrial {
    private static final int MAX_GLOB_PROBLEMS = 10;
    private static final int OUTPUT_CHARACTERS = 6000;

    private final RunResources resources;
    private final Job.TryPlan job;
    private final GitRevision revision;
    private final Set<String> usersScripts;
    private final List<String> problems = new ArrayList<>();
    private final Set<String> scripts = new TreeSet<>();

    PlanTrial(RunResources resources, Job.TryPlan job) {
        this.resources = resources;
        this.job = job;
        this.revision = new GitRevision(resources.repository(), job.tip());
        this.usersScripts = job.runPolicy().verifyBy() == RunEvent.Author.PLANNER
                ? Set.of()
                : resources
                        .scripts()
                        .in(job.tip(), ScriptFiles.of(job.runPolicy().verify(), Map.of()));
    }

    /** A verify that it ran is recorded too, and serves as that of the base. */
    List<EventDraft> run() throws IOException, InterruptedException {
        List<String> tracked =
                revision.items().stream().map(Revision.Item::path).toList();
        problems.addAll(
                PlanCheck.faults(job.plan(), () -> tracked, resources.secrets().dropped()));
        job.plan().tasks().forEach(this::tryTask);
        problems.addAll(ScopeOverlaps.find(job.plan(), tracked));
        List<EventDraft> facts = new ArrayList<>();
        if (job.commands() != null) {
            VerifyFinished verdict = Verifier.verify(resources, job.commands());
            if (Verifier.failedInSetup(verdict)) {
                problems.add("Setup fails:\n" + VerdictText.failures(verdict, OUTPUT_CHARACTERS));
            } else if (!verdict.green() && job.runPolicy().verifyBy() == RunEvent.Author.PLANNER) {
                problems.add("The plan's verify is red before any change:\n"
                        + VerdictText.failures(verdict, OUTPUT_CHARACTERS));
            }
            if (!verdict.commands().isEmpty()) {
                facts.add(new EventDraft(null, verdict));
            }
        }
        facts.add(new EventDraft(null, new RunEvent.PlanTried(problems, List.copyOf(scripts), job.commandsWait())));
        return facts;
    }

    private void tryTask(Plan.Task task) {
        List<String> files = task.each() == null ? List.of() : filesOf(task, task.each());
        Assignment.Bounds bounds = new Assignment.Bounds(files, requireNonNullElse(task.scope(), List.of()), List.of());
        Globs protect = Globs.atAnyDepth(job.runPolicy().protect());
        usersScripts.stream()
                .filter(script -> !task.readOnly() && bounds.names(script) && !protect.matches(script))
                .forEach(scripts::add);
    }

    private List<String> filesOf(Plan.Task task, Plan.Each each) {
        List<String> protect = task.readOnly() ? List.of() : job.runPolicy().protect();
        List<String> faults = new ArrayList<>();
        List<String> files = List.of();
        try {
            EachFiles listed =
                    new EachFiles(revision, new Job.ListShards(task.id(), each, job.tip(), 0, protect, Set.of(), 0));
            files = listed.selected();
            if (files.isEmpty() && !each.optional()) {
                faults.add(listed.whyNone()
                        + (task.needs().isEmpty()
                                ? ""
                                : " That is right only if the tasks before it make such files."));
            }
            faults.addAll(listed.globWarnings());
        } catch (ToolError e) {
            faults.add("its grep cannot be used: " + e.getMessage());
        }
        if (!faults.isEmpty() && problems.size() < MAX_GLOB_PROBLEMS) {
            problems.add("The each of the task '" + task.id() + "': " + String.join(" ", faults));
        }
        return files;
    }
}
