package dev.troupe.agent.runtime;

import dev.troupe.agent.context.RelevanceFilter;
import dev.troupe.state.memory.Memories;
import dev.troupe.state.memory.Memory;
import dev.troupe.state.sql.QueryResult;
import dev.troupe.state.sql.SqlService;
import dev.troupe.workspace.git.Repository;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

final class LocalKnowledgeStore implements KnowledgeStore {
    private static final int MAX_MEMORIES = 8;
    private static final int MAX_ROWS = 200;

    private final Repository repository;
    private final String run;
    private final Memories memories;

    LocalKnowledgeStore(Repository repository, String run) {

        this.repository = repository;
        this.run = run;
        this.memories = new Memories(repository.runs());
    }

    @Override
    public List<Memory> recall(RelevanceFilter interest) {
        return memories.relevant(interest.topic(), interest.concerns(), interest.role(), MAX_MEMORIES);
    }

    @Override
    public void remember(String text, Map<String, String> files, @Nullable String role) {
        memories.add(text, files, role, run);
    }

    @Override
    public QueryResult query(String agent, String snapshot, String query) {
        return new SqlService(repository.runs(), repository.refs().runTips())
                .queryAs(run, agent, query, ContextGatherer.fileIds(repository, snapshot), MAX_ROWS);
    }
}
