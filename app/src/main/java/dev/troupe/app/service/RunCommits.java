package dev.troupe.app.service;

import dev.troupe.app.view.RunView;
import dev.troupe.coordinator.machine.CommitMessage;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.workspace.git.Repository;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The commits that are a run's own, as its branch holds them now. They are found by their trailers, because a rebase
 * gives them other ids and puts other people's commits between them and the run's base.
 *
 * @param from the commit that they stand on
 * @param commits oldest first, with any that the user has added
 */
record RunCommits(String from, String tip, List<Commit> commits) {
    /** @param task the task that landed it, or "" if the user made it */
    record Commit(String id, List<String> parents, String run, String task) {}

    static RunCommits of(Repository repository, RunView run) {
        RunState state = run.state();
        String base = state.start().base();
        List<Commit> all = list(repository, base, run.tip());
        int first = 0;
        while (first < all.size()
                && !List.of(state.id(), state.start().run())
                        .contains(all.get(first).run())) {
            first++;
        }
        String from = base;
        if (first == all.size()) {
            // No trailer is left, as after a squash. What a main branch holds too is not the run's.
            for (String line : all.isEmpty() ? List.<String>of() : mainLines(repository, state)) {
                String shared = repository.commits().commonAncestor(run.tip(), line);
                from = !shared.equals(run.tip()) && repository.commits().isAncestor(from, shared) ? shared : from;
            }
        } else if (!isAsItLanded(state, all.get(first))
                && !all.get(first).parents().isEmpty()) {
            from = all.get(first).parents().get(0);
        }
        List<Commit> own = from.equals(base) ? all : list(repository, from, run.tip());
        return new RunCommits(afterMerges(repository, state, from, own), run.tip(), own);
    }

    private static boolean isAsItLanded(RunState state, Commit commit) {
        TaskState task = state.tasks().find(commit.task());
        return task != null && commit.id().equals(task.landing().commit());
    }

    /**
     * If the user has merged a newer main into the branch, the run's changes are what differs from that. Whatever else
     * a merge brought in counts among the branch's changes.
     */
    private static String afterMerges(Repository repository, RunState state, String start, List<Commit> commits) {
        String from = start;
        for (Commit commit : commits) {
            if (commit.parents().size() != 2) {
                continue;
            }
            for (String line : mainLines(repository, state)) {
                String shared = repository
                        .commits()
                        .commonAncestor(line, commit.parents().get(1));
                if (repository.commits().isAncestor(from, shared)
                        && repository.commits().isAncestor(shared, commit.id())
                        && !repository.commits().isAncestor(commits.get(0).id(), shared)
                        && list(repository, from, shared).stream()
                                .noneMatch(other -> other.run().equals(state.id()))) {
                    from = shared;
                }
            }
        }
        return from;
    }

    /** Returns the tips of the main branches, and of the branch that the run started from. */
    private static List<String> mainLines(Repository repository, RunState state) {
        List<String> names = new ArrayList<>(List.of("main", "master", "origin/HEAD", "origin/main", "origin/master"));
        String started = state.start().baseBranch();
        if (started != null) {
            names.addAll(List.of("refs/heads/" + started, started + "@{upstream}"));
        }
        return names.stream()
                .map(name -> repository
                        .git()
                        .attempt("rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}"))
                .filter(found -> found.exit() == 0)
                .map(found -> found.output().strip())
                .distinct()
                .toList();
    }

    private static List<Commit> list(Repository repository, String from, String tip) {
        String format = "--format=%H%x00%P%x00" + trailer(CommitMessage.RUN_TRAILER) + "%x00"
                + trailer(CommitMessage.TASK_TRAILER);
        return repository
                .git()
                .text("rev-list", "--first-parent", "--reverse", "--no-commit-header", format, tip, "^" + from)
                .lines()
                .map(line -> line.split("\0", -1))
                .map(fields -> new Commit(
                        fields[0],
                        fields[1].isEmpty() ? List.of() : List.of(fields[1].split(" ", -1)),
                        last(fields[2]),
                        last(fields[3])))
                .toList();
    }

    private static String trailer(String key) {
        return "%(trailers:key=" + key + ",valueonly,unfold,separator=%x20)";
    }

    private static String last(String values) {
        return values.substring(values.lastIndexOf(' ') + 1);
    }

    static @Nullable TaskState taskOf(RunState state, Commit commit) {
        return commit.task().isEmpty() ? null : state.tasks().find(commit.task());
    }
}
