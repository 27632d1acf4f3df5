package dev.troupe.cluster.protocol;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.troupe.agent.context.RelevanceFilter;
import dev.troupe.agent.loop.AgentRules;
import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.runtime.ExternalTools;
import dev.troupe.agent.runtime.ModelGate;
import dev.troupe.config.models.ModelInfo;
import dev.troupe.config.settings.ApprovalMode;
import dev.troupe.state.memory.Memory;
import dev.troupe.state.model.Usage;
import dev.troupe.state.sql.QueryResult;
import dev.troupe.workspace.worktree.ProvisionSpec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that a coordinator and a node say to each other. Each request names its answer, or is answered by {@link Done}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "is")
@SuppressWarnings("ArrayRecordComponent")
public sealed interface Message {
    // Both ways.

    record Done() implements Message {}

    record Failure(String text) implements Message {}

    /** The sender no longer waits for the answer to this request. */
    record Abandon(long request) implements Message {}

    /** A file that its sender holds. The first piece comes along, and for most files that is all. */
    record Parcel(long id, long size, byte[] head) implements Message {}

    /** Answered by {@link Piece}. */
    record ReadPiece(long parcel, long offset) implements Message {}

    record Piece(byte[] bytes) implements Message {}

    // From the coordinator.

    /**
     * Answered by {@link Ready}, once the node has the repository.
     *
     * @param model the agents' model, or null for the node's own
     * @param sandboxReason why the node must have a sandbox, or null
     * @param secrets the coordinator's secrets that the base holds. The node gets no other, but for those in copies.
     */
    record Begin(
            String run,
            CheckoutSettings layout,
            @Nullable String model,
            Map<String, ModelInfo> catalogue,
            List<AgentRules.ExternalTool> externalTools,
            boolean attended,
            @Nullable String sandboxReason,
            List<String> secrets)
            implements Message {}

    record Ready(int slots, @Nullable String model) implements Message {}

    /** An entry for the node's bulletin. */
    record Heard(SerializedEntry entry) implements Message {}

    /** Answered by {@link Stopped}, when the agent has ended or has to wait. */
    record Start(String agent, int attempt, ApprovalMode approve, long contextTokens, ProvisionSpec provision)
            implements Message {}

    /** @param reason empty if it rested */
    record Stopped(How how, String reason) implements Message {
        public enum How {
            RESTED,
            CRASHED,
            /** This node cannot call the model that the task names. */
            DECLINED,
            /** This node cannot serve the run. */
            UNFIT
        }
    }

    record Halt(String agent, int attempt) implements Message {}

    // From a node.

    /** What only an agent's current attempt may say. */
    sealed interface Fenced {
        String agent();

        int attempt();
    }

    /** Answered by {@link Entries}. */
    record Load(String agent, int attempt) implements Message, Fenced {}

    record Entries(List<SerializedEntry> entries) implements Message {}

    /**
     * Answered by {@link Appended}.
     *
     * @param pack the snapshot that one of the events names, or null
     * @param outputs the files of long output that they name
     */
    record Append(
            String agent,
            int attempt,
            List<SerializedEntry> events,
            @Nullable Parcel pack,
            Map<String, Parcel> outputs) implements Message, Fenced {}

    record Appended(long firstSeq, long time) implements Message {}

    /** Answered by {@link Verdict}. */
    record Admit(String agent, int attempt, ModelGate.Claim claim) implements Message, Fenced {}

    record Verdict(ModelGate.@Nullable Admitted admitted, ModelGate.@Nullable Refused refused) implements Message {}

    record ReplyBegan(String agent, int attempt) implements Message, Fenced {}

    /** With neither a usage nor a failure, the call was abandoned. */
    record Settle(String agent, int attempt, @Nullable Usage usage, ModelOutcome.@Nullable Failed failure)
            implements Message, Fenced {}

    /**
     * Answered by a {@link Parcel} of a git pack.
     *
     * @param path of a submodule, or "" for the repository itself
     */
    record FetchObjects(String path, List<String> wants, List<String> haves) implements Message {}

    /** Answered by {@link Copies}. */
    record FetchCopies(List<String> paths) implements Message {}

    /**
     * @param paths the ignored files and folders that the asked ones come to
     * @param secrets those that they hold
     */
    record Copies(List<String> paths, Parcel archive, List<String> secrets) implements Message {}

    /** Answered by a {@link Parcel}, or by {@link Done} if there is no such file. */
    record FetchOutput(String name) implements Message {}

    /** Answered by {@link Recalled}. */
    record Recall(RelevanceFilter interest) implements Message {}

    record Recalled(List<Memory> memories) implements Message {}

    record Remember(
            String agent,
            int attempt,
            String text,
            Map<String, String> files,
            @Nullable String role) implements Message, Fenced {}

    /** Answered by {@link Found}. */
    record Query(String agent, String snapshot, String sql) implements Message {}

    record Found(QueryResult rows) implements Message {}

    /** Answered by {@link ToolResult}. The arguments are JSON. */
    record CallTool(String agent, int attempt, String name, String arguments, long timeoutMillis)
            implements Message, Fenced {}

    record ToolResult(ExternalTools.Outcome outcome) implements Message {}
}
