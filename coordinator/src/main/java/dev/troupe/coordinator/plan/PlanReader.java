package dev.troupe.coordinator.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.agent.context.Instructions;
import dev.troupe.agent.files.SearchPatterns;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.document.ValueReaders;
import dev.troupe.config.models.Models;
import dev.troupe.config.settings.Allowance;
import dev.troupe.config.settings.Setup;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.AgentIds;
import dev.troupe.support.glob.Globs;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Turns what a person or the planner wrote into a plan, or says what is wrong and where. */
public final class PlanReader {
    public static final int MAX_TASKS = 10_000;
    public static final int MAX_PER_SHARD = 5_000;
    static final List<String> PLAN_KEYS = List.of(
            "version",
            "goal",
            "setup",
            "copy",
            "verify",
            "allow",
            "protect",
            "keep_green",
            "network",
            "command_time",
            "tasks");
    static final List<String> TASK_KEYS =
            List.of("id", "kind", "needs", "prompt", "run", "check", "scope", "each", "limits", "model", "role");
    static final List<String> EACH_KEYS = List.of("glob", "grep", "per", "by", "optional");
    private static final int VERSION = 1;
    private static final int DEFAULT_PER_SHARD = 20;
    private static final Pattern ID = Pattern.compile("[a-z][a-z0-9_-]{0,39}");

    private enum Kind {
        EDIT,
        INVESTIGATE
    }

    private final PlanConstraints rules;

    public PlanReader(PlanConstraints rules) {
        this.rules = rules;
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
        root.allowOnly(PLAN_KEYS);
        Plan plan = new Plan(
                requireNonNullElse(root.get("goal").uncut().ifPresent(DocumentNode::text), rules.goal())
                        .strip(),
                root.get("setup").ifPresent(Setup::read),
                root.get("copy").ifPresent(ValueReaders::paths),
                root.get("verify").ifPresent(DocumentNode::texts),
                root.get("protect").ifPresent(ValueReaders::globs),
                root.get("keep_green").ifPresent(DocumentNode::flag),
                root.get("network").ifPresent(DocumentNode::flag),
                root.get("command_time").ifPresent(DocumentNode::millis),
                root.get("allow").ifPresent(Allowance::read),
                tasks(root.get("tasks")));
        if (Boolean.TRUE.equals(plan.keepGreen())
                && !rules.hasVerify()
                && (plan.verify() == null || plan.verify().isEmpty())) {
            throw root.get("keep_green").error("keep_green needs a command to keep green. Add 'verify'.");
        }
        return plan;
    }

    private List<Plan.Task> tasks(DocumentNode list) {
        if (list.items().isEmpty()) {
            throw list.error("the plan has no tasks. Add one under 'tasks', with an 'id' and a 'run' or a 'prompt'.");
        }
        if (list.items().size() > MAX_TASKS) {
            throw list.error("the plan has " + Text.number(list.items().size()) + " tasks, and the limit is "
                    + Text.number(MAX_TASKS) + ". Use 'each' to split one task over many files.");
        }
        Map<String, Plan.Task> tasks = new LinkedHashMap<>();
        Map<String, DocumentNode> nodes = new HashMap<>();
        for (DocumentNode node : list.items()) {
            Plan.Task task = task(node);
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

    private Plan.Task task(DocumentNode node) {
        node.allowOnly(TASK_KEYS);
        String id = id(node);
        String prompt = node.get("prompt").uncut().ifPresent(DocumentNode::text);
        String run = node.get("run").ifPresent(DocumentNode::text);
        if (prompt == null && run == null) {
            throw node.error("the task '" + id + "' has nothing to do. Give it a 'prompt', a 'run' command, or both.");
        }
        return new Plan.Task(
                id,
                node.get("kind").ifPresent(kind -> kind.choice(Kind.class)) == Kind.INVESTIGATE || rules.readOnly(),
                node.get("needs").texts().stream().distinct().toList(),
                prompt,
                run,
                node.get("check").ifPresent(DocumentNode::text),
                node.get("scope").ifPresent(ValueReaders::globs),
                node.get("each").ifPresent(PlanReader::each),
                limits(node.get("limits")),
                node.get("model").ifPresent(model -> model.parsed(this::model)),
                node.get("role").ifPresent(role -> role.parsed(this::role)));
    }

    private static String id(DocumentNode task) {
        DocumentNode node = task.get("id");
        if (!node.isPresent()) {
            throw task.error("this task has no 'id'. Give it a short name, such as rename-api.");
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

    private static Plan.Each each(DocumentNode node) {
        if (!node.isMap()) {
            return new Plan.Each(ValueReaders.globs(node), null, DEFAULT_PER_SHARD, null, false);
        }
        node.allowOnly(EACH_KEYS);
        String grep = node.get("grep").uncut().ifPresent(pattern -> pattern.parsed(PlanReader::regex));
        List<String> glob = ValueReaders.globs(node.get("glob"));
        if (glob.isEmpty() && grep == null) {
            throw node.error("'each' needs a 'glob', a 'grep', or both.");
        }
        String by = node.get("by").ifPresent(name -> name.parsed(PlanReader::fileName));
        long per = requireNonNullElse(node.get("per").ifPresent(count -> count.whole(1, MAX_PER_SHARD)), (long)
                (by == null ? DEFAULT_PER_SHARD : MAX_PER_SHARD));
        return new Plan.Each(
                glob.isEmpty() ? List.of("**") : glob,
                grep,
                (int) per,
                by,
                node.get("optional").flag());
    }

    private static String regex(String text) {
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

    private static String fileName(String text) {
        if (text.contains("/")) {
            throw new UserError("'by' takes a file's name, such as pom.xml, with no folder.");
        }
        Globs.of(List.of(text));
        return text;
    }

    private Plan.Asks limits(DocumentNode node) {
        node.allowOnly(List.of("steps", "time", "tokens", "cost"));
        Plan.Asks asks = new Plan.Asks(
                node.get("steps").ifPresent(steps -> (int) steps.whole(1, 1_000_000)),
                node.get("time").ifPresent(DocumentNode::millis),
                node.get("tokens").ifPresent(tokens -> tokens.whole(1, 1_000_000_000_000L)),
                node.get("cost").ifPresent(DocumentNode::dollars));
        return rules.ceiling() == null ? asks : asks.atMost(rules.ceiling());
    }

    private String model(String name) {
        rules.modelCheck().accept(Models.checkName(name));
        return name;
    }

    private String role(String name) {
        if (!rules.roles().contains(name)) {
            throw new UserError("there is no role '" + Text.line(name, 60) + "'." + Text.suggestion(name, rules.roles())
                    + " A role is a file " + Instructions.ROLES + "NAME.md.");
        }
        return name;
    }
}
