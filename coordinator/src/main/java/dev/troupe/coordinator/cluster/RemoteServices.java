package dev.troupe.coordinator.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.loop.AgentRules;
import dev.troupe.agent.runtime.ExternalTools;
import dev.troupe.agent.runtime.Interest;
import dev.troupe.agent.runtime.Knowledge;
import dev.troupe.config.UserError;
import dev.troupe.coordinator.cluster.Message.CallTool;
import dev.troupe.coordinator.cluster.Message.Done;
import dev.troupe.coordinator.cluster.Message.Found;
import dev.troupe.coordinator.cluster.Message.Query;
import dev.troupe.coordinator.cluster.Message.Recall;
import dev.troupe.coordinator.cluster.Message.Recalled;
import dev.troupe.coordinator.cluster.Message.Remember;
import dev.troupe.coordinator.cluster.Message.ToolResult;
import dev.troupe.state.memory.Memory;
import dev.troupe.state.sql.Rows;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What stays on the coordinator's machine: the memories, the SQL tables and the MCP servers. */
final class RemoteServices implements Knowledge, ExternalTools {
    private final Link link;
    private final List<AgentRules.ExternalTool> offered;

    private final String agent;
    private final int attempt;

    /** Of no attempt, so it can only read. */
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
    public List<Memory> recall(Interest interest) {
        return link.call(new Recall(interest), Recalled.class).memories();
    }

    @Override
    public void remember(String text, Map<String, String> files, @Nullable String role) {
        link.call(new Remember(agent, attempt, text, files, role), Done.class);
    }

    @Override
    public Rows query(String agent, String snapshot, String sql) {
        try {
            return link.call(new Query(agent, snapshot, sql), Found.class).rows();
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
