package dev.troupe.coordinator.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.agent.context.PromptTemplate;
import java.util.ArrayList;
import java.util.List;

/**
 * What the planner is told about plans, in two parts. Each of its requests has the names and types of the keys. Their
 * meanings come with the advice on tasks, which only a planner that writes tasks has to read.
 */
public final class PlanHelp {
    private static final ObjectNode SCHEMA = PlanSchema.PLANNER.json();
    private static final List<String> MEANINGS = new ArrayList<>();

    static {
        takeMeanings(SCHEMA, "");
    }

    private PlanHelp() {}

    /** The parameters of {@code submit_plan}. */
    public static JsonNode schema() {
        return SCHEMA;
    }

    public static String text() {
        return PromptTemplate.named("plan-help").fill("keys", String.join("\n", MEANINGS));
    }

    private static void takeMeanings(JsonNode schema, String prefix) {
        schema.path("properties").forEachEntry((name, key) -> {
            JsonNode meaning = ((ObjectNode) key).remove("description");
            if (meaning != null) {
                MEANINGS.add(prefix + name + ": " + meaning.asText());
            }
            takeMeanings(key, prefix + name + ".");
            takeMeanings(key.path("items"), prefix + name + "[].");
        });
    }
}
