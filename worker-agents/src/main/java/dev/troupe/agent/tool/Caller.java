package dev.troupe.agent.tool;

import dev.troupe.config.settings.Limits;
import dev.troupe.state.model.ToolCall;
import java.util.List;
import java.util.function.Supplier;

/**
 * What {@link Tool#admit} may know of the agent that made a call.
 *
 * @param network whether the commands of its assignment have the network
 * @param snapshot the commit that holds its files
 * @param children how many agents it has started so far
 * @param budget its limit of steps, and what it has left of time, tokens and dollars
 * @param afterError whether an earlier call of the same reply has failed
 * @param changesFollow whether a later call of the same reply could change its files
 * @param batch gives this call and the valid calls of the same tool that come right after it in the reply
 */
public record Caller(
        String id,
        boolean sandboxed,
        boolean network,
        String snapshot,
        int children,
        Limits budget,
        boolean afterError,
        boolean changesFollow,
        Supplier<List<ToolCall>> batch) {}
