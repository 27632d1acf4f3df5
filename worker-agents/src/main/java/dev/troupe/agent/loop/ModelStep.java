package dev.troupe.agent.loop;

import dev.troupe.agent.model.ModelRequest;
import dev.troupe.agent.model.Turn;
import dev.troupe.config.Text;
import dev.troupe.state.AgentEvent.AgentBlocked;
import dev.troupe.state.AgentEvent.AgentTold;
import dev.troupe.state.AgentEvent.AgentWarned;
import dev.troupe.state.AgentEvent.ContextMasked;
import dev.troupe.state.AgentEvent.ContextSummarised;
import dev.troupe.state.AgentEvent.ModelRequested;
import dev.troupe.state.Usage;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What comes before a model call: its context, others' notes, the step limit, reduction, and the token and cost limits. */
final class ModelStep {
    /** A smaller output cap buys nothing but a cut reply. */
    private static final int LEAST_OUTPUT_TOKENS = 200;

    private final AgentState state;
    private final Toolbox tools;
    private final Room room;
    private final Hearsay hearsay;
    /** Of the tools that {@link AgentState#requestBytes} does not know. */
    private final long extraBytes;

    ModelStep(AgentState state, Toolbox tools, Room room, Hearsay hearsay) {
        this.state = state;
        this.tools = tools;
        this.room = room;
        this.hearsay = hearsay;
        this.extraBytes = state.gauge.inputTokens() > 0
                ? 0
                : tools.bytes() - Toolbox.of(state.assignment.duty()).bytes();
    }

    Move next() {
        String model = room.model();
        if (model == null) {
            return Move.note(new AgentBlocked(
                    state.id + " needs a model, and none is set. Name one with --model PROVIDER/ID.", false));
        }
        if (!state.oriented) {
            return Move.start(new AgentEffect.Orient());
        }
        if (!state.lastCall && state.spending.steps() >= state.spending.limits().steps()) {
            return Move.tell(
                    AgentTold.Reason.LAST_CALL, Template.named("last-call").fill());
        }
        // Notes are heard once a turn, or notes that keep coming would keep the call from being made.
        if ((!state.listened && hearsay.latestNoteFor(state.id) > state.heard)
                || hearsay.latestMessageFor(state.id) > state.heard
                || state.movedFrom != null) {
            return Move.start(new AgentEffect.Listen());
        }
        if (state.gauge.looksTruncated() && !state.warned) {
            return Move.note(new AgentWarned(Template.named("truncated")
                    .fill(
                            "counted",
                            Text.number(state.gauge.inputTokens()),
                            "sent",
                            Text.number(state.gauge.bytes() / 4))));
        }
        long bytes = state.requestBytes() + extraBytes;
        long estimate = state.gauge.estimate(bytes);
        Optional<Reduction.Step> reduction = new Reduction(state, room.budget(), estimate).next();
        if (reduction.isPresent()) {
            return reduce(model, reduction.get());
        }
        if (estimate > room.budget()) {
            return Move.fail(state, tooLarge(estimate));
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
                state.gauge.most(bytes),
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

    private Move reduce(String model, Reduction.Step step) {
        if (step instanceof Reduction.Mask mask) {
            return Move.note(new ContextMasked(
                    mask.turns(), memory(!state.conversation.summary().isEmpty())));
        }
        Reduction.Summarise cut = (Reduction.Summarise) step;
        String memory = memory(true);
        if (!cut.fits()) {
            String summary =
                    state.conversation.summary().isEmpty() ? Reduction.NO_SUMMARY : state.conversation.summary();
            return Move.note(new ContextSummarised(cut.keptFrom(), summary, memory, model, Usage.NONE, 0));
        }
        int mostCharacters = (int) Math.min(8000, room.budget() / 3);
        List<Turn> turns = state.conversation.turnsBefore(cut.keptFrom());
        turns.add(new Turn.User(Template.named("summarise").fill("words", mostCharacters / 8)));
        ModelRequest request = new ModelRequest(
                state.id + "#compact", model, state.assignment.system(), tools.specs(), turns, room.outputTokens());
        return call(
                request,
                cut.tokens(),
                cut.tokens() * 3 / 2,
                new AgentEffect.CallModel.Summary(cut.keptFrom(), memory, mostCharacters));
    }

    /** A long request of the user's must not take the room that the reduction is there to make. */
    private String memory(boolean withRequest) {
        return Text.clipMiddle(state.memory.render(withRequest), (int) Math.min(Integer.MAX_VALUE, room.budget() / 3));
    }

    /** Lowers the output cap to what the agent's tokens and money allow. */
    private Move call(
            ModelRequest wanted, long estimate, long mostInput, AgentEffect.CallModel.@Nullable Summary summary) {
        Spending spent = state.spending;
        long least = Math.min(LEAST_OUTPUT_TOKENS, wanted.maxOutputTokens());
        long byTokens = Math.min(wanted.maxOutputTokens(), spent.tokensLeft() - estimate);
        if (byTokens < least) {
            return Move.outOf(state, "tokens", Text.count(spent.limits().tokens(), "token"));
        }
        long output = room.info().affordableOutput(estimate, byTokens, spent.dollarsLeft());
        if (output < least) {
            return Move.outOf(state, "cost", Text.dollars(spent.limits().dollars()));
        }
        AgentEffect effect = new AgentEffect.CallModel(
                wanted.withOutput((int) output), estimate, mostInput, room.window(), spent.millisLeft(), summary);
        return new Move(new ModelRequested(spent.steps() + 1, estimate, summary != null), effect);
    }
}
