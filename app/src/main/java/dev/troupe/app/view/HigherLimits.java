package dev.troupe.app.view;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.troupe.config.settings.Limits;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.model.Usage;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Durations;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Suggests the flags that let a run go on after it met a limit. Each flag at least doubles its limit. */
final class HigherLimits {
    private static final long MORE_TOKENS = 500_000;
    private static final long MORE_MILLIS = 600_000;
    private static final long MORE_STEPS = 10;
    private static final double MORE_DOLLARS = 2;

    private final RunState state;
    private final Settings settings;

    HigherLimits(RunState state) {
        this.state = state;
        this.settings = Settings.defaults().resuming(state.options());
    }

    /**
     * Returns flags for the limits of the whole run that the reason for its pause names. Each has a space before it.
     */
    String ofRun(String reason) {
        Usage usage = state.agents().usage();
        Map<Option, String> higher = new EnumMap<>(Option.class);
        higher.put(Option.MAX_TIME, time(Math.max(state.activeMillis(), settings.amount(Option.MAX_TIME))));
        higher.put(Option.MAX_TOKENS, count(Math.max(usage.tokens(), settings.amount(Option.MAX_TOKENS)), MORE_TOKENS));
        higher.put(
                Option.MAX_COST,
                dollars(Math.max(requireNonNullElse(usage.costUsd(), 0.0), settings.dollars(Option.MAX_COST))));
        higher.put(
                Option.MAX_AGENTS,
                count(
                        Math.max(state.agents().enrolled().size(), settings.count(Option.MAX_AGENTS)),
                        state.tasks().size() + settings.count(Option.REPAIRS)));
        return higher.entrySet().stream()
                .filter(limit -> reason.contains(limit.getKey().flag()))
                .map(limit -> " " + limit.getKey().flag() + " " + limit.getValue())
                .collect(joining());
    }

    /**
     * Returns flags for the limits that stopped the planner or an unfinished task, unless the task set that limit
     * itself.
     */
    String ofAgents() {
        Set<String> met = new TreeSet<>();
        state.tasks().unfinished().stream()
                .filter(task -> task.status() == TaskStatus.LIMIT && !metItsOwnLimit(task))
                .forEach(task -> met.add(limitOf(task)));
        AgentView planner = state.agents().find(AgentIds.PLANNER);
        if (state.planning().accepted().isEmpty()
                && planner != null
                && planner.ended() != null
                && planner.ended().limit() != null) {
            met.add(planner.ended().limit());
        }
        Limits limits = settings.agentLimits();
        return met.stream()
                .map(limit -> " --agent-" + limit + " "
                        + switch (limit) {
                            case "steps" -> count(limits.steps(), MORE_STEPS);
                            case "time" -> time(limits.millis());
                            case "tokens" -> count(limits.tokens(), MORE_TOKENS);
                            default -> dollars(limits.dollars());
                        })
                .collect(joining());
    }

    /** Returns whether the task met a limit that the plan gave it. No flag can raise such a limit. */
    static boolean metItsOwnLimit(TaskState task) {
        Plan.Asks own = task.spec().limits();
        return switch (limitOf(task)) {
            case "steps" -> own.steps() != null;
            case "time" -> own.millis() != null;
            case "tokens" -> own.tokens() != null;
            case "cost" -> own.dollars() != null;
            default -> false;
        };
    }

    private static String limitOf(TaskState task) {
        return task.ending() == null ? "" : requireNonNullElse(task.ending().limit(), "");
    }

    private static String count(long limit, long more) {
        return Long.toString(limit + Math.max(limit, more));
    }

    private static String time(long millis) {
        return Durations.exact((millis + Math.max(millis, MORE_MILLIS)) / 60_000 * 60_000);
    }

    private static String dollars(double limit) {
        return Long.toString((long) Math.ceil(limit + Math.max(limit, MORE_DOLLARS)));
    }
}
