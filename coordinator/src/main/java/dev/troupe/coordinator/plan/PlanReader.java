package dev.troupe.coordinator.plan;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.context.Instructions;
import dev.troupe.agent.files.SearchPatterns;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.document.ValueReaders;
import dev.troupe.config.models.Models;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.AgentIds;
import dev.troupe.support.glob.Globs;
import dev.troupe.support.io.Records;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Turns what a person or the planner wrote into a plan, or says what is wrong and where. {@link PlanKeys} reads the
 * keys one by one. This class has the checks that are too long to declare there, and those that span several keys.
 */
public final class PlanReader {
    public static final int MAX_TASKS = 10_000;
    public static final int MAX_PER_SHARD = 5_000;
    static final int VERSION = 1;
    static final Pattern ID = Pattern.compile("[a-z][a-z0-9_-]{0,39}");
    private static final int DEFAULT_PER_SHARD = 20;

    private final PlanConstraints rules;
    private final boolean mayKeepChanges;

    /** Only a model's plan, which is one with a ceiling on its limits, may have {@code keep_changes}. */
    public PlanReader(PlanConstraints rules) {
        this(rules, rules.ceiling() != null);
    }

    public PlanReader(PlanConstraints rules, boolean mayKeepChanges) {
        this.rules = rules;
        this.mayKeepChanges = mayKeepChanges;
    }

    public Plan read(DocumentNode root) {
        if (!root.isMap()) {
            throw root.error(
                    "a plan is a set of keys, with at least 'tasks:' and a task under it that has an 'id' and a 'run' or a 'prompt'.");
        }
        Long version = root.get("version").ifPresent(node -> node.whole(1, 1_000_000));
        if (version != null && version > VERSION) {
            throw root.get("version")
                    .error("this plan has version " + version + ", and this Troupe reads version " + VERSION
                            + ". Upgrade Troupe.");
        }
        Plan plan = PlanKeys.PLAN.read(root, rules);
        if (plan.keepChanges() && !mayKeepChanges) {
            throw root.get("keep_changes").error("only the planner has changes to keep. Remove 'keep_changes'.");
        }
        if (plan.tasks().isEmpty() && !plan.keepChanges()) {
            throw root.get("tasks")
                    .error("the plan has no tasks. Add one under 'tasks', with an 'id' and a 'run' or a 'prompt'.");
        }
        if (Boolean.TRUE.equals(plan.keepGreen())
                && !rules.hasVerify()
                && (plan.verify() == null || plan.verify().isEmpty())) {
            throw root.get("keep_green").error("keep_green needs a command to keep green. Add 'verify'.");
        }
        return plan;
    }

    static List<Plan.Task> tasks(DocumentNode list, PlanConstraints rules) {
        if (list.items().size() > MAX_TASKS) {
            throw list.error("the plan has " + Text.number(list.items().size()) + " tasks, and the limit is "
                    + Text.number(MAX_TASKS) + ". Use 'each' to split one task over many files.");
        }
        Map<String, Plan.Task> tasks = new LinkedHashMap<>();
        Map<String, DocumentNode> nodes = new HashMap<>();
        for (DocumentNode node : list.items()) {
            Plan.Task task = task(node, rules);
            if (tasks.put(task.id(), task) != null) {
                throw node.get("id").error("two tasks have the id '" + task.id() + "'. Give each its own.");
            }
            nodes.put(task.id(), node);
        }
        for (DocumentNode node : list.items()) {
            for (DocumentNode need : node.get("needs").items()) {
                if (!tasks.containsKey(need.text()) && !rules.done().contains(need.text())) {
                    String hint = Text.suggestion(need.text(), tasks.keySet());
                    throw need.error("'" + node.get("id").text() + "' needs '" + Text.line(need.text(), 60)
                            + "', and no task has that id."
                            + (hint.isEmpty() ? " Add that task, or remove the need." : hint));
                }
            }
        }
        List<String> cycle = DependencyCycles.find(tasks);
        if (!cycle.isEmpty()) {
            throw requireNonNull(nodes.get(cycle.get(0)))
                    .get("needs")
                    .error("these tasks wait for each other in a cycle: "
                            + Text.clipMiddle(String.join(" -> ", cycle), 400) + ". Remove one of those needs.");
        }
        return List.copyOf(tasks.values());
    }

    private static Plan.Task task(DocumentNode node, PlanConstraints rules) {
        Plan.Task task = PlanKeys.TASK.read(node, rules);
        if (task.prompt() == null && task.run() == null) {
            throw node.error(
                    "the task '" + task.id() + "' has nothing to do. Give it a 'prompt', a 'run' command, or both.");
        }
        if (task.learn() && (task.each() == null || task.check() == null || task.run() != null || task.readOnly())) {
            throw node.get("learn")
                    .error("'learn' is for a task that edits, and has 'each', a 'prompt', a 'check' and no 'run'."
                            + " The check finds the shards that the learnt command leaves to agents.");
        }
        return task;
    }

    static String id(DocumentNode node) {
        if (!node.isPresent()) {
            throw node.error("this task has no 'id'. Give it a short name, such as rename-api.");
        }
        if (!ID.matcher(node.text()).matches()) {
            throw node.error("'" + Text.line(node.text(), 60)
                    + "' is not a valid id. Use up to 40 of a-z, 0-9, - and _, starting with a letter.");
        }
        if (AgentIds.isReserved(node.text())) {
            throw node.error("the id '" + node.text()
                    + "' is reserved (as are planner, repair, answer, chat and q1, q2...). Choose another.");
        }
        return node.text();
    }

    /** Globs alone may stand for the keys of {@code each}. */
    static Plan.Each each(DocumentNode node, PlanConstraints rules) {
        Plan.Each each = node.isMap()
                ? PlanKeys.EACH.read(node, rules)
                : Records.with(
                        PlanKeys.EACH.read(DocumentNode.scalar("each", null), rules), "glob", ValueReaders.globs(node));
        if (node.isMap() && each.glob().isEmpty()) {
            if (each.grep() == null && each.from() == null) {
                throw node.error("'each' needs a 'glob', a 'grep' or a 'from'.");
            }
            each = Records.with(each, "glob", List.of("**"));
        }
        if (each.rounds() != null && each.from() == null) {
            throw node.get("rounds")
                    .error("'rounds' counts the runs of a 'from' command. Add one, or remove 'rounds'.");
        }
        return each.per() > 0 ? each : Records.with(each, "per", each.by() == null ? DEFAULT_PER_SHARD : MAX_PER_SHARD);
    }

    static String regex(String text) {
        if (text.indexOf('\b') >= 0) {
            throw new UserError(
                    "in double quotes \\b is a backspace, not a word boundary. Use single quotes, or write \\\\b.");
        }
        try {
            SearchPatterns.compile(text, 0);
            return text;
        } catch (PatternSyntaxException e) {
            throw new UserError(
                    "'" + Text.line(text, 60) + "' is not a Java regular expression: " + e.getDescription()
                            + ". Put \\ before a literal ( [ { * + ? or dot.",
                    e);
        }
    }

    static String fileName(String text) {
        if (text.contains("/")) {
            throw new UserError("'by' takes a file's name, such as pom.xml, with no folder.");
        }
        Globs.of(List.of(text));
        return text;
    }

    static Plan.Asks limits(DocumentNode node, PlanConstraints rules) {
        Plan.Asks asks = PlanKeys.LIMITS.read(node, rules);
        return rules.ceiling() == null ? asks : asks.atMost(rules.ceiling());
    }

    static String model(String name, PlanConstraints rules) {
        rules.modelCheck().accept(Models.checkName(name));
        return name;
    }

    static String role(String name, PlanConstraints rules) {
        if (!rules.roles().contains(name)) {
            throw new UserError("there is no role '" + Text.line(name, 60) + "'." + Text.suggestion(name, rules.roles())
                    + " A role is a file " + Instructions.ROLES + "NAME.md.");
        }
        return name;
    }
}
