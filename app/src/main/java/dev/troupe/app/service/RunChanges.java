package dev.troupe.app.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.app.service.ChangeQuery.Writer;
import dev.troupe.app.view.RunView;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.Authorship;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Commits;
import dev.troupe.workspace.git.DiffSelection;
import dev.troupe.workspace.git.DiffSelection.Step;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.Repository;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Selects a run's changes by task, by who wrote them and by path. */
public final class RunChanges {
    private final Repository repository;
    private final RunState state;
    private final RunCommits own;

    RunChanges(Repository repository, RunView run) {
        this.repository = repository;
        this.state = run.state();
        if (!repository.commits().exist(List.of(state.start().base(), run.tip()))) {
            throw gone(state);
        }
        this.own = RunCommits.of(repository, run);
    }

    static UserError gone(RunState state) {
        return new UserError("the commits of the run " + state.id()
                + " are no longer in this repository. Its journal still says what it did: troupe journal "
                + state.id());
    }

    RunCommits commits() {
        return own;
    }

    /** With a task or a writer, the result has a step for each commit, so a file may occur in several. */
    public DiffSelection select(ChangeQuery query) {
        if (query.task() == null && query.by() == null) {
            return new DiffSelection(List.of(new Step(own.from(), own.tip())), query.paths());
        }
        TaskState named = query.task() == null ? null : find(query.task());
        List<Step> steps = new ArrayList<>();
        for (RunCommits.Commit commit : own.commits()) {
            TaskState task = RunCommits.taskOf(state, commit);
            if (task != null
                    && (named == null || List.of(task.id(), task.spec().id()).contains(named.id()))) {
                steps.addAll(stepsOf(task.id(), new Step(commit.parents().get(0), commit.id()), query.by()));
            }
        }
        AgentView unlanded =
                named == null || named.isDone() ? null : state.agents().find(named.id());
        if (named != null && unlanded != null && steps.isEmpty()) {
            steps.addAll(stepsOf(named.id(), new Step(unlanded.base(), unlanded.snapshot()), query.by()));
        }
        List<String> needed = steps.stream()
                .flatMap(step -> Stream.of(step.from(), step.to()))
                .toList();
        if (!needed.isEmpty() && !repository.commits().exist(needed)) {
            throw new UserError("gc has freed the snapshots of the run " + state.id()
                    + ", which told a model's changes from a command's. Leave out --by.");
        }
        return new DiffSelection(steps, query.paths());
    }

    private TaskState find(String id) {
        TaskState task = state.tasks().find(id);
        if (task == null) {
            List<String> ids = state.tasks().listed().stream()
                    .map(known -> known.spec().id())
                    .distinct()
                    .toList();
            throw new UserError("the run " + state.id() + " has no task '" + Text.line(id, 60) + "'."
                    + Text.suggestion(id, ids) + " Its tasks: " + Text.some(ids, 20));
        }
        return task;
    }

    /** A commit that a command and a model share is taken apart by the task's snapshots. */
    private List<Step> stepsOf(String task, Step whole, @Nullable Writer by) {
        List<Authorship.Stretch> stretches = state.authorship().stretches(task);
        boolean byModel = task.equals(AgentIds.CHAT) || state.authorship().hasModelChanges(task);
        if (by == null || !byModel || stretches.stream().allMatch(Authorship.Stretch::byModel)) {
            return by == null || byModel == (by == Writer.MODEL) ? List.of(whole) : List.of();
        }
        return stretches.stream()
                .filter(stretch -> stretch.byModel() == (by == Writer.MODEL))
                .map(stretch -> new Step(stretch.from(), stretch.to()))
                .toList();
    }

    public List<FileChange> files(DiffSelection selection) {
        String output = selection.read(
                repository.git(), stream -> new String(stream.readAllBytes(), ISO_8859_1), "-z", "--name-status");
        // Names are compared before they are decoded, since two that are not UTF-8 may then look alike.
        return Commits.changesIn(Git.split(output)).stream()
                .distinct()
                .map(change -> new FileChange(
                        change.type(), decoded(change.path()), change.from() == null ? null : decoded(change.from())))
                .toList();
    }

    private static String decoded(String bytes) {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }
}
