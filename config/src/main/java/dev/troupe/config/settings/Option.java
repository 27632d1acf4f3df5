package dev.troupe.config.settings;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.document.ValueReaders;
import dev.troupe.config.models.Effort;
import dev.troupe.config.models.Models;
import dev.troupe.support.io.Json;
import dev.troupe.support.log.LogLevel;
import dev.troupe.support.text.HostPort;
import java.util.EnumSet;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Every setting. Each is a flag, a {@code TROUPE_*} variable and a key in YAML config. */
public enum Option {
    JSON(Type.SWITCH, "", null, "Print JSON."),
    MODEL(Type.MODEL, "PROVIDER/ID", null, "The agents' model. Default: that of the provider whose key is set."),
    PLANNER_MODEL(Type.MODEL, "PROVIDER/ID", null, "The model that plans and answers. Default: --model."),
    STRONGER_MODEL(Type.MODEL, "PROVIDER/ID", null, "A task that fails starts once more, on this model."),
    EFFORT(
            Type.EFFORT,
            "LEVEL",
            null,
            "How hard models think: none, minimal, low, medium, high, xhigh or max. Default: the provider's."),
    BASE_URL(Type.TEXT, "URL", null, "The provider's address."),
    VERIFY(Type.COMMANDS, "CMD", null, "The check of the whole result. Repeatable."),
    ALLOW(
            Type.ALLOWANCES,
            "fewer-tests|known-failures",
            null,
            "Verify a result on which fewer tests pass, or some fail as they did on the base. Repeatable."),
    REPAIRS(Type.ROUNDS, "N", "3", "Rounds of repair when verify is red."),
    REPLANS(Type.ROUNDS, "N", "1", "Times that the planner may replace unfinished tasks."),
    REVIEW(
            Type.REVIEW,
            "on|off",
            null,
            "Whether an agent reviews the result against the goal. Default: on for a goal, off for a plan."),
    SETUP(Type.SETUP, "CMD", null, "Makes a worktree ready to build."),
    COPY(Type.PATHS, "PATH", null, "An ignored file or folder that each worktree needs. Repeatable."),
    COMMAND_TIME(Type.DURATION, "TIME", "30m", "The time limit of setup, run, check and verify."),
    SAMPLE(Type.COUNT, "N", null, "Run N shards of each task, then pause with an estimate for the rest."),
    PARALLEL(Type.COUNT, "N", "4", "Tasks at once. On a cluster the default is every slot."),
    AGENT_STEPS(Type.COUNT, "N", "60", "Model calls for each agent."),
    AGENT_TIME(Type.DURATION, "TIME", "30m", "Time for each agent."),
    AGENT_TOKENS(Type.TOKENS, "N", "3000000", "Tokens for each agent."),
    AGENT_COST(Type.DOLLARS, "USD", "5", "Dollars for each agent."),
    MAX_TIME(Type.DURATION, "TIME", "12h", "Time for the whole run."),
    MAX_TOKENS(Type.TOKENS, "N", "100000000", "Tokens for the whole run."),
    MAX_COST(Type.DOLLARS, "USD", "50", "Dollars for the whole run."),
    MAX_AGENTS(Type.COUNT, "N", "2000", "Agents that call a model in the whole run."),
    CONTEXT_TOKENS(
            Type.TOKENS,
            "N",
            null,
            "The most that one request may hold. Default: 64,000; to plan and answer, 128,000."),
    OUTAGE_TIME(Type.DURATION, "TIME", "75s", "How long a failing provider is retried before the run pauses."),
    APPROVE(Type.APPROVE, "ask|auto|never", "ask", "How requests for approval are answered."),
    SANDBOX(Type.SANDBOX, "auto|on|off", "auto", "Whether commands run in a sandbox."),
    READABLE(Type.HOST_PATHS, "PATH", null, "Let sandboxed commands read this file or folder. Repeatable."),
    WRITABLE(Type.HOST_PATHS, "PATH", null, "Let them write to this folder, privately, like a cache. Repeatable."),
    NETWORK(Type.SWITCH, "", null, "Give setup, run, check and verify the network in the sandbox."),
    ENV(Type.NAMES, "NAME", null, "Let a secret-looking variable through to commands. Repeatable."),
    LOG_LEVEL(Type.LOG_LEVEL, "error|warn|info|debug", "info", "How much goes into the log file."),
    INCLUDE_DIRTY(Type.SWITCH, "", null, "Start from the working tree, not from HEAD."),
    CLUSTER(
            Type.TEXT,
            "DIR",
            null,
            "The cluster's certificates. A run hands its tasks to the nodes; off keeps them here."),
    LISTEN(Type.ADDRESS, "HOST:PORT", null, "Where the cluster's other members reach this one."),
    JOIN(Type.ADDRESSES, "HOST:PORT", null, "A node of the cluster. Repeatable."),
    SLOTS(Type.COUNT, "N", "4", "Tasks at once on this node.");

    private enum Type {
        SWITCH,
        TEXT,
        MODEL,
        EFFORT,
        COMMANDS,
        PATHS,
        HOST_PATHS,
        NAMES,
        ADDRESS,
        ADDRESSES,
        ALLOWANCES,
        SETUP,
        ROUNDS,
        COUNT,
        TOKENS,
        DOLLARS,
        DURATION,
        APPROVE,
        SANDBOX,
        REVIEW,
        LOG_LEVEL
    }

    private final Type type;
    private final String label;
    private final @Nullable String fallback;
    private final String help;

    Option(Type type, String label, @Nullable String fallback, String help) {
        this.type = type;
        this.label = label;
        this.fallback = fallback;
        this.help = help;
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public String flag() {
        return "--" + key();
    }

    public String variable() {
        return "TROUPE_" + name();
    }

    public String label() {
        return label;
    }

    public String help() {
        return fallback == null ? help : help + " Default: " + fallback + ".";
    }

    public boolean isSwitch() {
        return type == Type.SWITCH;
    }

    boolean isRepeatable() {
        return type == Type.COMMANDS || splitsOnCommas();
    }

    boolean splitsOnCommas() {
        return type == Type.PATHS
                || type == Type.HOST_PATHS
                || type == Type.NAMES
                || type == Type.ADDRESSES
                || type == Type.ALLOWANCES;
    }

    boolean isLimit() {
        return EnumSet.range(Type.ROUNDS, Type.DURATION).contains(type) && this != SLOTS && this != SAMPLE;
    }

    @Nullable
    JsonNode defaultValue() {
        return fallback == null ? null : read(DocumentNode.scalar(flag(), fallback));
    }

    /** Checks a value, and returns it in the form that a journal stores. Durations become milliseconds. */
    JsonNode read(DocumentNode node) {
        Object value = switch (type) {
            case SWITCH -> node.flag();
            case TEXT -> node.text().strip();
            case MODEL -> node.parsed(model -> Models.checkName(model.strip()));
            case EFFORT -> node.choice(Effort.class).name();
            case COMMANDS, HOST_PATHS -> node.texts();
            case NAMES -> ValueReaders.variableNames(node);
            case PATHS -> ValueReaders.paths(node);
            case ADDRESS -> node.parsed(HostPort::parse).toString();
            case ADDRESSES ->
                node.items().stream()
                        .map(item -> item.parsed(HostPort::parse).toString())
                        .toList();
            case ALLOWANCES -> Allowance.read(node);
            case SETUP -> Setup.read(node);
            case ROUNDS -> node.whole(0, 100);
            case COUNT -> node.whole(1, 1_000_000);
            case TOKENS -> node.whole(1, 1_000_000_000_000L);
            case DOLLARS -> node.dollars();
            case DURATION -> node.millis();
            case APPROVE -> node.choice(ApprovalMode.class).name();
            case SANDBOX -> node.choice(SandboxMode.class).name();
            case REVIEW -> node.choice(ReviewMode.class).name();
            case LOG_LEVEL -> node.choice(LogLevel.class).name();
        };
        return Json.MAPPER.valueToTree(value);
    }
}
