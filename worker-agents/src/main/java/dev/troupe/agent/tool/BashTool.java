package dev.troupe.agent.tool;

import dev.troupe.agent.files.ToolError;
import dev.troupe.state.model.ToolCall;
import dev.troupe.support.text.Durations;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.shell.ShellResult;
import dev.troupe.workspace.worktree.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Runs a shell command in the agent's worktree, and says what it changed. */
final class BashTool extends Tool {
    /** The room that is kept free in a result for the remarks after a command's output. */
    private static final int REMARK_BYTES = 1500;

    private static final String DEFINITION = """
            {"description": "Run a command. Each starts afresh at the repository's root, with no input, and \
            no process outlives it. What you keep in /tmp (use mktemp) lasts between commands.",
             "parameters": {"type": "object", "properties": {
               "command": {"type": "string"},
               "timeout": {"type": "integer", "description": "Seconds, default 300"},
               "network": {"type": "boolean", "description": "Ask for the network; may need the user's approval"}},
               "required": ["command"]},
             "example": {"command": "git diff HEAD --stat"}}""";

    BashTool() {
        super("bash", DEFINITION, Trait.RUNS_COMMAND);
    }

    @Override
    public ToolCallDecision admit(ToolCall call, Caller caller) {
        Arguments arguments = new Arguments(call.arguments());
        String command = arguments.text("command");
        if (!caller.sandboxed()) {
            return new ToolCallDecision.Ask(
                    command, "there is no sandbox", "This run allows no commands. Work with your other tools.");
        }
        return arguments.flag("network")
                ? new ToolCallDecision.Ask(
                        command,
                        "it asks for the network",
                        "This run allows no network. Do without it, or say in your report what needs it.")
                : new ToolCallDecision.RunOnce();
    }

    @Override
    public ToolResult run(Arguments arguments, ToolContext context) throws IOException, InterruptedException {
        String script = arguments.text("command");
        if (script.isBlank() || script.indexOf('\0') >= 0) {
            throw new ToolError("The command is empty or holds a NUL character. Send a shell command as plain text.");
        }
        String warning = context.setUp()
                .map(setup -> "[The project's setup command failed, so builds may not work. It said: "
                        + Text.clipMiddle(setup.output().strip(), 400) + "]\n")
                .orElse("");
        int seconds = arguments.number("timeout");
        long timeout = Math.min(context.millisLeft(), 1000L * (seconds == 0 ? DEFAULT_TIMEOUT_SECONDS : seconds));
        int keepBytes = Math.max(context.keepBytes() * 2 / 3, context.keepBytes() - REMARK_BYTES - warning.length());
        ShellResult result = context.runCommand(script, arguments.flag("network"), timeout, keepBytes);
        Snapshot snapshot = context.snapshot(null);
        List<String> lines = new ArrayList<>(List.of(warning
                + (result.output().isBlank() ? "(no output)" : result.output().stripTrailing())));
        if (result.timedOut()) {
            lines.add("[Stopped after " + Durations.rounded(timeout) + ". If it needs longer, pass a larger timeout.]");
        } else if (result.exit() != 0) {
            lines.add("[Exit code " + result.exit() + "]");
        }
        if (!snapshot.changed().isEmpty()) {
            lines.add("[Changed: " + Text.clip(Text.some(snapshot.changed(), 8), 400) + "]");
        }
        if (!snapshot.undone().isEmpty()) {
            lines.add("[Undone, because you may not change them: " + Text.clip(Text.some(snapshot.undone(), 20), 600)
                    + "]");
        }
        if (!snapshot.complaint().isEmpty()) {
            lines.add("[" + snapshot.complaint() + "]");
        }
        boolean failed = result.exit() != 0 || result.timedOut();
        return new ToolResult(String.join("\n", lines), failed, snapshot, null, List.of());
    }
}
