package dev.troupe.agent.context;

import dev.troupe.agent.model.Turn;
import dev.troupe.state.model.ToolCall;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/**
 * What an agent's next request holds after the stable prefix.
 *
 * @param opening the brief, and all else that came before the first reply. It stays word for word.
 * @param summary the summary of the turns that were dropped, or ""
 * @param memory the working memory as of the last reduction, or ""
 * @param itemBytes the total size of {@code items}
 */
public record Conversation(
        PVector<String> opening, String summary, String memory, PVector<Item> items, long itemBytes) {
    /** About how many bytes a protocol adds around a turn or a call: ids, roles and field names. */
    private static final int FRAME_BYTES = 100;

    /** @param call the call that a result answers */
    public record Item(Turn turn, int bytes, @Nullable ToolCall call) {
        public static Item of(Turn turn, @Nullable ToolCall call) {
            return new Item(turn, bytesOf(turn), call);
        }

        public boolean isReply() {
            return turn instanceof Turn.Assistant;
        }

        public Item masked() {
            Turn.Result result = (Turn.Result) turn;
            return of(
                    new Turn.Result(
                            result.callId(), "[Old output removed. Call again if you need it.]", result.error()),
                    call);
        }

        Item unbound() {
            return turn instanceof Turn.Assistant said && !said.rewritten()
                    ? new Item(new Turn.Assistant(said.reply(), true), bytes, null)
                    : this;
        }
    }

    public static Conversation startingWith(@Nullable String brief) {
        return new Conversation(
                brief == null ? TreePVector.empty() : TreePVector.singleton(brief), "", "", TreePVector.empty(), 0);
    }

    public static int bytesOf(String text) {
        int bytes = text.length();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            bytes += c >= 0x800 ? 2 : c >= 0x80 ? 1 : 0;
        }
        return bytes;
    }

    private static int bytesOf(Turn turn) {
        if (turn instanceof Turn.Assistant said) {
            return FRAME_BYTES
                    + bytesOf(said.reply().text())
                    + said.reply().calls().stream()
                            .mapToInt(call ->
                                    FRAME_BYTES + bytesOf(call.arguments().toString()))
                            .sum();
        }
        return FRAME_BYTES + bytesOf(turn instanceof Turn.Result result ? result.text() : ((Turn.User) turn).text());
    }

    public Conversation told(String text) {
        if (text.isBlank()) {
            return this;
        }
        return items.isEmpty() && summary.isEmpty()
                ? new Conversation(opening.plus(text), summary, memory, items, itemBytes)
                : plus(Item.of(new Turn.User(text), null));
    }

    public Conversation plus(Item item) {
        return new Conversation(opening, summary, memory, items.plus(item), itemBytes + item.bytes());
    }

    public Conversation masked(List<Integer> places, String newMemory) {
        List<Item> kept = new ArrayList<>(items);
        places.forEach(place -> kept.set(place, kept.get(place).masked()));
        return rewritten(summary, newMemory, kept);
    }

    /** This conversation with the thinking of all its replies left out. */
    public Conversation withoutThinking() {
        return rewritten(summary, memory, items);
    }

    public Conversation summarised(int keptFrom, String newSummary, String newMemory) {
        return rewritten(newSummary, newMemory, items.subList(keptFrom, items.size()));
    }

    /**
     * A reply's thinking is valid only after the exact turns that preceded it, so a rewrite marks every kept reply
     * as unbound.
     */
    private Conversation rewritten(String newSummary, String newMemory, List<Item> kept) {
        return new Conversation(
                opening,
                newSummary,
                newMemory,
                TreePVector.from(kept.stream().map(Item::unbound).toList()),
                kept.stream().mapToLong(Item::bytes).sum());
    }

    public long bytes() {
        return opening.stream().mapToLong(text -> FRAME_BYTES + bytesOf(text)).sum() + bytesOf(recap()) + itemBytes;
    }

    /** The index of the last reply, or 0 if there is none. */
    public int latestTurn() {
        for (int place = items.size() - 1; place >= 0; place--) {
            if (items.get(place).isReply()) {
                return place;
            }
        }
        return 0;
    }

    public long bytesFrom(int place) {
        return items.subList(place, items.size()).stream()
                .mapToLong(Item::bytes)
                .sum();
    }

    private String recap() {
        return ((summary.isEmpty() ? "" : "# Your earlier turns, in summary\n" + summary + "\n\n") + memory).strip();
    }

    public List<Turn> turns() {
        return turnsBefore(items.size());
    }

    public List<Turn> turnsBefore(int end) {
        List<Turn> turns = new ArrayList<>(end + 3);
        turns.add(new Turn.User(String.join("\n\n", opening)));
        String recap = recap();
        if (!recap.isEmpty()) {
            turns.add(new Turn.User(recap));
        }
        items.stream().limit(end).forEach(item -> turns.add(item.turn()));
        return turns;
    }
}
