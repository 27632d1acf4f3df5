package dev.troupe.agent.model;

import dev.troupe.config.models.Endpoint;
import dev.troupe.state.model.Reply;
import dev.troupe.state.model.Reply.Stop;
import dev.troupe.state.model.ToolCall;
import dev.troupe.state.model.Usage;
import dev.troupe.support.io.Hashes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Makes turns acceptable to any provider: no blank text, legal ids and names, no other model's blocks, and a user's
 * turn at the end. What a turn becomes never depends on later turns, so prefixes stay the same from step to step.
 */
public final class TurnNormalizer {
    static final String NO_REPLY = "(no reply)";

    static final int MAX_ID_CHARACTERS = 40;
    static final int MAX_NAME_CHARACTERS = 64;

    /** Mistral takes ids of exactly this many letters and digits, and every other provider takes those too. */
    static final int PORTABLE_ID_CHARACTERS = 9;

    private static final Pattern MISTRAL = Pattern.compile("(?i)(mi[sx]|dev|code|magis|minis)s?tral");

    private TurnNormalizer() {}

    public static List<Turn> prepare(ModelRequest request, Endpoint endpoint) {
        boolean mistral = MISTRAL.matcher(endpoint.id()).find();
        List<Turn> turns = new ArrayList<>(request.turns().size() + 1);
        Map<String, String> ids = new HashMap<>();
        Turn previous = null;
        for (Turn turn : request.turns()) {
            if (turn instanceof Turn.User user) {
                if (mistral && previous instanceof Turn.Result) {
                    Reply filler = new Reply(request.model(), NO_REPLY, List.of(), Stop.COMPLETE, Usage.NONE, null);
                    turns.add(new Turn.Assistant(filler, false));
                }
                turns.add(user.text().isBlank() ? new Turn.User("(empty message)") : user);
            } else if (turn instanceof Turn.Result result) {
                String text = result.text().isBlank() ? "(no output)" : result.text();
                turns.add(new Turn.Result(ids.getOrDefault(result.callId(), result.callId()), text, result.error()));
            } else if (turn instanceof Turn.Assistant assistant) {
                Reply reply = prepare(assistant.reply(), request.model(), mistral, ids);
                turns.add(new Turn.Assistant(reply, assistant.rewritten()));
            }
            previous = turn;
        }
        if (previous == null || previous instanceof Turn.Assistant) {
            turns.add(new Turn.User("Continue."));
        }
        return turns;
    }

    public static boolean hasCalls(List<Turn> turns) {
        return turns.stream().anyMatch(Turn.Result.class::isInstance);
    }

    private static Reply prepare(Reply reply, String model, boolean mistral, Map<String, String> ids) {
        boolean own = reply.model().equals(model);
        List<ToolCall> calls = new ArrayList<>(reply.calls().size());
        for (ToolCall call : reply.calls()) {
            // A model's own ids go back as they came: some carry a signature or a position.
            boolean fits = mistral
                    ? call.id().length() == PORTABLE_ID_CHARACTERS
                            && call.id().chars().allMatch(TurnNormalizer::isAlphanumeric)
                    : own || isLegal(call.id(), MAX_ID_CHARACTERS);
            String id = fits ? call.id() : Hashes.shortOf(call.id(), PORTABLE_ID_CHARACTERS);
            ids.put(call.id(), id);
            String name = isLegal(call.name(), MAX_NAME_CHARACTERS) ? call.name() : "invalid_tool_name";
            calls.add(new ToolCall(id, name, call.arguments(), call.malformed()));
        }
        String text = reply.text().isBlank() && calls.isEmpty() ? NO_REPLY : reply.text();
        return new Reply(reply.model(), text, calls, reply.stop(), reply.usage(), own ? reply.replay() : null);
    }

    private static boolean isLegal(String word, int maxCharacters) {
        for (int i = 0; i < word.length(); i++) {
            char c = word.charAt(i);
            if (!isAlphanumeric(c) && c != '_' && c != '-') {
                return false;
            }
        }
        return !word.isEmpty() && word.length() <= maxCharacters;
    }

    private static boolean isAlphanumeric(int c) {
        return c < 128 && Character.isLetterOrDigit(c);
    }
}
