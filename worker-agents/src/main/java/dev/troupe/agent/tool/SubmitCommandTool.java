package dev.troupe.agent.tool;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.files.ToolError;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.model.ToolCall;
import dev.troupe.workspace.worktree.Snapshot;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Takes the command that an agent has learnt from solved shards, and accepts it if a replay proves it. */
public final class SubmitCommandTool extends Tool {
    public static final String NAME = "submit_command";

    private static final String DEFINITION = """
            {"description": "Submit the command. It is replayed on each example's starting files. If it is accepted \
            your work ends; otherwise you get the difference.",
             "parameters": {"type": "object", "properties": {
               "run": {"type": "string", "description": "A bash script. \\"$@\\" is a shard's files"}},
              "required": ["run"]},
             "example": {"run": "perl -pi -e 's/old/new/g' \\"$@\\""}}""";

    SubmitCommandTool() {
        super(NAME, DEFINITION);
    }

    /** The command needs the approval that a planner's command needs: with no sandbox, or with the network. */
    @Override
    public ToolCallDecision admit(ToolCall call, Caller caller) {
        JsonNode run = call.arguments().path("run");
        if (!run.isTextual() || run.asText().isBlank() || run.asText().indexOf('\0') >= 0) {
            return ToolCallDecision.refuse(
                    call, "Nothing was done. Give 'run' as one string that holds a bash script.");
        }
        if (caller.sandboxed() && !caller.network()) {
            return new ToolCallDecision.Run();
        }
        return new ToolCallDecision.Ask(
                run.asText(),
                "it is to run on the task's other shards, "
                        + (caller.sandboxed() ? "with the network" : "with no sandbox"),
                "This run approves no command. Call give_up.");
    }

    @Override
    public ToolResult run(Arguments arguments, ToolContext context) throws IOException, InterruptedException {
        String command = arguments.text("run");
        if (context.secrets().occurIn(command)) {
            throw new ToolError("The command was not accepted, because it holds a secret.");
        }
        Optional<String> fault = context.replay(command);
        if (fault.isPresent()) {
            throw new ToolError("The command was not accepted. " + fault.get());
        }
        return new ToolResult(
                "The command is accepted.",
                false,
                Snapshot.UNCHANGED,
                null,
                List.of(new AgentEvent.CommandLearnt(command)));
    }
}
