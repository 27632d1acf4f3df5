package dev.troupe.agent.tool;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.model.ToolSpec;
import dev.troupe.state.model.ToolCall;
import dev.troupe.support.io.Json;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A tool that a model can call: its schema, its traits and its execution. {@link Toolbox} lists the built-in ones.
 *
 * <p>A call has two steps. The agent's state machine asks {@link #admit}, which must be pure, what is to become of it.
 * If the call is to run, {@link #run} then carries it out on a thread that may block. One instance serves all agents.
 */
public abstract class Tool {
    /** What the rest of Troupe needs to know about a tool. */
    public enum Trait {
        /** It shows the file at its argument {@code path}, so a later read or change of that file outdates its result. */
        READS_FILE,
        /** It changes a part of the file at its argument {@code path}. */
        EDITS_FILE,
        /** It changes the file at its argument {@code path}, in part or whole. Read-only agents do not get it. */
        WRITES_FILE,
        /** It runs the shell command in its argument {@code command}, and may save long output to a file. */
        RUNS_COMMAND,
        /** It only looks at files, so a read-only agent's call need not queue behind slow work. */
        QUICK
    }

    static final int DEFAULT_TIMEOUT_SECONDS = 300;

    private final ToolSpec spec;
    private final @Nullable JsonNode example;
    private final Set<Trait> traits;

    /**
     * @param definition JSON with the {@code description} and {@code parameters} that a model gets, and the arguments of
     *     an {@code example} call, which it is shown after a wrong one
     */
    Tool(String name, String definition, Trait... traits) {
        JsonNode json = Json.parse(definition);
        this.spec = new ToolSpec(name, json.get("description").asText(), json.get("parameters"));
        this.example = json.get("example");
        this.traits = Set.of(traits);
    }

    /** For a tool whose schema comes from elsewhere. {@link Toolbox} does not check its arguments. */
    Tool(ToolSpec spec) {
        this.spec = spec;
        this.example = null;
        this.traits = Set.of();
    }

    public final ToolSpec spec() {
        return spec;
    }

    public final boolean has(Trait trait) {
        return traits.contains(trait);
    }

    public boolean mayChangeFiles() {
        return has(Trait.WRITES_FILE) || has(Trait.RUNS_COMMAND);
    }

    final @Nullable JsonNode example() {
        return example;
    }

    /** Decides what becomes of a call whose arguments are valid. By default it runs, and after a crash it runs again. */
    public ToolCallDecision admit(ToolCall call, Caller caller) {
        return new ToolCallDecision.Run();
    }

    /**
     * Carries a call out. A tool whose {@link #admit} answers every call does not override this.
     *
     * @throws ToolError to give the model an error as the result
     */
    public ToolResult run(Arguments arguments, ToolContext context) throws IOException, InterruptedException {
        throw new IllegalStateException("The state machine answers the calls of " + spec.name() + ".");
    }

    /** The agent's reason, if the success of this call ends its task as failed. Otherwise null. */
    public @Nullable String reasonToGiveUp(ToolCall call) {
        return null;
    }
}
