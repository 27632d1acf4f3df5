package dev.troupe.agent.runtime;

import dev.troupe.agent.git.Repository;
import dev.troupe.state.memory.Memories;
import dev.troupe.state.memory.Memory;
import dev.troupe.state.sql.Rows;
import dev.troupe.state.sql.Sql;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

final class StoredKnowledge implements Knowledge {
    private static final int MOST_MEMORIES = 8;
    private static final int MOST_ROWS = 200;

    private final Repository repository;
    private final String run;
    private final Memories memories;

    StoredKnowledge(Repository repository, String run) {

        this.repository = repository;
        this.run = run;
        this.memories = new Memories(repository.runs());
    }

    @Override
    public List<Memory> recall(Interest interest) {
        return memories.relevant(interest.topic(), interest.concerns(), interest.role(), MOST_MEMORIES);
    }

    @Override
    public void remember(String text, Map<String, String> files, @Nullable String role) {
        memories.add(text, files, role, run);
    }

    @Override
    public Rows query(String agent, String snapshot, String query) {
        return new Sql(repository.runs(), repository.refs().runTips())
                .queryAs(run, agent, query, Briefing.fileIds(repository, snapshot), MOST_ROWS);
    }
}
