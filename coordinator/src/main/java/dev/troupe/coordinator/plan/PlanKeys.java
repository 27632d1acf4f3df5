package dev.troupe.coordinator.plan;

import static dev.troupe.coordinator.plan.PlanKey.key;
import static dev.troupe.coordinator.plan.ValueType.DOLLARS;
import static dev.troupe.coordinator.plan.ValueType.DURATION;
import static dev.troupe.coordinator.plan.ValueType.FLAG;
import static dev.troupe.coordinator.plan.ValueType.GLOBS;
import static dev.troupe.coordinator.plan.ValueType.PATHS;
import static dev.troupe.coordinator.plan.ValueType.PROSE;
import static dev.troupe.coordinator.plan.ValueType.TEXT;
import static dev.troupe.coordinator.plan.ValueType.TEXTS;
import static dev.troupe.coordinator.plan.ValueType.checked;
import static dev.troupe.coordinator.plan.ValueType.count;
import static java.util.stream.Collectors.joining;

import dev.troupe.config.document.ValueReaders;
import dev.troupe.config.settings.Allowance;
import dev.troupe.config.settings.Setup;
import dev.troupe.state.model.FileRange;
import dev.troupe.state.model.Plan;
import dev.troupe.support.io.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Declares each key of a plan, once. The reader, the writer and both schemas follow from these declarations, in their
 * order. To add a key, add a component to its record in {@link Plan} and a declaration here.
 */
final class PlanKeys {
    private enum Kind {
        EDIT,
        INVESTIGATE
    }

    static final KeySet<Plan.Each> EACH = KeySet.of(
            Plan.Each.class,
            key(
                            "from",
                            TEXT,
                            "A command whose output names the files, such as a compiler. It runs again after each round.")
                    .planner("A command whose output names the files: a compiler, linter or test run"),
            key("glob", GLOBS.read((node, rules) -> ValueReaders.globs(node)).written(ValueType::oneOrList), "")
                    .planner(""),
            key("grep", regex(), "A Java regular expression that a file's content must match.")
                    .planner("A Java regular expression that a file's content must match"),
            key("per", count(PlanReader.MAX_PER_SHARD, Long::intValue), "Files to a shard.")
                    .planner("Files to a shard"),
            key("by", fileName(), "A shard stays within the nearest folder that holds a file of this name.")
                    .planner("The file name that marks a module"),
            key("order", TEXT, "A command that prints pairs, A B to a line: the file or folder A comes before B.")
                    .planner("A command that prints 'A B' lines: the path A is done before B"),
            key("rounds", count(100, Long::intValue), "How often the files of from may become shards. Default: 3.")
                    .planner("Of from. Default 3"),
            key("optional", FLAG.written(set -> set ? true : null), "No match is not a failure.")
                    .planner("No match is not a failure"));

    static final KeySet<Plan.Asks> LIMITS = KeySet.of(
            Plan.Asks.class,
            key("steps", count(1_000_000, Long::intValue), ""),
            key("time", DURATION, "").keptIn("millis"),
            key("tokens", count(1_000_000_000_000L, Long::longValue), "Such as 400000, 500k or 2M."),
            key("cost", DOLLARS, "US dollars.").keptIn("dollars"));

    static final KeySet<Plan.Task> TASK = KeySet.of(
                    Plan.Task.class,
                    key("id", id(), "").planner("Short: a-z, 0-9, - and _"),
                    key("kind", kind(), "An investigate task is read-only.")
                            .keptIn("readOnly")
                            .planner("investigate is read-only. Default edit"),
                    key("needs", needs(), "Tasks that must be done first.")
                            .planner("Ids of tasks that must be done first"),
                    key("title", TEXT, "The subject of the task's commit.").planner("Its commit's subject"),
                    key("prompt", PROSE, "The agent's brief.").planner("The agent's brief"),
                    key("run", TEXT, "A command that goes first. An agent starts only if it or the check fails.")
                            .planner("A command that does the task"),
                    key("check", TEXT, "A command that exits 0 only when the task is done.")
                            .planner("A command that exits 0 only when the task is done"),
                    key("scope", GLOBS, "Globs that the task may change.")
                            .planner("Globs that it may change. Default: all, or a shard's files"),
                    key("read", read(), "Files to show in the brief, each as path or path:10-80.")
                            .planner("Files to show in its brief: path or path:10-80"),
                    key("each", each(), "Splits the task into shards of tracked files.")
                            .planner("Split over the tracked files that match once its needs are done"),
                    key(
                                    "learn",
                                    FLAG.written(set -> set ? true : null),
                                    "Agents solve three shards, and a command that is learnt from them does the rest.")
                            .planner("Agents solve 3 shards, and a command learnt from their diffs does the rest."
                                    + " Needs each, prompt and check, and no run"),
                    key("limits", limits(), ""),
                    key(
                            "model",
                            checked(PlanReader::model).published("{'type': 'string', 'pattern': '^[a-z]+/.+'}"),
                            ""),
                    key(
                                    "role",
                                    checked(PlanReader::role),
                                    "Adds .troupe/roles/ROLE.md, and what that role remembers, to the brief.")
                            .planner(""))
            .requiring("id")
            .writingFirst("id", "kind", "needs", "each", "scope", "run", "check");

    static final KeySet<Plan> PLAN = KeySet.of(
                    Plan.class,
                    key("version", version(), "").keptIn(null),
                    key("goal", goal(), "What the plan achieves. Every agent reads it."),
                    key("guide", PROSE, "What all tasks have in common. It goes into every agent's cached prompt.")
                            .planner("What all tasks have in common. Every agent reads it"),
                    key("assumptions", TEXTS, "What was decided where the goal is silent. The summary shows them.")
                            .planner("Each choice that the goal left open, in a sentence for the user"),
                    key("keep_changes", keepChanges(), "In the planner's plan only: its own changes land first.")
                            .keptIn("keepChanges")
                            .planner("Land your own changes first. tasks may then be empty"),
                    key(
                            "params",
                            params(),
                            "Values for {{name}} in text and $name in commands. --set gives those that are null."),
                    key("setup", setup(), "Makes a worktree ready to build.")
                            .planner("Makes a fresh copy ready to build, such as npm ci"),
                    key("copy", PATHS, "Ignored files or folders that a worktree needs.")
                            .planner("Ignored files of the user's that a build needs. Needs approval"),
                    key("verify", TEXTS.written(ValueType::oneOrList), "Commands that must pass on the result.")
                            .planner("Commands that must pass on the whole result"),
                    key("allow", allow(), "Ways in which the result may fall short of its tests and still be verified.")
                            .planner("Only if the goal removes tests, or tests fail before any change. Needs approval"),
                    key(
                                    "protect",
                                    GLOBS,
                                    "Globs that no task and no repair may change. One with no slash holds at any depth.")
                            .planner("Globs that no task may change"),
                    key("keep_green", FLAG, "Verify must pass before each change lands.")
                            .keptIn("keepGreen")
                            .planner(
                                    "Verify must pass before each change lands. Only if each task leaves the project working"),
                    key("network", FLAG, "Whether the plan's commands may use the network in a sandbox.")
                            .planner("The plan's commands need the network. Needs approval"),
                    key("command_time", DURATION, "The time limit of setup, run, check and verify.")
                            .keptIn("commandMillis"),
                    key(
                                    "commit_message",
                                    checked((template, rules) -> CommitTemplate.check(template)),
                                    "A template for each commit's subject, over {{title}}, {{task}} and {{goal}}.")
                            .keptIn("commitMessage"),
                    key("tasks", tasks(), "").planner(""))
            .requiring("tasks");

    private PlanKeys() {}

    private static ValueType<String> regex() {
        return TEXT.read((node, rules) -> node.uncut().ifPresent(pattern -> pattern.parsed(PlanReader::regex)));
    }

    private static ValueType<Boolean> keepChanges() {
        return FLAG.written(set -> set ? true : null);
    }

    private static ValueType<List<String>> read() {
        return ValueType.list(node -> {
            node.items().forEach(item -> item.parsed(FileRange::parse));
            return ValueReaders.paths(node);
        });
    }

    private static ValueType<String> fileName() {
        return checked((name, rules) -> PlanReader.fileName(name));
    }

    private static ValueType<String> id() {
        return TEXT.read((node, rules) -> PlanReader.id(node))
                .published("{'type': 'string', 'pattern': '^" + PlanReader.ID
                        + "$', 'not': {'pattern': '^(planner|repair|answer|chat|q[0-9]+)$'}}");
    }

    private static ValueType<Boolean> kind() {
        return ValueType.of(node -> false, "{'type': 'string', 'enum': ['edit', 'investigate']}")
                .read((node, rules) ->
                        node.ifPresent(kind -> kind.choice(Kind.class)) == Kind.INVESTIGATE || rules.readOnly())
                .written(readOnly -> readOnly ? "investigate" : null);
    }

    private static ValueType<List<String>> needs() {
        return TEXTS.read((node, rules) -> node.texts().stream().distinct().toList())
                .written(ids -> ids.isEmpty() ? null : ids);
    }

    private static ValueType<Plan.Each> each() {
        return EACH.asValue()
                .read((node, rules) -> node.ifPresent(each -> PlanReader.each(each, rules)))
                .published("{'anyOf': [{'allOf': [%s], 'anyOf': [{'required': ['glob']}, {'required': ['grep']},"
                        + " {'required': ['from']}]}, {'type': ['string', 'array'], 'items': {'type': 'string'}}]}");
    }

    private static ValueType<Plan.Asks> limits() {
        return LIMITS.asValue()
                .read(PlanReader::limits)
                .written(asks -> asks.equals(Plan.Asks.NONE) ? null : LIMITS.write(asks));
    }

    /** {@link PlanReader} reads the version itself, before it refuses the keys of a newer one as unknown. */
    private static ValueType<Object> version() {
        return ValueType.<Object>of(node -> node, "{'const': " + PlanReader.VERSION + "}")
                .written(plan -> PlanReader.VERSION);
    }

    /** {@link PlanParams} reads them, since they are filled into the other keys first. */
    private static ValueType<Map<String, String>> params() {
        return ValueType.<Map<String, String>>of(
                        node -> Map.of(),
                        "{'type': 'object', 'propertyNames': {'pattern': '^" + PlanParams.NAME
                                + "$'}, 'additionalProperties': {'type': ['string', 'number', 'boolean', 'null']}}")
                .read((node, rules) -> null)
                .written(TreeMap::new);
    }

    private static ValueType<String> goal() {
        return TEXT.read((node, rules) -> (node.uncut().isPresent() ? node.text() : rules.goal()).strip());
    }

    private static ValueType<Setup> setup() {
        return ValueType.of(Setup::read, """
                        {'type': 'object', 'required': ['run'], 'properties': {
                          'run': {'type': 'string'},
                          'when': {'type': 'array', 'items': {'type': 'string'},
                                   'description': 'Globs of all files that it reads, such as lock files'},
                          'network': {'type': 'boolean', 'description': 'It downloads. Needs approval'}}}""").published("""
                        {'anyOf': [
                          {'type': ['string', 'array'], 'items': {'type': 'string'}},
                          {'type': 'object', 'additionalProperties': false, 'required': ['run'], 'properties': {
                            'run': {'type': 'string'},
                            'when': {'type': ['string', 'array'], 'items': {'type': 'string'},
                                     'description': 'Globs. Setup runs again only if these files differ.'},
                            'network': {'type': 'boolean',
                                        'description': 'Whether setup may use the network in a sandbox.'}}}]}""").written(PlanKeys::written);
    }

    private static Object written(Setup setup) {
        Map<String, Object> fields = new LinkedHashMap<>(Map.of("run", setup.run()));
        if (!setup.when().isEmpty()) {
            fields.put("when", new ArrayList<>(setup.when()));
        }
        if (setup.network() != null) {
            fields.put("network", setup.network());
        }
        return fields.size() == 1 ? setup.run() : fields;
    }

    private static ValueType<List<Allowance>> allow() {
        String one = Stream.of(Allowance.values())
                .map(Allowance::label)
                .collect(joining("', '", "{'type': 'string', 'enum': ['", "']}"));
        return ValueType.of(Allowance::read, "{'type': 'array', 'items': " + one + "}")
                .published("{'oneOf': [" + one + ", %s]}")
                .written(allowed -> allowed.stream().map(Allowance::label).toList());
    }

    private static ValueType<List<Plan.Task>> tasks() {
        String one = "{'$ref': '#/$defs/task', 'anyOf': [{'required': ['prompt']}, {'required': ['run']}]}";
        return new ValueType<List<Plan.Task>>(
                        PlanReader::tasks,
                        tasks -> tasks.stream().map(TASK::write).toList(),
                        kind -> Json.object().put("type", "array").set("items", TASK.schema(kind)))
                .published("{'anyOf': [{'type': 'array', 'minItems': 1, 'maxItems': " + PlanReader.MAX_TASKS
                        + ", 'items': " + one + "}, " + one + "]}");
    }
}
