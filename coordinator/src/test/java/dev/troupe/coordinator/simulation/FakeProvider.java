package dev.troupe.coordinator.simulation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.loop.AgentState;
import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.model.ModelOutcome.Fault;
import dev.troupe.agent.model.ModelRequest;
import dev.troupe.agent.model.Turn;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.model.Usage;
import dev.troupe.support.io.Json;
import java.util.ArrayList;
import java.util.List;

/** A model that does anything a real one might, behind a provider that fails. It counts four bytes to a token. */
final class FakeProvider {
    private static final long TOOL_BYTES = 2800;

    private final World world;
    private final Timeline time;
    private int serial;

    FakeProvider(World world) {
        this.world = world;
        this.time = world.time;
    }

    ModelOutcome answer(ModelRequest request, AgentState state) {
        if (time.fault(world.scenario.providerFaults)) {
            return failure();
        }
        boolean summary = request.agent().endsWith("#compact");
        List<ToolCall> calls =
                summary ? List.of() : calls(state, request.turns().size());
        Reply.Stop stop = time.chance(0.96) ? Reply.Stop.COMPLETE : Reply.Stop.CUT;
        stop = calls.isEmpty() && time.chance(0.01) ? Reply.Stop.REFUSED : stop;
        long input = inputTokens(request);
        long output = time.chance(0.3) ? request.maxOutputTokens() : Math.min(50, request.maxOutputTokens());
        Usage usage = new Usage(input, 0, input, output, Scenario.INFO.cost(input, 0, input, output));
        String text = time.chance(0.03) && !calls.isEmpty() ? "" : "Reply " + ++serial;
        return new ModelOutcome.Answered(new Reply(request.model(), text, calls, stop, usage, null));
    }

    private ModelOutcome failure() {
        return switch (time.random.nextInt(30)) {
            case 0 -> new ModelOutcome.Failed(Fault.ACCOUNT, "No credit.", 0);
            case 1 -> new ModelOutcome.Failed(Fault.REJECTED, "Never.", 0);
            case 2 -> new ModelOutcome.Failed(Fault.OVERFLOW, time.oneOf("Too long.", "9000 > 6000 maximum"), 0);
            default -> new ModelOutcome.Failed(Fault.PASSING, "Overloaded.", time.oneOf(0, 0, 3000));
        };
    }

    static long inputTokens(ModelRequest request) {
        long bytes = TOOL_BYTES + request.system().length();
        for (Turn turn : request.turns()) {
            if (turn instanceof Turn.Assistant said) {
                bytes += 60L * (1 + said.reply().calls().size());
            } else {
                bytes += (turn instanceof Turn.Result result ? result.text() : ((Turn.User) turn).text()).length();
            }
        }
        return bytes / 4;
    }

    private List<ToolCall> calls(AgentState state, int turns) {
        if (state.assignment().duty() == Assignment.Duty.PLAN && time.chance(turns == 1 ? 0.4 : 0.8)) {
            ObjectNode plan = time.chance(0.1)
                    ? Json.object()
                    : world.scenario.plan(world.referee.state().tasks().done());
            if (!plan.isEmpty() && !state.snapshot().equals(state.base()) && time.chance(0.7)) {
                plan.put("keep_changes", true);
                if (time.chance(0.4)) {
                    plan.putArray("tasks");
                }
            }
            return List.of(call("submit_plan", plan));
        }
        if (state.assignment().duty() == Assignment.Duty.REVIEW && time.chance(0.3)) {
            return List.of(call("finding", Json.object().put("path", "a/1").put("text", "A fault.")));
        }
        if (state.assignment().duty() == Assignment.Duty.LEARN && time.chance(0.7)) {
            String command = time.chance(0.7) ? "add " + world.scenario.word() + " $@" : "false";
            return List.of(call("submit_command", Json.object().put("run", command)));
        }
        boolean marked = !state.conflicts().isEmpty()
                && world.git.lines(state.snapshot()).contains(FakeGit.MARKER);
        if (marked && time.chance(0.8)) {
            return List.of(call("bash", Json.object().put("command", "mend")));
        }
        List<ToolCall> calls = new ArrayList<>();
        if (time.chance(turns == 1 && !state.isReadOnly() ? 0.95 : 0.3)) {
            do {
                calls.add(anyCall(state));
            } while (time.chance(0.35));
        }
        return calls;
    }

    private ToolCall anyCall(AgentState state) {
        List<String> own = state.assignment().bounds().files();
        String path = !own.isEmpty() && time.chance(0.6) ? own.get(0) : world.scenario.path();
        ObjectNode arguments = Json.object();
        return switch (time.random.nextInt(20)) {
            case 0, 1 -> call("read", arguments.put("path", path));
            case 2, 3 -> call("delegate", arguments.put("prompt", "Look.").put("steps", 2));
            case 4 -> call("note", arguments.put("text", "A fact."));
            case 5 ->
                time.chance(0.3)
                        ? call("give_up", arguments.put("reason", "No."))
                        : new ToolCall("call" + ++serial, time.oneOf("read", "teleport"), arguments, "{");
            case 6, 7, 8, 9, 10, 11 -> {
                String add = "add " + world.scenario.word() + " " + path + " " + world.scenario.path();
                yield call(
                        "bash",
                        arguments.put("command", time.chance(0.2) ? "fix" : add).put("network", time.chance(0.3)));
            }
            default -> call("write", arguments.put("path", path).put("content", world.scenario.word()));
        };
    }

    private ToolCall call(String name, ObjectNode arguments) {
        return new ToolCall("call" + ++serial, name, arguments, null);
    }
}
