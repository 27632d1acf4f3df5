package dev.troupe.agent.loop;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.context.PromptTemplate;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.config.settings.ApprovalMode;
import dev.troupe.config.settings.Limits;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.event.AgentEvent.DelegationAsked;
import dev.troupe.state.event.AgentEvent.PlanSubmitted;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.AgentEvent.ToolStarted;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.run.AgentIds;
import dev.troupe.support.io.Hashes;
import dev.troupe.support.text.UserError;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Takes the first open call through its gates: whole reply, known tool, valid arguments, approval. Paths and scope
 * are checked where the files are. Nobody is asked to approve a call that would be refused anyway.
 */
final class ToolCallGate {
    static final int MAX_DEPTH = 2;
    private static final int CHILD_STEPS = 20;
    private static final String SMALLEST_PLAN =
            " The smallest plan: {\"tasks\": [{\"id\": \"main\", \"prompt\": \"What to do, in full\"}]}";

    private final AgentState state;
    private final AgentRules rules;
    private final Toolbox tools;
    private final ContextBudget room;
    private final ToolCall call;

    ToolCallGate(AgentState state, AgentRules rules, Toolbox tools, ContextBudget room) {
        this.state = state;
        this.rules = rules;
        this.tools = tools;
        this.room = room;
        this.call = state.calls.get(0);
    }

    AgentAction next() {
        if (state.head == AgentState.Head.STARTED) {
            return AgentAction.refuse(call, PromptTemplate.named("interrupted").fill());
        }
        if (state.head == AgentState.Head.DENIED) {
            return AgentAction.refuse(
                    call, "The user denied this call. Do not try it another way; do without it, or call give_up.");
        }
        if (state.compliance.stop() == Reply.Stop.CUT) {
            return AgentAction.refuse(
                    call, "Not run. " + PromptTemplate.named("reply-cut").fill());
        }
        String problem = tools.problem(call);
        if (problem != null) {
            return AgentAction.refuse(call, problem);
        }
        return switch (call.name()) {
            case "give_up" -> AgentAction.note(ToolFinished.of(call, "Your task is marked as failed.", false));
            case Toolbox.SUBMIT_PLAN -> submitPlan(requireNonNull(rules.planning()));
            case "delegate" -> delegate();
            case "bash" -> bash();
            default -> external().orElseGet(() -> AgentAction.start(use()));
        };
    }

    private AgentEffect use() {
        return new AgentEffect.UseTool(call, room.resultBytes(state), state.spending.millisLeft());
    }

    private AgentAction submitPlan(AgentRules.PlanTool tool) {
        try {
            return AgentAction.note(new PlanSubmitted(tool.reader().apply(call.arguments())));
        } catch (UserError e) {
            return AgentAction.refuse(
                    call,
                    "The plan was not accepted. " + e.getMessage() + "\nMend that, and submit the whole plan again."
                            + (call.arguments().path("tasks").path(0).has("id") ? "" : SMALLEST_PLAN));
        }
    }

    private AgentAction bash() {
        String command = call.arguments().path("command").asText();
        if (!rules.sandboxed()) {
            return approved(command, "there is no sandbox", "This run allows no commands. Work with your other tools.");
        }
        return call.arguments().path("network").asBoolean()
                ? approved(
                        command,
                        "it asks for the network",
                        "This run allows no network. Do without it, or say in your report what needs it.")
                : once();
    }

    private Optional<AgentAction> external() {
        return rules.externalTools().stream()
                .filter(tool -> tool.spec().name().equals(call.name()))
                .findFirst()
                .map(tool -> tool.readOnly()
                        ? AgentAction.start(use())
                        : approved(
                                call.name() + " " + call.arguments(),
                                "that tool is not marked read-only",
                                "This run allows only read-only tools of other programs. Do without this one."));
    }

    /** Marks the start first, so that a crash never leads to a second run. */
    private AgentAction once() {
        return new AgentAction(new ToolStarted(call.id(), call.name(), call.arguments()), use());
    }

    private AgentAction approved(String command, String why, String refusal) {
        if (state.head == AgentState.Head.GRANTED || rules.approve() == ApprovalMode.AUTO) {
            return once();
        }
        if (rules.approve() == ApprovalMode.NEVER) {
            return AgentAction.refuse(call, refusal);
        }
        String unique = state.id + "\0" + state.attempt + "\0" + state.spending.steps() + "\0" + call.id();
        return AgentAction.note(new ApprovalRequested(Hashes.shortOf(unique, 8), command, why));
    }

    /** Neighbouring calls start together. Each child gets an equal share of what is left, and the parent keeps one. */
    private AgentAction delegate() {
        if (AgentIds.depth(state.id) >= MAX_DEPTH) {
            return AgentAction.refuse(call, "Delegation goes only " + MAX_DEPTH + " levels deep. Do this yourself.");
        }
        List<ToolCall> batch = state.calls.stream()
                .takeWhile(open -> open.name().equals("delegate") && tools.problem(open) == null)
                .toList();
        AgentUsage spent = state.spending;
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
        return AgentAction.note(new DelegationAsked(state.snapshot, children));
    }
}
