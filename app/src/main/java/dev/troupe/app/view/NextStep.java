package dev.troupe.app.view;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.util.Map;

/**
 * One thing that a person can do next with a run. The terminal prints its command, and the page makes a button of it.
 *
 * @param arguments what the command's options say, for a client that does not run the command
 */
public record NextStep(Kind kind, String purpose, String command, Map<String, ?> arguments) {
    /** The kinds are in the order of their importance, so a run's main step is the one whose kind comes first. */
    public enum Kind {
        APPROVE,
        NAME_MODEL,
        RUN_PLAN,
        RESUME,
        VERIFY,
        RETRY,
        ALLOW,
        CHANGE_VERIFY,
        DIFF,
        CATCH_UP,
        REPORT,
        TRANSCRIPT,
        LOGS,
        DIFF_PATTERNS,
        DIFF_BY_MODEL,
        PUBLISH,
        SPLIT,
        APPLY,
        JOURNAL
    }

    public ObjectNode toJson() {
        return Json.object()
                .put("kind", Text.label(kind))
                .put("purpose", purpose)
                .put("command", command)
                .set("arguments", Json.MAPPER.valueToTree(arguments));
    }
}
