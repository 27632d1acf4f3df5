package dev.troupe.coordinator.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.support.io.Json;

/** The two JSON Schemas of a plan. Both are made from {@link PlanKeys}. */
public enum PlanSchema {
    /** For editors, as docs/plan.schema.json. It has every key, in every form that the reader takes. */
    PUBLISHED,
    /** For the planner, through {@link PlanHelp}. It has the keys that the planner is offered, each in one simple form. */
    PLANNER;

    public ObjectNode json() {
        if (this == PLANNER) {
            return PlanKeys.PLAN.schema(this);
        }
        ObjectNode schema = Json.object()
                .put("$schema", "https://json-schema.org/draft/2020-12/schema")
                .put("title", "A Troupe plan");
        schema.setAll(PlanKeys.PLAN.schema(this));
        schema.putObject("$defs").set("task", PlanKeys.TASK.schema(this));
        return schema;
    }
}
