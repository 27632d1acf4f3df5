package dev.troupe.cluster.protocol;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.troupe.agent.context.RelevanceFilter;
import dev.troupe.agent.loop.AgentRules;
import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.runtime.ExternalTools;
import dev.troupe.agent.runtime.ModelGate;
import dev.troupe.config.models.ModelInfo;
import dev.troupe.config.settings.ApprovalMode;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.memory.Memory;
import dev.troupe.state.model.Usage;
import dev.troupe.state.sql.QueryResult;
import dev.troupe.workspace.worktree.ProvisionSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All messages between a coordinator and a node. A request is answered by {@link Done}, unless its comment names
 * another answer.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "is")
@SuppressWarnings("ArrayRecordComponent")
public sealed interface Message {
    // Either side may send these.

    record Done() implements Message {}

    record Failure(String text) implements Message {}

    /** The sender no longer waits for the answer to this request. */
    record CancelRequest(long request) implements Message {}

    /**
     * A file that the sender holds for the receiver. The message includes the first chunk, which for most files is all
     * of it.
     */
    record OfferedFile(long id, long size, byte[] head) implements Message {}

    /** Answered by {@link Chunk}. */
    record ReadChunk(long file, long offset) implements Message {}

    record Chunk(byte[] bytes) implements Message {}

    // The coordinator sends these.

    /**
     * Answered by {@link SessionOpened}, once the node has the repository.
     *
     * @param model the agents' model, or null for the node's own
     * @param sandboxReason why the node must have a sandbox, or null if it need not
     * @param secrets the coordinator's secrets that are in the base commit. The node gets no others, except for those
     *     in copied files.
     */
    record OpenSession(
            String run,
            CheckoutSettings checkoutSettings,
            @Nullable String model,
            Map<String, ModelInfo> catalogue,
            List<AgentRules.ExternalTool> externalTools,
            boolean attended,
            @Nullable String sandboxReason,
            List<String> secrets)
            implements Message {}

    record SessionOpened(int slots, @Nullable String model) implements Message {}

    /** A journal entry for the node's note feed. */
    record FeedEntry(SerializedEntry entry) implements Message {}

    /** Answered by {@link AgentStopped}, when the agent has ended or has to wait. */
    record StartAgent(String agent, int attempt, ApprovalMode approve, long contextTokens, ProvisionSpec provision)
            implements Message {}

    /** @param reason empty if the cause is {@code RESTED} */
    record AgentStopped(Cause cause, String reason) implements Message {
        public enum Cause {
            RESTED,
            CRASHED,
            /** This node cannot call the model that the task names. */
            DECLINED,
            /** This node cannot serve the run. */
            UNFIT
        }
    }

    record StopAgent(String agent, int attempt) implements Message {}

    // A node sends these.

    /** A request that the coordinator accepts only from an agent's current attempt. */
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
            @Nullable OfferedFile pack,
            Map<String, OfferedFile> outputs)
            implements Message, Fenced {
        /** Returns the snapshot that these events name. An append follows one effect, which makes at most one. */
        public static Optional<String> snapshotIn(List<EventDraft> drafts) {
            return drafts.stream()
                    .map(EventDraft::event)
                    .flatMap(event -> Stream.ofNullable(
                            event instanceof ToolFinished tool
                                    ? tool.snapshot()
                                    : event instanceof CommandFinished command ? command.snapshot() : null))
                    .findFirst();
        }
    }

    record Appended(long firstSeq, long time) implements Message {}

    /** Answered by {@link AdmissionResult}. */
    record Admit(String agent, int attempt, ModelGate.Claim claim) implements Message, Fenced {}

    record AdmissionResult(ModelGate.@Nullable Admitted admitted, ModelGate.@Nullable Refused refused)
            implements Message {}

    record ReplyBegan(String agent, int attempt) implements Message, Fenced {}

    /** Ends a model call. If there is neither a usage nor a failure, the call was abandoned. */
    record Settle(String agent, int attempt, @Nullable Usage usage, ModelOutcome.@Nullable Failed failure)
            implements Message, Fenced {}

    /**
     * Answered by an {@link OfferedFile} that is a git pack.
     *
     * @param path the path of a submodule, or "" for the repository itself
     */
    record FetchObjects(String path, List<String> wants, List<String> haves) implements Message {}

    /** Answered by {@link CopiedFiles}. */
    record FetchCopies(List<String> paths) implements Message {}

    /**
     * @param paths the ignored files and folders that the requested paths contain
     * @param secrets the secrets in those files
     */
    record CopiedFiles(List<String> paths, OfferedFile archive, List<String> secrets) implements Message {}

    /** Answered by an {@link OfferedFile}, or by {@link Done} if there is no such file. */
    record FetchOutput(String name) implements Message {}

    /** Output of a command on the node, for the run's log of this name. */
    record Printed(String log, String text) implements Message {}

    /** Setup has started or finished on the node. */
    record SetupNews(SerializedEntry event) implements Message {}

    /** Answered by {@link Recalled}. */
    record Recall(RelevanceFilter interest) implements Message {}

    record Recalled(List<Memory> memories) implements Message {}

    record Remember(
            String agent,
            int attempt,
            String text,
            Map<String, String> files,
            @Nullable String role) implements Message, Fenced {}

    /** Answered by {@link QueryRows}. */
    record Query(String agent, String snapshot, String sql) implements Message {}

    record QueryRows(QueryResult rows) implements Message {}

    /** Answered by {@link ToolResult}. The arguments are JSON. */
    record CallTool(String agent, int attempt, String name, String arguments, long timeoutMillis)
            implements Message, Fenced {}

    record ToolResult(ExternalTools.Outcome outcome) implements Message {}
}
