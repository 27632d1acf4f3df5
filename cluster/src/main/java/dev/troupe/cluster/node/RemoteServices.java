package dev.troupe.cluster.node;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.context.RelevanceFilter;
import dev.troupe.agent.loop.AgentRules;
import dev.troupe.agent.runtime.ExternalTools;
import dev.troupe.agent.runtime.KnowledgeStore;
import dev.troupe.cluster.protocol.Link;
import dev.troupe.cluster.protocol.Message.CallTool;
import dev.troupe.cluster.protocol.Message.Done;
import dev.troupe.cluster.protocol.Message.Query;
import dev.troupe.cluster.protocol.Message.QueryRows;
import dev.troupe.cluster.protocol.Message.Recall;
import dev.troupe.cluster.protocol.Message.Recalled;
import dev.troupe.cluster.protocol.Message.Remember;
import dev.troupe.cluster.protocol.Message.ToolResult;
import dev.troupe.state.memory.Memory;
import dev.troupe.state.sql.QueryResult;
import dev.troupe.support.text.UserError;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Forwards calls to the services that stay on the coordinator's machine: memories, SQL and MCP servers. */
final class RemoteServices implements KnowledgeStore, ExternalTools {
    private final Link link;
    private final List<AgentRules.ExternalTool> offered;

    private final String agent;
    private final int attempt;

    /** Creates services that belong to no attempt, and so can only read. */
    RemoteServices(Link link, List<AgentRules.ExternalTool> offered) {
        this(link, offered, "", 0);
    }

    /** The coordinator keeps a memory or calls a tool only while this attempt is the agent's current one. */
    RemoteServices(Link link, List<AgentRules.ExternalTool> offered, String agent, int attempt) {
        this.agent = agent;
        this.attempt = attempt;
        this.link = link;
        this.offered = offered;
    }

    @Override
    public List<Memory> recall(RelevanceFilter interest) {
        return link.call(new Recall(interest), Recalled.class).memories();
    }

    @Override
    public void remember(String text, Map<String, String> files, @Nullable String role) {
        link.call(new Remember(agent, attempt, text, files, role), Done.class);
    }

    @Override
    public QueryResult query(String agent, String snapshot, String sql) {
        try {
            return link.call(new Query(agent, snapshot, sql), QueryRows.class).rows();
        } catch (Link.Rejected e) {
            throw new UserError(Link.describe(e), e);
        }
    }

    @Override
    public List<AgentRules.ExternalTool> offered() {
        return offered;
    }

    @Override
    public Outcome call(String name, JsonNode arguments, long timeoutMillis) {
        return link.call(new CallTool(agent, attempt, name, arguments.toString(), timeoutMillis), ToolResult.class)
                .outcome();
    }

    @Override
    public void close() {}
}
