package dev.troupe.agent.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.troupe.config.Approve;
import dev.troupe.config.Hashes;
import dev.troupe.config.Limits;
import dev.troupe.config.UserError;
import dev.troupe.state.AgentEvent.ApprovalRequested;
import dev.troupe.state.AgentEvent.DelegationAsked;
import dev.troupe.state.AgentEvent.PlanSubmitted;
import dev.troupe.state.AgentEvent.ToolFinished;
import dev.troupe.state.AgentEvent.ToolStarted;
import dev.troupe.state.ToolCall;
import dev.troupe.state.run.AgentIds;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes the first open call through its gates: whole reply, known tool, valid arguments, approval. Paths and scope
 * are checked where the files are. Nobody is asked to approve a call that would be refused anyway.
 */
final class CallGates {
    static final int MOST_DEPTH = 2;
    private static final int CHILD_STEPS = 20;

    private final AgentState state;
    private final AgentRules rules;
    private final Toolbox tools;
    private final Room room;
    private final ToolCall call;

    CallGates(AgentState state, AgentRules rules, Toolbox tools, Room room) {
        this.state = state;
        this.rules = rules;
        this.tools = tools;
        this.room = room;
        this.call = state.calls.get(0);
    }

    Move next() {
        if (state.head == AgentState.Head.STARTED) {
            return Move.refuse(call, Template.named("interrupted").fill());
        }
        if (state.cut) {
            return Move.refuse(call, "Not run. " + Template.named("reply-cut").fill());
        }
        String problem = tools.problem(call);
        if (problem != null) {
            return Move.refuse(call, problem);
        }
        return switch (call.name()) {
            case "give_up" -> Move.note(ToolFinished.of(call, "Your task is marked as failed.", false));
            case Toolbox.SUBMIT_PLAN -> submitPlan(requireNonNull(rules.planning()));
            case "delegate" -> delegate();
            case "bash" -> bash();
            default -> Move.start(use());
        };
    }

    private AgentEffect use() {
        return new AgentEffect.UseTool(call, room.resultBytes(state), state.spending.millisLeft());
    }

    private Move submitPlan(AgentRules.PlanTool tool) {
        try {
            return Move.note(new PlanSubmitted(tool.reader().apply(call.arguments())));
        } catch (UserError e) {
            return Move.refuse(
                    call,
                    "The plan was not accepted. " + e.getMessage() + "\nMend that, and submit the whole plan again.");
        }
    }

    private Move bash() {
        boolean network = call.arguments().path("network").asBoolean();
        if (state.head == AgentState.Head.DENIED) {
            return Move.refuse(
                    call, "The user denied this command. Do not try it another way; do without it, or call give_up.");
        }
        if ((rules.sandboxed() && !network)
                || rules.approve() == Approve.AUTO
                || state.head == AgentState.Head.GRANTED) {
            return new Move(new ToolStarted(call.id(), call.name(), call.arguments()), use());
        }
        if (rules.approve() == Approve.NEVER) {
            return Move.refuse(
                    call,
                    rules.sandboxed()
                            ? "This run allows no network. Do without it, or say in your report what needs it."
                            : "This run allows no commands. Work with your other tools.");
        }
        String unique = state.id + "\0" + state.attempt + "\0" + state.spending.steps() + "\0" + call.id();
        String id = Hashes.sha256(unique.getBytes(UTF_8)).substring(0, 8);
        return Move.note(new ApprovalRequested(
                id,
                call.arguments().path("command").asText(),
                rules.sandboxed() ? "it asks for the network" : "there is no sandbox"));
    }

    /** Neighbouring calls start together. Each child gets an equal share of what is left, and the parent keeps one. */
    private Move delegate() {
        if (AgentIds.depth(state.id) >= MOST_DEPTH) {
            return Move.refuse(call, "Delegation goes only " + MOST_DEPTH + " levels deep. Do this yourself.");
        }
        List<ToolCall> batch = state.calls.stream()
                .takeWhile(open -> open.name().equals("delegate") && tools.problem(open) == null)
                .toList();
        Spending spent = state.spending;
        List<DelegationAsked.Child> children = new ArrayList<>();
        for (ToolCall asked : batch) {
            int steps = Math.min(
                    spent.limits().steps(),
                    Math.max(1, asked.arguments().path("steps").asInt(CHILD_STEPS)));
            Limits limits = new Limits(
                    steps,
                    spent.millisLeft(),
                    spent.tokensLeft() / (batch.size() + 1),
                    spent.dollarsLeft() / (batch.size() + 1));
            children.add(new DelegationAsked.Child(
                    state.id + "/" + (state.children + children.size() + 1),
                    asked.id(),
                    asked.arguments().path("prompt").asText(),
                    limits));
        }
        return Move.note(new DelegationAsked(state.snapshot, children));
    }
}
