package dev.troupe.coordinator.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of one key of a plan.
 *
 * @param component the record component that holds its value, or null if the value is not kept
 * @param description what the published schema says of it, or ""
 * @param plannerHint what the planner is told of it, or "". Null if the planner is not offered the key.
 */
record PlanKey<T>(
        String name,
        @Nullable String component,
        ValueType<T> type,
        String description,
        @Nullable String plannerHint) {

    /** A key that is kept in the component of the same name, and that the planner is not offered. */
    static <T> PlanKey<T> key(String name, ValueType<T> type, String description) {
        return new PlanKey<>(name, name, type, description, null);
    }

    PlanKey<T> keptIn(@Nullable String otherComponent) {
        return new PlanKey<>(name, otherComponent, type, description, plannerHint);
    }

    /** Offers the key to the planner. The hint goes into {@link PlanHelp}. */
    PlanKey<T> planner(String hint) {
        return new PlanKey<>(name, component, type, description, hint);
    }

    @SuppressWarnings("unchecked")
    @Nullable
    Object write(Object value) {
        return type.writer().apply((T) value);
    }

    /** Null if that schema leaves the key out. */
    @Nullable
    ObjectNode schema(PlanSchema kind) {
        String text = kind == PlanSchema.PLANNER ? plannerHint : description;
        if (text == null) {
            return null;
        }
        ObjectNode schema = type.schema().apply(kind);
        if (!text.isEmpty()) {
            // The description goes before an object's own keys, where a reader sees it first.
            JsonNode properties = schema.remove("properties");
            schema.put("description", text);
            if (properties != null) {
                schema.set("properties", properties);
            }
        }
        return schema;
    }
}
