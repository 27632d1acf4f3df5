package dev.troupe.coordinator.plan;

import dev.troupe.state.model.Plan;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;

/** Writes a plan as YAML that a person can edit and {@link PlanReader} reads back the same. */
public final class PlanWriter {
    private PlanWriter() {}

    /** Returns a task's keys and values as a plan file has them. */
    public static Map<String, @Nullable Object> fields(Plan.Task task) {
        return PlanKeys.TASK.write(task);
    }

    public static String yaml(Plan plan) {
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
        return new Yaml(representer, options).dump(PlanKeys.PLAN.write(plan));
    }
}
