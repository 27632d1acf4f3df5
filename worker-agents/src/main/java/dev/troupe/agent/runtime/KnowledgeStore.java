package dev.troupe.agent.runtime;

import dev.troupe.agent.context.RelevanceFilter;
import dev.troupe.state.memory.Memory;
import dev.troupe.state.sql.QueryResult;
import dev.troupe.workspace.git.Repository;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a repository knows beyond one agent's journal: its memories and its SQL tables. Every method blocks. */
public interface KnowledgeStore {
    /** The memories that bear on a task, best first. */
    List<Memory> recall(RelevanceFilter interest);

    /** @param files the git blob id of each file that it is about, by path */
    void remember(String text, Map<String, String> files, @Nullable String role);

    /**
     * @param snapshot the agent's files, against which {@code stale} is judged
     * @throws UserError if the query is refused, is invalid or takes too long
     */
    QueryResult query(String agent, String snapshot, String sql);

    /** Read from the repository's own journals. */
    static KnowledgeStore of(Repository repository, String run) {
        return new LocalKnowledgeStore(repository, run);
    }
}
