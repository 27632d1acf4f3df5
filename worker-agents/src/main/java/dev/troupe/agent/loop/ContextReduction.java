package dev.troupe.agent.loop;

import dev.troupe.agent.context.Conversation;
import dev.troupe.agent.tool.Tool;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.state.model.ToolCall;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses how to shrink a conversation that is near its budget.
 *
 * <p>Each rewrite loses the provider's cache from that point on, so reduction is rare and deep. Old tool output goes
 * first, in one batch, superseded reads before the rest. Old turns are summarised only if that is not enough. The
 * latest turn is touched only if the request cannot fit otherwise.
 */
final class ContextReduction {
    static final String NO_SUMMARY = "(Earlier turns were dropped to make room.)";
    private static final double START_AT = 0.92;
    private static final double AIM_FOR = 0.5;
    /** Masking that leaves more than this would soon be needed again. */
    private static final double ENOUGH = 0.72;

    private static final double RECENT_SHARE = 0.15;
    private static final double WORTH_A_SUMMARY = 0.15;
    private static final int SUMMARY_REQUEST_BYTES = 900;
    private static final int WORTH_MASKING_BYTES = 250;

    sealed interface Step {}

    record Mask(List<Integer> turns) implements Step {}

    /** @param fits whether the turns to drop fit in a request, of about {@code tokens} */
    record Summarise(int keptFrom, boolean fits, long tokens) implements Step {}

    private final Conversation conversation;
    private final long budget;
    private final long estimate;
    private final double tokensPerByte;

    ContextReduction(AgentState state, long budget, long estimate) {
        this.conversation = state.conversation;
        this.budget = budget;
        this.estimate = estimate;
        this.tokensPerByte = (double) estimate / (double) state.requestBytes();
    }

    Optional<Step> next() {
        if (estimate <= share(START_AT) || conversation.items().isEmpty()) {
            return Optional.empty();
        }
        int latest = conversation.latestTurn();
        List<Integer> old = maskable(latest);
        if (estimate - saving(old) <= share(ENOUGH)) {
            return Optional.of(new Mask(enoughOf(old)));
        }
        int keptFrom = recentStart(latest);
        long dropped = tokens(conversation.itemBytes() - conversation.bytesFrom(keptFrom));
        boolean over = estimate > budget;
        if (keptFrom > 0 && (over || dropped >= share(WORTH_A_SUMMARY))) {
            Summarise whole = summarise(keptFrom);
            return Optional.of(whole.fits() || old.isEmpty() ? largestThatFits(whole) : new Mask(old));
        }
        if (!over) {
            return Optional.empty();
        }
        List<Integer> newest = maskable(conversation.items().size());
        return Optional.of(
                estimate - saving(newest) <= budget
                        ? new Mask(newest)
                        : summarise(conversation.items().size()));
    }

    private Summarise summarise(int keptFrom) {
        long tokens = estimate - tokens(conversation.bytesFrom(keptFrom)) + tokens(SUMMARY_REQUEST_BYTES);
        return new Summarise(keptFrom, tokens <= budget, tokens);
    }

    /** After an overflow the old turns may be too many for one request, and are summarised in parts. */
    private Summarise largestThatFits(Summarise whole) {
        for (int place = whole.keptFrom(); place > 0; place--) {
            if (place == conversation.items().size()
                    || conversation.items().get(place).isReply()) {
                Summarise part = summarise(place);
                if (part.fits()) {
                    return part;
                }
            }
        }
        return whole;
    }

    /** The earliest reply from which the rest is still small. */
    private int recentStart(int latest) {
        int start = latest;
        long bytes = conversation.bytesFrom(latest);
        for (int place = latest - 1; place > 0; place--) {
            bytes += conversation.items().get(place).bytes();
            if (tokens(bytes) > share(RECENT_SHARE)) {
                break;
            }
            start = conversation.items().get(place).isReply() ? place : start;
        }
        return start;
    }

    /** The places of large results: first the reads that a later call has superseded, then the rest by age. */
    private List<Integer> maskable(int to) {
        List<Conversation.Item> items = new ArrayList<>(conversation.items());
        Deque<Integer> superseded = new ArrayDeque<>();
        Deque<Integer> others = new ArrayDeque<>();
        Set<String> later = new HashSet<>();
        for (int place = items.size() - 1; place >= 0; place--) {
            ToolCall call = items.get(place).call();
            if (call == null) {
                continue;
            }
            String path = call.arguments().path("path").asText();
            boolean outdated = Toolbox.hasTrait(call.name(), Tool.Trait.READS_FILE)
                    && (!later.add(call.arguments().toString()) || later.contains(path));
            if (Toolbox.hasTrait(call.name(), Tool.Trait.WRITES_FILE)) {
                later.add(path);
            }
            if (place < to && items.get(place).bytes() > WORTH_MASKING_BYTES) {
                (outdated ? superseded : others).addFirst(place);
            }
        }
        return Stream.concat(superseded.stream(), others.stream()).toList();
    }

    private List<Integer> enoughOf(List<Integer> candidates) {
        int count = 0;
        for (long left = estimate; count < candidates.size() && left > share(AIM_FOR); count++) {
            left -= saving(candidates.subList(count, count + 1));
        }
        return List.copyOf(candidates.subList(0, count));
    }

    private long saving(List<Integer> places) {
        return tokens(places.stream()
                .map(conversation.items()::get)
                .mapToLong(item -> item.bytes() - item.masked().bytes())
                .sum());
    }

    private long tokens(long bytes) {
        return (long) ((double) bytes * tokensPerByte);
    }

    private long share(double part) {
        return (long) ((double) budget * part);
    }
}
