package dev.troupe.agent.loop;

import dev.troupe.agent.context.PromptTemplate;
import dev.troupe.agent.model.ModelRequest;
import dev.troupe.agent.model.Turn;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.config.models.ModelInfo;
import dev.troupe.config.models.Models;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.event.AgentEvent.AgentWarned;
import dev.troupe.state.event.AgentEvent.ContextMasked;
import dev.troupe.state.event.AgentEvent.ContextSummarised;
import dev.troupe.state.event.AgentEvent.ModelRequested;
import dev.troupe.state.model.Usage;
import dev.troupe.support.text.Text;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What comes before a model call: its context, others' notes, the step limit, reduction, and the token and cost limits. */
final class ModelStep {
    /** A smaller output cap buys nothing but a cut reply. */
    private static final int MIN_OUTPUT_TOKENS = 200;

    private final AgentState state;
    private final Toolbox tools;
    private final ContextBudget room;
    private final FeedSnapshot feed;
    /** Of the tools that {@link AgentState#requestBytes} does not know. */
    private final long extraBytes;

    ModelStep(AgentState state, Toolbox tools, ContextBudget room, FeedSnapshot feed) {
        this.state = state;
        this.tools = tools;
        this.room = room;
        this.feed = feed;
        this.extraBytes = state.estimator.inputTokens() > 0
                ? 0
                : tools.bytes() - Toolbox.of(state.assignment).bytes();
    }

    AgentAction next() {
        String model = room.model();
        if (model == null) {
            return AgentAction.note(new AgentBlocked(state.id + AgentBlocked.NEEDS_MODEL, false));
        }
        if (!state.oriented) {
            return AgentAction.start(new AgentEffect.Orient());
        }
        if (!state.lastCall && state.spending.steps() >= state.spending.limits().steps()) {
            return AgentAction.tell(
                    AgentTold.Reason.LAST_CALL,
                    PromptTemplate.named("last-call").fill());
        }
        // Notes are heard once a turn, or notes that keep coming would keep the call from being made.
        if ((!state.listened && feed.latestNote() > state.heard)
                || feed.latestMessage() > state.heard
                || state.movedFrom != null) {
            return AgentAction.start(new AgentEffect.Listen());
        }
        if (state.estimator.looksTruncated() && !state.warned) {
            return AgentAction.note(new AgentWarned(PromptTemplate.named("truncated")
                    .fill(
                            "counted",
                            Text.number(state.estimator.inputTokens()),
                            "sent",
                            Text.number(state.estimator.bytes() / 4))));
        }
        long bytes = state.requestBytes() + extraBytes;
        long estimate = state.estimator.estimate(bytes);
        Optional<ContextReduction.Step> reduction = new ContextReduction(state, room.budget(), estimate).next();
        if (reduction.isPresent()) {
            return reduce(model, reduction.get());
        }
        if (estimate > room.budget()) {
            return AgentAction.fail(state, tooLarge(estimate));
        }
        return call(
                new ModelRequest(
                        state.id,
                        model,
                        state.assignment.system(),
                        tools.specs(),
                        state.conversation.turns(),
                        room.outputTokens()),
                estimate,
                state.estimator.max(bytes),
                null);
    }

    private String tooLarge(long estimate) {
        String sizes = "Its tools, its brief and the project's rules take about " + Text.number(estimate)
                + " tokens, and a request may hold " + Text.number(room.budget());
        return room.budget() == room.window() - room.outputTokens()
                ? sizes + " of the model's window of " + Text.number(room.window())
                        + ". Give the server a larger context (llama-server -c 32768, OLLAMA_CONTEXT_LENGTH=32768),"
                        + " use a model with a larger window, or shorten the task."
                : sizes + ". Raise --context-tokens, or shorten the task.";
    }

    private AgentAction reduce(String model, ContextReduction.Step step) {
        if (step instanceof ContextReduction.Mask mask) {
            return AgentAction.note(new ContextMasked(
                    mask.turns(), memory(!state.conversation.summary().isEmpty())));
        }
        ContextReduction.Summarise cut = (ContextReduction.Summarise) step;
        String memory = memory(true);
        if (!cut.fits()) {
            String summary =
                    state.conversation.summary().isEmpty() ? ContextReduction.NO_SUMMARY : state.conversation.summary();
            return AgentAction.note(new ContextSummarised(cut.keptFrom(), summary, memory, model, Usage.NONE, 0));
        }
        int maxCharacters = (int) Math.min(8000, room.budget() / 3);
        List<Turn> turns = state.conversation.turnsBefore(cut.keptFrom());
        turns.add(new Turn.User(PromptTemplate.named("summarise").fill("words", maxCharacters / 8)));
        ModelRequest request = new ModelRequest(
                state.id + "#compact", model, state.assignment.system(), tools.specs(), turns, room.outputTokens());
        return call(
                request,
                cut.tokens(),
                cut.tokens() * 3 / 2,
                new AgentEffect.CallModel.Summary(cut.keptFrom(), memory, maxCharacters));
    }

    /** A long request of the user's must not take the room that the reduction is there to make. */
    private String memory(boolean withRequest) {
        return Text.clipMiddle(state.memory.render(withRequest), (int) Math.min(Integer.MAX_VALUE, room.budget() / 3));
    }

    /** Lowers the output cap to what the agent's tokens and money allow. */
    private AgentAction call(
            ModelRequest wanted, long estimate, long maxInput, AgentEffect.CallModel.@Nullable Summary summary) {
        AgentUsage spent = state.spending;
        long min = Math.min(MIN_OUTPUT_TOKENS, wanted.maxOutputTokens());
        long byTokens = Math.min(wanted.maxOutputTokens(), spent.tokensLeft() - estimate);
        if (byTokens < min) {
            return AgentAction.outOf(state, "tokens", Text.count(spent.limits().tokens(), "token"));
        }
        boolean longCache = state.adjustments.longCache() && Models.marksCache(wanted.model());
        ModelInfo info = room.info().withLongCache(longCache);
        long output = info.affordableOutput(estimate, byTokens, spent.dollarsLeft());
        if (output < min) {
            return AgentAction.outOf(state, "cost", Text.dollars(spent.limits().dollars()));
        }
        AgentEffect effect = new AgentEffect.CallModel(
                wanted.withOutput((int) output).withLongCache(longCache),
                estimate,
                maxInput,
                room.window(),
                spent.millisLeft(),
                summary);
        return new AgentAction(
                new ModelRequested(spent.steps() + 1, estimate, summary != null, maxInput, info.maxCost(maxInput, 0)),
                effect);
    }
}
