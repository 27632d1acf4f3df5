package dev.troupe.app;

import dev.troupe.config.Json;
import dev.troupe.config.Text;
import dev.troupe.config.UserError;
import dev.troupe.state.AgentEvent.ApprovalRequested;
import dev.troupe.state.Inbox;
import dev.troupe.state.RunFolder;
import dev.troupe.state.run.RunState;
import java.util.List;

/** {@code approve} and {@code deny}. */
final class AnswerCommand implements Command {
    private final boolean granted;

    AnswerCommand(boolean granted) {
        this.granted = granted;
    }

    @Override
    public String name() {
        return granted ? "approve" : "deny";
    }

    @Override
    public Syntax syntax() {
        return new Syntax(this, (granted ? "Grant" : "Refuse") + " a request that waits for approval.")
                .requiredRun()
                .argument("ID", "1", "The request, as troupe status shows it.")
                .examples(name() + " latest 3fa81c07");
    }

    @Override
    public int run(Invocation call) {
        RunFolder run = call.run();
        String id = call.argument(1, "");
        List<String> waiting = RunState.read(run).approvals().values().stream()
                .map(ApprovalRequested::id)
                .toList();
        if (!waiting.contains(id)) {
            throw new UserError("no approval '" + Text.line(id, 40) + "' waits in the run " + run.id() + ". "
                    + (waiting.isEmpty() ? "None does." : "These do: " + Text.some(waiting, 10)));
        }
        run.inbox().post(new Inbox.Answer(id, granted));
        if (call.json()) {
            call.out().json(Json.object().put("run", run.id()).put("id", id).put("granted", granted));
        } else {
            call.out()
                    .line((granted ? "Approved " : "Denied ") + id + "."
                            + (run.isLive() ? "" : " The run goes on with: troupe resume " + run.id() + call.suffix()));
        }
        return Exit.OK;
    }
}
