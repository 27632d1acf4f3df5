package dev.troupe.coordinator.landing;

import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.RunEvent.RunWarned;
import dev.troupe.state.event.RunEvent.TaskLanded;
import dev.troupe.state.run.ReworkState.Removed;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.Commits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Finds the changes that a drop or a redo took off and that the user has put back, as by merging an old tip. The files
 * decide, since a cherry-pick leaves no trace in the history, and a merged commit may have been undone.
 */
final class RestoredChanges {
    private static final int MAX_NAMED_TASKS = 10;

    private RestoredChanges() {}

    /** Returns the events for a branch that the user has moved. A dropped task whose change is back is done again. */
    static List<EventDraft> between(LandingGit git, String before, String after, Map<String, Removed> removed) {
        if (removed.isEmpty() || before.equals(after)) {
            return List.of();
        }
        Set<String> changed = Set.copyOf(git.paths(before, after));
        List<EventDraft> events = new ArrayList<>();
        List<String> dropped = new ArrayList<>();
        List<String> redone = new ArrayList<>();
        new TreeMap<>(removed).forEach((task, work) -> {
            if (work.changes().stream().anyMatch(change -> changed.contains(change.path()))
                    && git.exists(work.commit())
                    && holds(git, after, work.commit())
                    && !holds(git, before, work.commit())) {
                (work.dropped() ? dropped : redone).add(task);
                if (work.dropped()) {
                    events.add(new EventDraft(task, new TaskLanded(work.commit(), work.changes())));
                }
            }
        });
        if (!dropped.isEmpty()) {
            events.add(warning(dropped, "drop", "That work counts as done again."));
        }
        if (!redone.isEmpty()) {
            events.add(warning(redone, "redo", "Check that you want the earlier attempt."));
        }
        return events;
    }

    /** If later commits have changed the same lines, the files cannot tell, and the history does. */
    private static boolean holds(LandingGit git, String tip, String commit) {
        Commits.Merge merge = git.merge(commit + "^", tip, commit);
        return merge.clean() ? git.paths(tip, merge.tree()).isEmpty() : git.isAncestor(commit, tip);
    }

    private static EventDraft warning(List<String> tasks, String command, String consequence) {
        return new EventDraft(
                null,
                new RunWarned("a merge or a commit of yours put back the change of " + Text.some(tasks, MAX_NAMED_TASKS)
                        + ", which " + command + " had taken off. " + consequence));
    }
}
