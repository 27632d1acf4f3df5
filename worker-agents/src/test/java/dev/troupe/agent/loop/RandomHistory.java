package dev.troupe.agent.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.troupe.agent.context.Conversation;
import dev.troupe.agent.model.FakeReply;
import dev.troupe.agent.model.FakeRequest;
import dev.troupe.agent.model.ModelOutcome;
import dev.troupe.agent.model.ModelRequest;
import dev.troupe.agent.model.ToolSpec;
import dev.troupe.agent.model.Turn;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.AgentEvent.AgentReopened;
import dev.troupe.state.event.AgentEvent.ContextMasked;
import dev.troupe.state.event.AgentEvent.ContextSummarised;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.ToolCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plays one seeded conversation against the real machine and a strict provider, and checks every request. */
final class RandomHistory {
    private static final List<String> MODELS = List.of("anthropic/m", "openai/m", "compatible/m");
    private static final List<ToolSpec> TOOLS = Toolbox.of(Assignment.Duty.EDIT).specs();
    private static final int STEPS = 25;
    private static final int MAX_CALLS_A_STEP = 30;
    /** In less than this, the prefix, the brief and a summary may not fit together. */
    private static final int WORKABLE_TOKENS = 2500;

    int masks;
    int summaries;
    int overflows;

    private final long seed;
    private final Random random;
    private final AgentFixture rig = new AgentFixture();
    private final int window;
    /** The last reply and all that has followed it, as they were made. */
    private final List<Turn> latest = new ArrayList<>();

    private AgentState checked;
    private int eventsChecked;
    private boolean rewritten;

    RandomHistory(long seed) {
        this.seed = seed;
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        rig.model = MODELS.get((int) (seed % MODELS.size()));
        rig.contextTokens = List.of(1500, 2500, 4000, 8000, 16_000).get(random.nextInt(5));
        window = random.nextInt(3) == 0 ? 3000 + random.nextInt(4000) : Integer.MAX_VALUE;
    }

    RandomHistory play() {
        try {
            rig.start();
            checked = rig.state;
            eventsChecked = rig.events.size();
            int step = 0;
            while (step < STEPS && step()) {
                step++;
            }
            return this;
        } catch (RuntimeException | AssertionError failure) {
            throw new AssertionError("With -Dseed=" + seed + ": " + failure.getMessage(), failure);
        }
    }

    /** Plays up to one reply and its results. Returns false if the agent had no room to go on. */
    private boolean step() {
        for (int calls = 0; rig.effect != null; calls++) {
            assertThat(calls).as("calls for one step").isLessThan(MAX_CALLS_A_STEP);
            boolean replied = callModel();
            while (rig.effect instanceof AgentEffect.UseTool use) {
                // The machine must cope even with a result that is larger than it asked for.
                String text = text(random.nextInt(25) == 0 ? 100_000 : use.keepBytes());
                rig.feed(ToolFinished.of(use.call(), text, random.nextInt(9) == 0));
            }
            if (replied && rig.effect != null) {
                return true;
            }
        }
        String reason = rig.last(AgentEnded.class).reason();
        if (reason != null && reason.contains("a request may hold")) {
            assertThat(budget()).as(reason).isLessThan(WORKABLE_TOKENS);
            return false;
        }
        rig.feed(new AgentReopened("base", "base", text(random.nextInt(5) == 0 ? 30_000 : 300), List.of(), null));
        return true;
    }

    private boolean callModel() {
        followEvents();
        ModelRequest request = rig.modelCall().request();
        boolean summary = rig.modelCall().summary() != null;
        int tokens = check(request, summary);
        if (tokens > window) {
            overflows++;
            String message =
                    seed % 2 == 0 ? "Too long." : "prompt is too long: " + tokens + " > " + window + " maximum";
            rig.outcome(new ModelOutcome.Failed(ModelOutcome.Fault.OVERFLOW, message, 0));
            return false;
        }
        Reply reply = FakeRequest.answer(
                request, summary ? FakeReply.say(random.nextInt(9) == 0 ? "" : text(9000)) : anyReply());
        rig.outcome(new ModelOutcome.Answered(reply));
        return !summary;
    }

    private FakeReply anyReply() {
        FakeReply words = FakeReply.say(random.nextInt(3) == 0 ? "" : text(random.nextInt(6) == 0 ? 12_000 : 200));
        int count = random.nextInt(12) == 0 ? 25 : random.nextInt(4);
        FakeReply reply = FakeReply.together(
                Stream.concat(Stream.of(words), Stream.generate(this::anyCall).limit(count))
                        .toArray(FakeReply[]::new));
        return random.nextInt(15) == 0 ? reply.cut() : reply;
    }

    private FakeReply anyCall() {
        String path = "file" + random.nextInt(8);
        return switch (random.nextInt(12)) {
            case 0 -> FakeReply.rawCall("read", "{\"path\": ");
            case 1, 2 -> FakeReply.call("write", "path", path, "content", text(3000));
            case 3, 4, 5 -> FakeReply.call("grep", "pattern", text(20));
            default -> FakeReply.call("read", "path", path);
        };
    }

    private String text(int maxBytes) {
        String piece =
                List.of("plain words ", "say(\"x\", y);\n", "naïve 日本語 😀 ").get(random.nextInt(3));
        return random.nextInt(1000) + piece.repeat(random.nextInt(1 + maxBytes / piece.getBytes(UTF_8).length));
    }

    private long budget() {
        long believed = rig.state.window;
        return believed == 0 ? rig.contextTokens : Math.min(rig.contextTokens, believed - Math.min(1000, believed / 4));
    }

    /** Returns the tokens that the provider counts. */
    private int check(ModelRequest request, boolean summary) {
        for (String model : rewritten ? MODELS : List.<String>of()) {
            FakeRequest.of(new ModelRequest("task", model, request.system(), request.tools(), request.turns(), 1000));
        }
        rewritten = false;
        int tokens = FakeRequest.of(request).tokens();
        assertThat((long) tokens).as("tokens of a request").isLessThanOrEqualTo(budget());
        assertThat(request.system()).isEqualTo(AgentFixture.SYSTEM);
        assertThat(request.tools()).isEqualTo(TOOLS);
        assertThat(request.turns().get(0)).isEqualTo(new Turn.User(AgentFixture.BRIEF));
        if (summary) {
            checkMaskingIsNotEnough();
        } else if (!latest.isEmpty()) {
            List<Turn> turns =
                    request.turns().stream().map(RandomHistory::bound).toList();
            assertThat(turns).as("the latest turn").endsWith(latest.toArray(Turn[]::new));
        }
        return tokens;
    }

    private static Turn bound(Turn turn) {
        return turn instanceof Turn.Assistant said ? new Turn.Assistant(said.reply(), false) : turn;
    }

    private void checkMaskingIsNotEnough() {
        Conversation conversation = rig.state.conversation;
        Conversation masked = conversation.masked(largeOldResults(conversation), conversation.memory());
        long bytes = rig.state.requestBytes() - conversation.bytes() + masked.bytes();
        assertThat(bytes / 2).as("the most tokens that masking leaves").isGreaterThan(budget() * 7 / 10);
    }

    private static List<Integer> largeOldResults(Conversation conversation) {
        return IntStream.range(0, conversation.latestTurn())
                .filter(place -> conversation.items().get(place).call() != null
                        && conversation.items().get(place).bytes() > 250)
                .boxed()
                .toList();
    }

    /** Goes through the new events one by one, since one decision can hold several reductions. */
    private void followEvents() {
        for (AgentEvent event : rig.events.subList(eventsChecked, rig.events.size())) {
            AgentState next = checked.apply(event);
            List<Conversation.Item> items = next.conversation.items();
            if (event instanceof ContextMasked || event instanceof ContextSummarised) {
                rewritten = true;
                reduced(event);
            } else if (items.size() > checked.conversation.items().size()) {
                Turn turn = items.get(items.size() - 1).turn();
                if (turn instanceof Turn.Assistant) {
                    latest.clear();
                }
                latest.add(turn);
            }
            checked = next;
        }
        eventsChecked = rig.events.size();
    }

    private void reduced(AgentEvent event) {
        Conversation before = checked.conversation;
        if (event instanceof ContextMasked mask) {
            masks++;
            List<Integer> superseded = largeOldResults(before).stream()
                    .filter(place -> isSuperseded(before, place))
                    .toList();
            assertThat(superseded.containsAll(mask.turns()) || mask.turns().containsAll(superseded))
                    .as("the superseded reads %s go first in %s", superseded, mask.turns())
                    .isTrue();
        } else {
            summaries++;
        }
        // A latest turn that does not fit even with no other turn beside it has to give way.
        long alone = checked.requestBytes() - before.itemBytes() + before.bytesFrom(before.latestTurn());
        if (before.latestTurn() == 0 && alone * 10 / 25 > budget()) {
            latest.clear();
        }
    }

    private static boolean isSuperseded(Conversation conversation, int place) {
        ToolCall read = conversation.items().get(place).call();
        return read.name().equals("read")
                && conversation.items().stream()
                        .skip(place + 1L)
                        .map(Conversation.Item::call)
                        .anyMatch(later -> later != null
                                && !later.name().equals("grep")
                                && later.arguments()
                                        .path("path")
                                        .equals(read.arguments().path("path")));
    }
}
