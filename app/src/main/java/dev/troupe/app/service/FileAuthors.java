package dev.troupe.app.service;

import static java.util.Objects.requireNonNull;

import dev.troupe.app.service.ChangeQuery.Writer;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.RunState;
import dev.troupe.workspace.git.DiffSelection.Step;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.TreeChange;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says which tasks changed each file of a run's branch. It follows a file through its renames. */
public final class FileAuthors {
    /**
     * @param task a task or a shard, or null for a commit that the user added
     * @param by null if that is not known
     */
    public record Author(@Nullable String task, @Nullable Writer by) {}

    private final Map<String, Set<Author>> byPath = new HashMap<>();

    FileAuthors(Git git, RunState state, RunCommits own) {
        Map<Step, RunCommits.Commit> commits = new LinkedHashMap<>();
        own.commits().stream()
                .filter(commit -> !commit.parents().isEmpty())
                .forEach(commit -> commits.put(new Step(commit.parents().get(0), commit.id()), commit));
        for (TreeChange change : TreeChange.list(git, List.copyOf(commits.keySet()))) {
            String task = requireNonNull(commits.get(change.step())).task();
            Set<Author> authors = byPath.computeIfAbsent(change.pathBytes(), unused -> new LinkedHashSet<>(2));
            if (change.status() == 'R') {
                authors.addAll(byPath.getOrDefault(change.fromBytes(), Set.of()));
            }
            Author author = task.isEmpty() ? new Author(null, null) : authorOf(state, task, change);
            authors.add(author);
            if (change.status() == 'R') {
                // If later edits hide the rename, the old name shows as deleted, and this task deleted it.
                byPath.computeIfAbsent(change.fromBytes(), unused -> new LinkedHashSet<>(2))
                        .add(author);
            }
        }
    }

    static Author authorOf(RunState state, String agent, TreeChange change) {
        if (state.agents().find(agent) == null) {
            return new Author(agent, null);
        }
        boolean byModel = agent.equals(AgentIds.CHAT) || state.authorship().isByModel(agent, change.decoded());
        return new Author(agent, byModel ? Writer.MODEL : Writer.COMMAND);
    }

    /** Returns those who changed a file under either of its names, in the order in which their work landed. */
    List<Author> of(TreeChange change) {
        Set<Author> authors = new LinkedHashSet<>(byPath.getOrDefault(change.fromBytes(), Set.of()));
        authors.addAll(byPath.getOrDefault(change.pathBytes(), Set.of()));
        return List.copyOf(authors);
    }
}
