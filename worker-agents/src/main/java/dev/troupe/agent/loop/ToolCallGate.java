package dev.troupe.agent.loop;

import dev.troupe.agent.context.PromptTemplate;
import dev.troupe.agent.tool.Caller;
import dev.troupe.agent.tool.Tool;
import dev.troupe.agent.tool.ToolCallDecision;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.config.settings.ApprovalMode;
import dev.troupe.config.settings.Limits;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.event.AgentEvent.ToolStarted;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.ToolCall;
import dev.troupe.support.io.Hashes;

/**
 * Takes the first open call through its gates: whole reply, known tool, valid arguments, approval. Paths and scope
 * are checked where the files are. Nobody is asked to approve a call that would be refused anyway.
 */
final class ToolCallGate {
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
        ToolCallDecision admission = tools.find(call.name()).orElseThrow().admit(call, caller());
        if (admission instanceof ToolCallDecision.Answer answer) {
            return AgentAction.note(answer.event());
        } else if (admission instanceof ToolCallDecision.Ask ask) {
            return approved(ask);
        }
        return admission instanceof ToolCallDecision.RunOnce ? once() : AgentAction.start(use());
    }

    private Caller caller() {
        AgentUsage spent = state.spending;
        return new Caller(
                state.id,
                rules.sandboxed(),
                state.assignment.commands().network(),
                state.snapshot,
                state.children,
                new Limits(spent.limits().steps(), spent.millisLeft(), spent.tokensLeft(), spent.dollarsLeft()),
                state.failedInReply,
                state.assignment.mayEdit() && state.calls.stream().skip(1).anyMatch(this::mayChangeFiles),
                () -> state.calls.stream()
                        .takeWhile(open -> open.name().equals(call.name()) && tools.problem(open) == null)
                        .toList());
    }

    /** A call of an unknown tool may be an edit under another name, which the model must hear has failed. */
    private boolean mayChangeFiles(ToolCall later) {
        return tools.find(later.name()).map(Tool::mayChangeFiles).orElse(true);
    }

    private AgentEffect use() {
        return new AgentEffect.UseTool(call, room.resultBytes(state), state.spending.millisLeft());
    }

    /** Journals the start first, so that a crash never leads to a second run. */
    private AgentAction once() {
        return new AgentAction(new ToolStarted(call.id(), call.name(), call.arguments()), use());
    }

    private AgentAction approved(ToolCallDecision.Ask ask) {
        if (state.head == AgentState.Head.GRANTED || rules.approve() == ApprovalMode.AUTO) {
            return once();
        }
        if (rules.approve() == ApprovalMode.NEVER) {
            return AgentAction.refuse(call, ask.refusal());
        }
        String unique = state.id + "\0" + state.attempt + "\0" + state.spending.steps() + "\0" + call.id();
        return AgentAction.note(new ApprovalRequested(Hashes.shortOf(unique, 8), ask.request(), ask.why()));
    }
}
