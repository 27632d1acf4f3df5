package dev.troupe.agent.tool;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.model.ToolSpec;
import dev.troupe.agent.model.recovery.ToolAliases;
import dev.troupe.config.settings.Secrets;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.ToolCall;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tools that one agent has, and the check of a call's arguments against their schemas. */
public final class Toolbox {
    /** The built-in tools, in the order in which a model gets them. To add one, add a line here. */
    private static final List<Tool> BUILT_IN = List.of(
            new ReadTool(),
            new GrepTool(),
            new GlobTool(),
            new EditTool(),
            new WriteTool(),
            new BashTool(),
            new NoteTool(),
            new SqlTool(),
            new DelegateTool(),
            new GiveUpTool());

    private static final int MAX_PROBLEMS = 6;
    /** About what a provider's protocol adds around each tool's description and parameters. */
    private static final int FRAME_BYTES = 80;

    private static final Toolbox EDITING = of(BUILT_IN);
    private static final Toolbox READING = of(
            BUILT_IN.stream().filter(tool -> !tool.has(Tool.Trait.WRITES_FILE)).toList());

    private static final Toolbox REVIEWING =
            of(List.of(new ReadTool(), new GrepTool(), new GlobTool(), new BashTool(), new FindingTool()));

    private static final Toolbox LEARNING = READING.plus(of(List.of(new SubmitCommandTool())));

    private final List<Tool> tools;
    private final List<ToolSpec> specs;
    private final int bytes;

    private Toolbox(List<Tool> tools, int bytes) {
        this.tools = tools;
        this.specs = tools.stream().map(Tool::spec).toList();
        this.bytes = bytes;
    }

    public static Toolbox of(List<Tool> tools) {
        int bytes = tools.stream()
                .map(Tool::spec)
                .mapToInt(spec -> FRAME_BYTES
                        + spec.description().length()
                        + spec.parameters().toString().length())
                .sum();
        return new Toolbox(tools, bytes);
    }

    public static Toolbox of(Assignment assignment) {
        return assignment.mayEdit() ? EDITING : of(assignment.duty());
    }

    public static Toolbox of(Assignment.Duty duty) {
        if (duty == Assignment.Duty.LEARN) {
            return LEARNING;
        }
        if (duty == Assignment.Duty.REVIEW) {
            return REVIEWING;
        }
        return duty == Assignment.Duty.EDIT ? EDITING : READING;
    }

    /** The built-in tool of this name, for code that has only a journalled call. */
    public static Optional<Tool> builtIn(String name) {
        return EDITING.find(name).or(() -> REVIEWING.find(name));
    }

    /** Whether there is a built-in tool of this name that has the trait. */
    public static boolean hasTrait(String name, Tool.Trait trait) {
        return builtIn(name).filter(tool -> tool.has(trait)).isPresent();
    }

    public Toolbox plus(Toolbox more) {
        return more.tools.isEmpty()
                ? this
                : new Toolbox(Stream.concat(tools.stream(), more.tools.stream()).toList(), bytes + more.bytes);
    }

    public Optional<Tool> find(String name) {
        for (Tool tool : tools) {
            if (tool.spec().name().equals(name)) {
                return Optional.of(tool);
            }
        }
        return Optional.empty();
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
        Tool tool = find(call.name()).orElse(null);
        if (tool == null) {
            String why = hasTrait(call.name(), Tool.Trait.WRITES_FILE)
                    ? "Your task is read-only, so you have no " + call.name() + "."
                    : "There is no tool '" + Text.line(call.name(), 60) + "'."
                            + ToolAliases.hint(
                                    call.name(),
                                    specs.stream().map(ToolSpec::name).toList());
            return why + " Your tools: " + specs.stream().map(ToolSpec::name).collect(joining(", ")) + ".";
        }
        if (Secrets.REDACTED.equals(call.malformed())) {
            return "The arguments held a key or a header value of the user's, so nothing was done. Do without it.";
        }
        if (call.malformed() != null) {
            return "The arguments were not a JSON object, so nothing was done. They began: "
                    + Text.line(call.malformed(), 120) + example(tool);
        }
        // A plan is checked by its reader, and the arguments of another program's tool by that program.
        String problem = BUILT_IN.contains(tool) || REVIEWING.tools.contains(tool)
                ? argumentProblem(tool.spec().parameters(), call.arguments())
                : null;
        return problem == null ? null : problem + example(tool);
    }

    private static String example(Tool tool) {
        return tool.example() == null ? "" : "\nA correct call: " + tool.spec().name() + " " + tool.example();
    }

    /** Names all the problems at once, since each refusal costs the agent a step. */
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

    /** Weak models quote numbers and booleans, and give one string for a list. Those are accepted, as their meaning is clear. */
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
