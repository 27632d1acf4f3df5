package dev.troupe.app.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.troupe.state.run.RunState;
import dev.troupe.support.io.Json;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds the tasks and agents that sentences name, so that the page can link them. */
public final class TaskNames {
    /** A path or a flag is one word, so a folder that has a task's name does not count. The page splits text alike. */
    private static final Pattern WORD = Pattern.compile("[\\w./-]*\\w");

    private TaskNames() {}

    public static ArrayNode in(RunState state, List<String> sentences) {
        ArrayNode names = Json.MAPPER.createArrayNode();
        sentences.stream()
                .flatMap(sentence -> WORD.matcher(sentence).results())
                .map(MatchResult::group)
                .filter(word ->
                        state.tasks().find(word) != null || state.agents().find(word) != null)
                .distinct()
                .forEach(names::add);
        return names;
    }
}
