package dev.troupe.coordinator.plan;

import dev.troupe.config.settings.Allowance;
import dev.troupe.config.settings.Setup;
import dev.troupe.state.model.Plan;
import dev.troupe.support.text.Durations;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;

/** Writes a plan as YAML that a person can edit and {@link PlanReader} reads back the same. */
public final class PlanWriter {
    private PlanWriter() {}

    public static String yaml(Plan plan) {
        Map<String, Object> root = new LinkedHashMap<>();
        put(root, "version", 1);
        put(root, "goal", plan.goal());
        put(root, "setup", plan.setup() == null ? null : setup(plan.setup()));
        put(root, "copy", plan.copy());
        put(
                root,
                "verify",
                plan.verify() != null && plan.verify().size() == 1
                        ? plan.verify().get(0)
                        : plan.verify());
        put(
                root,
                "allow",
                plan.allow() == null
                        ? null
                        : plan.allow().stream().map(Allowance::label).toList());
        put(root, "protect", plan.protect());
        put(root, "keep_green", plan.keepGreen());
        put(root, "network", plan.network());
        put(root, "command_time", plan.commandMillis() == null ? null : Durations.exact(plan.commandMillis()));
        put(root, "tasks", plan.tasks().stream().map(PlanWriter::task).toList());
        DumperOptions options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        options.setIndicatorIndent(2);
        options.setIndentWithIndicator(true);
        options.setSplitLines(false);
        options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
        Representer representer = new Representer(options) {
            @Override
            protected org.yaml.snakeyaml.nodes.Node representScalar(
                    Tag tag, String value, DumperOptions.ScalarStyle style) {
                // Only an escape keeps these from being read back as a plain line end.
                boolean exotic = value.chars().anyMatch(c -> c == '\r' || c == 0x85 || c == 0x2028 || c == 0x2029);
                return super.representScalar(tag, value, exotic ? DumperOptions.ScalarStyle.DOUBLE_QUOTED : style);
            }
        };
        return new Yaml(representer, options).dump(root);
    }

    private static Object setup(Setup setup) {
        return setup.when().isEmpty()
                ? setup.run()
                : new TreeMap<>(Map.of("run", setup.run(), "when", new ArrayList<>(setup.when())));
    }

    private static Map<String, Object> task(Plan.Task task) {
        Map<String, Object> fields = new LinkedHashMap<>();
        put(fields, "id", task.id());
        put(fields, "kind", task.readOnly() ? "investigate" : null);
        put(fields, "needs", task.needs().isEmpty() ? null : task.needs());
        put(fields, "each", task.each() == null ? null : each(task.each()));
        put(fields, "scope", task.scope());
        put(fields, "run", task.run());
        put(fields, "check", task.check());
        put(fields, "prompt", task.prompt());
        put(fields, "limits", task.limits().equals(Plan.Asks.NONE) ? null : limits(task.limits()));
        put(fields, "model", task.model());
        put(fields, "role", task.role());
        return fields;
    }

    private static Map<String, Object> each(Plan.Each each) {
        Map<String, Object> fields = new LinkedHashMap<>();
        put(fields, "glob", each.glob().size() == 1 ? each.glob().get(0) : each.glob());
        put(fields, "grep", each.grep());
        put(fields, "per", each.per());
        put(fields, "by", each.by());
        put(fields, "optional", each.optional() ? true : null);
        return fields;
    }

    private static Map<String, Object> limits(Plan.Asks asks) {
        Map<String, Object> fields = new LinkedHashMap<>();
        put(fields, "steps", asks.steps());
        put(fields, "time", asks.millis() == null ? null : Durations.exact(asks.millis()));
        put(fields, "tokens", asks.tokens());
        put(fields, "cost", asks.dollars());
        return fields;
    }

    /** A list is copied, or YAML would turn a second use of the same one into an alias. */
    private static void put(Map<String, Object> fields, String key, @Nullable Object value) {
        if (value != null) {
            fields.put(key, value instanceof List<?> list ? new ArrayList<>(list) : value);
        }
    }
}
