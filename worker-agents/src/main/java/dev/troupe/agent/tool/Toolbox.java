package dev.troupe.agent.tool;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.model.ToolSpec;
import dev.troupe.agent.model.recovery.ToolAliases;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.ToolCall;
import dev.troupe.support.io.Json;
import dev.troupe.support.io.Resources;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tools of one duty, and the check of a call's arguments against their schemas. */
public final class Toolbox {
    public static final String SUBMIT_PLAN = "submit_plan";
    static final int MAX_PROBLEMS = 6;
    private static final JsonNode DEFINITIONS =
            Json.parse(Resources.text(Toolbox.class, "/dev/troupe/prompts/tools.json"));
    private static final Toolbox EDITING =
            of("read", "grep", "glob", "edit", "write", "bash", "note", "sql", "delegate", "give_up");
    private static final Toolbox READING = of("read", "grep", "glob", "bash", "note", "sql", "delegate", "give_up");

    private final List<ToolSpec> specs;
    private final int bytes;

    private Toolbox(List<ToolSpec> specs, int bytes) {
        this.specs = specs;
        this.bytes = bytes;
    }

    public static Toolbox of(List<ToolSpec> specs) {
        int bytes = specs.stream()
                .mapToInt(spec -> 80
                        + spec.description().length()
                        + spec.parameters().toString().length())
                .sum();
        return new Toolbox(specs, bytes);
    }

    private static Toolbox of(String... names) {
        return of(Stream.of(names)
                .map(name -> new ToolSpec(
                        name,
                        DEFINITIONS.get(name).get("description").asText(),
                        DEFINITIONS.get(name).get("parameters")))
                .toList());
    }

    public static Toolbox of(Assignment.Duty duty) {
        return duty == Assignment.Duty.EDIT ? EDITING : READING;
    }

    public Toolbox plus(Toolbox more) {
        return more.specs.isEmpty()
                ? this
                : new Toolbox(Stream.concat(specs.stream(), more.specs.stream()).toList(), bytes + more.bytes);
    }

    public List<ToolSpec> specs() {
        return specs;
    }

    public int bytes() {
        return bytes;
    }

    /** What is wrong with a call and how to do it right, or null. */
    @Nullable
    public String problem(ToolCall call) {
        ToolSpec spec = specs.stream()
                .filter(known -> known.name().equals(call.name()))
                .findFirst()
                .orElse(null);
        if (spec == null) {
            String why = DEFINITIONS.has(call.name())
                    ? "Your task is read-only, so you have no " + call.name() + "."
                    : "There is no tool '" + Text.line(call.name(), 60) + "'."
                            + ToolAliases.hint(
                                    call.name(),
                                    specs.stream().map(ToolSpec::name).toList());
            return why + " Your tools: " + specs.stream().map(ToolSpec::name).collect(joining(", ")) + ".";
        }
        if (call.malformed() != null) {
            return "The arguments were not a JSON object, so nothing was done. They began: "
                    + Text.line(call.malformed(), 120) + example(call);
        }
        // A plan is checked by its reader, and the arguments of another program's tool by that program.
        String problem = DEFINITIONS.has(call.name()) ? argumentProblem(spec.parameters(), call.arguments()) : null;
        return problem == null ? null : problem + example(call);
    }

    private static String example(ToolCall call) {
        JsonNode example = DEFINITIONS.path(call.name()).path("example");
        return example.isMissingNode() ? "" : "\nA correct call: " + call.name() + " " + example;
    }

    /** All that is wrong at once, since each refusal costs a step. */
    private static @Nullable String argumentProblem(JsonNode schema, JsonNode arguments) {
        JsonNode known = schema.path("properties");
        List<String> names = known.propertyStream().map(Map.Entry::getKey).toList();
        List<String> problems = new ArrayList<>();
        boolean unknown = false;
        for (Map.Entry<String, JsonNode> argument : arguments.properties()) {
            String type = known.path(argument.getKey()).path("type").asText();
            if (!known.has(argument.getKey())) {
                unknown = true;
                problems.add("There is no argument '" + Text.line(argument.getKey(), 40) + "'."
                        + ToolAliases.hint(argument.getKey(), names));
            } else if (!argument.getValue().isNull() && !fits(type, argument.getValue())) {
                problems.add("'" + argument.getKey() + "' must be " + wanted(type));
            }
        }
        for (JsonNode name : schema.path("required")) {
            if (!arguments.hasNonNull(name.asText())) {
                problems.add("The argument '" + name.asText() + "' is missing.");
            }
        }
        return problems.isEmpty()
                ? null
                : "Nothing was done. " + problems.stream().limit(MAX_PROBLEMS).collect(joining(" "))
                        + (unknown ? " The arguments: " + String.join(", ", names) + "." : "");
    }

    private static String wanted(String type) {
        return switch (type) {
            case "integer" -> "a whole number, 0 or more.";
            case "boolean" -> "true or false.";
            case "array" -> "a list of strings.";
            default -> "one string, in double quotes.";
        };
    }

    /** Weak models quote numbers and booleans, and give one string for a list. Their meaning is plain. */
    private static boolean fits(String type, JsonNode value) {
        return switch (type) {
            case "integer" -> value.isValueNode() && value.asText().matches("\\d{1,9}(\\.\\d+)?");
            case "boolean" -> value.isValueNode() && value.asText().matches("true|false");
            case "array" ->
                value.isTextual() || (value.isArray() && value.valueStream().allMatch(JsonNode::isTextual));
            default -> value.isTextual();
        };
    }
}
