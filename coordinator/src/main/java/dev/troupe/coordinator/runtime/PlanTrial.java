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
import dev.troupe.state.run.RefNames;
import dev.troupe.support.glob.Globs;
import dev.troupe.support.io.Records;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.GitRevision;
import dev.troupe.workspace.git.Revision;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Tries a planner's plan on the files as they are: its globs, its scopes, its setup, its verify, and each.from and each.order. */
final class PlanTrial {
    private static final int MAX_GLOB_PROBLEMS = 10;
    private static final int OUTPUT_CHARACTERS = 6000;
    private static final String MADE_BY_NEEDS = " That is right only if the tasks before it make such files.";
    private static final String MENDED_BY_NEEDS = "That is right only if the tasks before it make the command work.";

    private final RunResources resources;
    private final Job.TryPlan job;

    /** The commit that the plan's first tasks will start from. */
    private final String start;

    private final GitRevision revision;
    private final Set<String> usersScripts;
    private final List<String> problems = new ArrayList<>();
    private final Set<String> scripts = new TreeSet<>();

    PlanTrial(RunResources resources, Job.TryPlan job) {
        this.resources = resources;
        this.job = job;
        this.start = job.kept() == null ? job.tip() : job.kept().snapshot();
        this.revision = new GitRevision(resources.repository(), start);
        this.usersScripts = job.runPolicy().verifyBy() == RunEvent.Author.PLANNER
                ? Set.of()
                : resources.scripts().in(job.tip(), job.runPolicy().verifyScripts());
    }

    /** A verify that it ran is recorded too, and serves as that of the base. */
    List<EventDraft> run() throws IOException, InterruptedException {
        List<String> tracked =
                revision.items().stream().map(Revision.Item::path).toList();
        problems.addAll(
                PlanCheck.faults(job.plan(), () -> tracked, resources.secrets().dropped()));
        List<String> forbidden = forbiddenChanges();
        if (!forbidden.isEmpty()) {
            problems.add("You changed files that are protected or that verify runs as scripts: "
                    + Text.some(forbidden, 20)
                    + ". Put them back (git checkout HEAD -- PATH, or rm for a new file), or none of your changes will"
                    + " land. Only a task whose scope names a script may change it.");
        }
        job.plan().tasks().forEach(this::tryTask);
        problems.addAll(ScopeOverlaps.find(job.plan(), tracked));
        List<EventDraft> facts = new ArrayList<>();
        boolean mayRun = !job.commandsWait();
        if (job.commands() != null) {
            VerifyFinished verdict = Verifier.verify(resources, job.commands());
            if (Verifier.failedInSetup(verdict)) {
                mayRun = false;
                problems.add("Setup fails:\n" + VerdictText.failures(verdict, OUTPUT_CHARACTERS));
            } else if (!verdict.green() && job.runPolicy().verifyBy() == RunEvent.Author.PLANNER) {
                reportRedBase(job.commands(), verdict);
            }
            if (!verdict.commands().isEmpty()) {
                facts.add(new EventDraft(null, verdict));
            }
        }
        if (mayRun) {
            tryEachCommands();
        }
        String kept = job.kept() == null ? null : job.kept().snapshot();
        if (kept != null && !forbidden.isEmpty()) {
            pin(kept);
        }
        facts.add(new EventDraft(
                null,
                new RunEvent.PlanTried(
                        problems, List.copyOf(scripts), job.commandsWait(), kept, forbidden, pinDiscarded())));
        return facts;
    }

    private RunEvent.PlanTried.@Nullable Discarded pinDiscarded() {
        Job.Changes changes = job.discarded();
        if (changes == null) {
            return null;
        }
        pin(changes.snapshot());
        return new RunEvent.PlanTried.Discarded(
                changes.snapshot(),
                List.copyOf(resources.repository().commits().paths(changes.base(), changes.snapshot())));
    }

    private void pin(String snapshot) {
        resources.repository().refs().set(RefNames.discarded(resources.run().id(), snapshot), snapshot);
    }

    /** A verify that the planner's own changes turn green is right, so it costs no further model call. */
    private void reportRedBase(Job.Verify commands, VerifyFinished base) throws IOException, InterruptedException {
        if (job.kept() == null) {
            problems.add(
                    "The plan's verify is red before any change:\n" + VerdictText.failures(base, OUTPUT_CHARACTERS));
            return;
        }
        VerifyFinished after = Verifier.verify(
                resources,
                new Job.Verify(job.kept().snapshot(), VerifyFinished.Purpose.RESULT, commands.runPolicy(), base));
        if (!after.green()) {
            problems.add("The plan's verify is red with your changes, as it was without them:\n"
                    + VerdictText.failures(after, OUTPUT_CHARACTERS));
        }
    }

    /** The planner changed its files before it named what is protected and what verifies, so they are checked here. */
    private List<String> forbiddenChanges() {
        Job.Changes kept = job.kept();
        if (kept == null) {
            return List.of();
        }
        Globs protect = Globs.atAnyDepth(job.runPolicy().protect());
        Set<String> fixed = resources.scripts().in(kept.base(), job.runPolicy().verifyScripts());
        return resources.repository().commits().paths(kept.base(), kept.snapshot()).stream()
                .filter(path -> protect.matches(path) || fixed.contains(path))
                .toList();
    }

    private void tryTask(Plan.Task task) {
        List<String> files = task.each() == null ? List.of() : filesOf(task, task.each());
        Assignment.Bounds bounds = new Assignment.Bounds(files, requireNonNullElse(task.scope(), List.of()), List.of());
        Globs protect = Globs.atAnyDepth(job.runPolicy().protect());
        usersScripts.stream()
                .filter(script -> !task.readOnly() && bounds.names(script) && !protect.matches(script))
                .forEach(scripts::add);
    }

    /** The files of a task with {@code from} are not known yet, so only its globs are tried here. */
    private List<String> filesOf(Plan.Task task, Plan.Each each) {
        List<String> faults = new ArrayList<>();
        List<String> files = List.of();
        try {
            EachFiles listed = new EachFiles(revision, listing(task, Records.with(each, "from", null)), path -> true);
            files = listed.selected();
            if (files.isEmpty() && !each.optional()) {
                faults.add(listed.whyNone() + (task.needs().isEmpty() ? "" : MADE_BY_NEEDS));
            }
            faults.addAll(listed.globWarnings());
        } catch (ToolError e) {
            faults.add("its grep cannot be used: " + e.getMessage());
        }
        report(task, faults);
        return each.from() == null ? files : List.of();
    }

    /** A compiler is rightly quiet until the task's needs have changed a definition, so that is no fault. */
    private void tryEachCommands() throws IOException, InterruptedException {
        for (Plan.Task task : job.plan().tasks()) {
            Plan.Each each = task.each();
            if (each == null || problems.size() >= MAX_GLOB_PROBLEMS) {
                continue;
            }
            EachCommands commands = new EachCommands(resources, listing(task, each), revision);
            List<String> faults = new ArrayList<>();
            try {
                if (each.from() != null
                        && commands.from(each.from()).diagnostics().files().isEmpty()
                        && task.needs().isEmpty()
                        && !each.optional()) {
                    faults.add("Its each.from names no tracked file. If another task must first change the definition,"
                            + " name that task in needs.");
                }
                if (each.order() != null) {
                    commands.order(each.order());
                }
            } catch (UserError e) {
                faults.add(e.getMessage() + (task.needs().isEmpty() ? "" : "\n" + MENDED_BY_NEEDS));
            }
            faults.addAll(commands.warnings());
            report(task, faults);
        }
    }

    private Job.ListShards listing(Plan.Task task, Plan.Each each) {
        return new Job.ListShards(
                task.id(),
                each,
                start,
                0,
                task.readOnly() ? List.of() : job.runPolicy().protect(),
                Set.of(),
                List.of(),
                0,
                job.runPolicy().provision(),
                Boolean.TRUE.equals(job.plan().network()),
                each.optional(),
                null,
                null);
    }

    private void report(Plan.Task task, List<String> faults) {
        if (!faults.isEmpty() && problems.size() < MAX_GLOB_PROBLEMS) {
            problems.add("The each of the task '" + task.id() + "': " + String.join(" ", faults));
        }
    }
}
