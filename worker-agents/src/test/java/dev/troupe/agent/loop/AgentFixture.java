package dev.troupe.agent.loop;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.config.models.ModelInfo;
import dev.troupe.config.settings.ApprovalMode;
import dev.troupe.config.settings.Limits;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.model.Usage;
import dev.troupe.support.io.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One agent's machine, with the test playing every effect. Set the fields, then {@link #start}. */
final class AgentFixture {
    static final String SYSTEM = "You work on code. The project's rules: be careful.";
    static final String BRIEF = "# Your task\nRename the logger.";
    static final Limits AMPLE = new Limits(1000, 1_000_000, 1_000_000_000, 1000);
    /** A dollar for a thousand tokens. */
    static final ModelInfo.Prices PRICES =
            new ModelInfo.Prices(1000, 1000, 1000, 1000, new ModelInfo.Tier(Long.MAX_VALUE, 1, 1));

    String id = "task";
    String model = "anthropic/m";
    ModelInfo info = new ModelInfo(0, 1000, null);
    Assignment.Duty duty = Assignment.Duty.EDIT;
    Assignment.Commands commands = Assignment.Commands.NONE;
    Limits limits = AMPLE;
    ApprovalMode approve = ApprovalMode.ASK;
    boolean sandboxed;
    long contextTokens = 64_000;
    long latestMessage;

    final List<AgentEvent> events = new ArrayList<>();
    AgentState state;
    AgentEffect effect;
    private AgentMachine machine;
    private int serial;

    AgentFixture start() {
        Assignment assignment = new Assignment(
                duty, "base", SYSTEM, BRIEF, "", Assignment.Bounds.NOTHING, commands, limits, null, null);
        machine = new AgentMachine(
                new AgentRules(approve, sandboxed, model, name -> info, contextTokens, List.of(), List.of()));
        state = AgentState.replay(id, List.of(new JournalEntry(1, 0, id, new AgentAssigned(assignment))));
        return feed(new AgentTold(AgentTold.Reason.CONTEXT, "", 0));
    }

    /** With no facts, this is a restart. */
    AgentFixture feed(AgentEvent... facts) {
        AgentMachine.Decision decision =
                machine.decide(state, List.of(facts), new FeedSnapshot(0, latestMessage, Map.of()));
        events.addAll(decision.events());
        state = decision.state();
        effect = decision.effect();
        return this;
    }

    AgentEffect.CallModel modelCall() {
        return (AgentEffect.CallModel) effect;
    }

    AgentFixture outcome(ModelOutcome outcome) {
        return feed(modelCall().facts(outcome, 1, false).toArray(AgentEvent[]::new));
    }

    AgentFixture reply(String text, Reply.Stop stop, Usage usage, ToolCall... calls) {
        return outcome(new ModelOutcome.Answered(new Reply(model, text, List.of(calls), stop, usage, null)));
    }

    AgentFixture say(String text) {
        return reply(text, Reply.Stop.COMPLETE, Usage.NONE);
    }

    AgentFixture calls(ToolCall... calls) {
        return reply("", Reply.Stop.COMPLETE, Usage.NONE, calls);
    }

    /** Gives each call that is to run this result. */
    AgentFixture results(String text) {
        while (effect instanceof AgentEffect.UseTool use) {
            feed(ToolFinished.of(use.call(), text, false));
        }
        return this;
    }

    ToolCall call(String name, String... keysAndValues) {
        ObjectNode arguments = Json.object();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            arguments.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return new ToolCall("call" + ++serial, name, arguments, null);
    }

    <E extends AgentEvent> List<E> all(Class<E> kind) {
        return events.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    <E extends AgentEvent> E last(Class<E> kind) {
        List<E> all = all(kind);
        return all.isEmpty() ? null : all.get(all.size() - 1);
    }
}
