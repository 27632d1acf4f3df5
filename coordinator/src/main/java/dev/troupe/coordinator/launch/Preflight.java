package dev.troupe.coordinator.launch;

import dev.troupe.config.models.Models;
import dev.troupe.config.settings.ApprovalMode;
import dev.troupe.config.settings.Configuration;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.SandboxMode;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.plan.PlanCheck;
import dev.troupe.coordinator.plan.PlanFolder;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.Author;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.PlanningState;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.state.run.TaskTable;
import dev.troupe.support.io.Lazy;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.GitFailure;
import dev.troupe.workspace.git.GitRevision;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.git.Revision;
import dev.troupe.workspace.shell.Sandbox;
import dev.troupe.workspace.shell.SandboxOpenings;
import dev.troupe.workspace.worktree.WorktreePool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Refuses, before anything is spent, a run that cannot work. */
final class Preflight {
    private final RunEnvironment runEnvironment;
    private final Settings settings;
    private final Repository repository;
    private final boolean investigation;

    /** Whether the nodes make all model calls except the planner's. They use their own keys and sandboxes. */
    private final boolean onNodes;

    Preflight(RunEnvironment runEnvironment, RunEvent.RunStarted.Mode mode) {
        this.onNodes = runEnvironment.settings().cluster() != null && mode == RunEvent.RunStarted.Mode.RUN;
        this.investigation = mode == RunEvent.RunStarted.Mode.INVESTIGATE;
        this.runEnvironment = runEnvironment;
        this.settings = runEnvironment.settings();
        this.repository = runEnvironment.repository();
    }

    /** @param plan null if the planner is to make one */
    void checkStart(@Nullable Plan plan) {
        Repository.checkGit(repository.checkout(), repository.environment());
        checkOpenings();
        checkModels(plan == null ? List.of() : plan.tasks(), plan == null);
        List<PlanningState.Authored> plans =
                plan == null ? List.of() : List.of(new PlanningState.Authored(plan, Author.USER));
        RunPolicy runPolicy = RunPolicy.of(settings, plans, !investigation);
        checkPolicy(runPolicy, true);
        PlanFolder.check(runPolicy, plan == null ? Stream.empty() : plan.tasks().stream(), onNodes);
        if (!investigation) {
            checkBranchName();
        }
    }

    /** @param plan replaces the unfinished tasks, or null */
    void checkResume(RunState run, boolean retry, @Nullable Plan plan) {
        checkOpenings();
        List<Plan.Task> open = run.tasks().listed().stream()
                .filter(task -> !task.status().hasEnded() || (retry && task.isUnfinished()))
                // A commit that only has to land again needs no model.
                .filter(task ->
                        run.rework().carried(task) == null && run.rework().newFiles(task.id()) == null)
                .map(TaskState::spec)
                .toList();
        boolean plans = plan == null
                && run.planning().accepted().isEmpty()
                && run.planning().proposed() == null;
        checkModels(
                plan == null
                        ? open
                        : plan.tasks().stream()
                                .filter(task -> run.tasks().find(task.id()) == null
                                        || run.tasks().outlook(task.id()) != TaskTable.Outlook.DONE)
                                .toList(),
                plans);
        List<PlanningState.Authored> all = plan == null
                ? run.planning().accepted()
                : run.planning().accepted().plus(new PlanningState.Authored(plan, Author.USER));
        checkPolicy(RunPolicy.of(settings, all, !investigation), false);
        checkFolder(run, plan, all);
        checkPlan(plan, run.start().base(), run.integration().tip());
    }

    /** A run that was killed at its very start has a plan that is not accepted yet. */
    private void checkFolder(RunState run, @Nullable Plan plan, List<PlanningState.Authored> accepted) {
        List<PlanningState.Authored> plans = new ArrayList<>(accepted);
        if (plan == null && run.planning().proposed() != null) {
            plans.add(run.planning().proposed());
        }
        if (!plans.isEmpty()) {
            PlanFolder.check(
                    RunPolicy.of(settings, plans, !investigation),
                    plans.get(plans.size() - 1).plan().tasks().stream(),
                    onNodes);
        }
    }

    /** @param commits the commits whose files the plan's globs are checked against */
    void checkPlan(@Nullable Plan plan, String... commits) {
        if (plan != null) {
            refuse(PlanCheck.faults(
                    plan,
                    Lazy.of(() -> Stream.of(commits)
                            .distinct()
                            .flatMap(commit -> new GitRevision(repository, commit).items().stream())
                            .map(Revision.Item::path)
                            .toList()),
                    runEnvironment.secrets().dropped()));
        }
    }

    private void checkOpenings() {
        SandboxOpenings.of(settings)
                .check(
                        Sandbox.withCluster(repository.environment(), settings.cluster()),
                        List.of(repository.checkout(), repository.gitDirectory()));
    }

    private static void refuse(List<String> faults) {
        if (!faults.isEmpty()) {
            throw new UserError(String.join("\n", faults));
        }
    }

    /**
     * @param tasks those that have yet to run
     * @param plans whether the planner has yet to run
     */
    private void checkModels(List<Plan.Task> tasks, boolean plans) {
        Set<String> checked = new HashSet<>();
        boolean certain = plans;
        String stronger = settings.text(Option.STRONGER_MODEL);
        if (stronger != null && onNodes) {
            runEnvironment.checkCostLimits(stronger);
        } else if (stronger != null) {
            runEnvironment.checkModel(stronger);
        }
        if (plans) {
            runEnvironment.checkModel(orDefault(settings.text(Option.PLANNER_MODEL)));
            runEnvironment.checkModel(orDefault(null));
        }
        for (Plan.Task task : tasks) {
            boolean needed =
                    task.run() == null && (task.each() == null || !task.each().optional());
            certain |= needed && !onNodes;
            boolean costed = task.limits().dollars() != null || runEnvironment.limitsCost();
            String model = needed && (costed || !onNodes)
                    ? orDefault(task.model())
                    : task.model() == null ? runEnvironment.models().defaultModel() : task.model();
            if (task.prompt() != null && model != null) {
                if (onNodes) {
                    runEnvironment.checkCostLimits(model);
                } else if (checked.add(model)) {
                    runEnvironment.checkModel(model);
                }
                if (task.limits().dollars() != null) {
                    runEnvironment.checkPriced(model, "the cost limit of the task '" + task.id() + "'");
                }
            }
        }
        if (certain
                && !runEnvironment.attended()
                && !settings.isSet(Option.APPROVE)
                && !runEnvironment.sandbox().active()) {
            throw new UserError(
                    "a model's commands need a sandbox or your approval, and there is no terminal to ask on. The sandbox: "
                            + runEnvironment.sandbox().description()
                            + "\nPass --approve auto to let them run, --approve never to refuse them, or --approve ask to have the run pause for you.");
        }
    }

    private String orDefault(@Nullable String model) {
        String chosen = model == null ? runEnvironment.models().defaultModel() : model;
        if (chosen == null) {
            throw new UserError(Models.noModelAdvice());
        }
        return chosen;
    }

    void checkPolicy(RunPolicy runPolicy, boolean firstPlan) {
        if (settings.sandbox() == SandboxMode.ON && !runEnvironment.sandbox().active()) {
            throw new UserError("--sandbox on needs a sandbox. The sandbox: "
                    + runEnvironment.sandbox().description());
        }
        refuse(PlanCheck.faults(runPolicy, runEnvironment.secrets().dropped()));
        for (String path : runPolicy.provision().copy()) {
            if (!Files.exists(repository.checkout().resolve(path))
                    && !runPolicy.unvouched().copies().contains(path)) {
                throw new UserError("there is no " + path + " in " + repository.checkout()
                        + " to copy. Give the path from the repository's root, or leave it out.");
            }
        }
        boolean proposes = !runPolicy.unvouched().copies().isEmpty()
                || (!runPolicy.unvouched().commands().isEmpty()
                        && !runEnvironment.sandbox().active());
        if (firstPlan && proposes && settings.approve() == ApprovalMode.NEVER) {
            throw new UserError(
                    Configuration.REPOSITORY_FILE
                            + " proposes a setup, copy or verify that needs approval, and --approve never refuses it. Give your own as flags, or use --approve ask.");
        }
    }

    private void checkBranchName() {
        if (repository.refs().branch("troupe") != null) {
            throw new UserError(
                    "you have a branch called troupe, so git cannot make troupe/<run> beside it. Rename it: git branch -m troupe troupe-old");
        }
    }

    /**
     * Refuses a repository that uses git filters on a cluster. A filter needs a program and often data on this machine,
     * and without them a node would check out different files.
     */
    void checkPortable(String commit) {
        if (usesFilters(commit)) {
            throw new UserError(
                    "this repository uses a git filter, such as LFS, which nodes cannot apply. Run it on this machine, with --cluster off.");
        }
    }

    private boolean usesFilters(String commit) {
        return repository.config().keySet().stream().anyMatch(key -> key.startsWith("filter."))
                && repository
                                .git()
                                .attempt("grep", "-qF", "filter=", commit, "--", ":(glob)**/.gitattributes")
                                .exit()
                        == 0;
    }

    /** Tries a checkout if it needs more than the repository's own objects. The run then reuses that worktree. */
    void checkWorktree(String commit, Consumer<String> notice) {
        Path root = repository.checkout();
        if (!repository.isPartialClone() && !Files.exists(root.resolve(".gitmodules")) && !usesFilters(commit)) {
            return;
        }
        try (WorktreePool pool = new WorktreePool(repository)) {
            List<String> empty = pool.lease(commit, commit, false).emptySubmodules();
            if (!empty.isEmpty()) {
                notice.accept("These submodules are not initialised, so agents see empty folders: "
                        + Text.some(empty, 5) + ". To fill them: git submodule update --init --recursive");
            }
        } catch (GitFailure | IOException e) {
            String cure = repository.isPartialClone()
                    ? "This partial clone lacks files that its remote did not give. Reach the remote, then try again."
                    : "If the project uses LFS, install it and run: git lfs fetch";
            throw new UserError("cannot check the project out for the agents: " + e.getMessage() + "\n" + cure, e);
        }
    }
}
