package dev.troupe.app.view;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.troupe.config.settings.Limits;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.state.model.LimitReached;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.model.Usage;
import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.AgentView;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Durations;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Suggests the flags that let a run go on after it met a limit, and refuses values that would not. */
public final class HigherLimits {
    private static final long MORE_TOKENS = 50_000;
    private static final long MORE_MILLIS = 600_000;
    private static final long MORE_STEPS = 10;
    private static final double MORE_DOLLARS = 2;

    private final RunState state;
    private final Settings settings;

    public HigherLimits(RunState state) {
        this.state = state;
        this.settings = Settings.defaults().resuming(state.options());
    }

    /** Suggests at least twice the limit of the whole run that paused it, if one did. */
    Map<Option, String> ofRun() {
        LimitReached reached = reached();
        if (reached == null) {
            return Map.of();
        }
        Option option = reached.kind().option();
        double now = Math.max(used(reached.kind()), settings.dollars(option));
        double shortfall = Math.ceil(reached.needed() - now);
        String higher = switch (reached.kind()) {
            case TIME -> time((long) now);
            case TOKENS -> count((long) now, Math.max(MORE_TOKENS, (long) shortfall));
            case COST -> dollars(now, Math.max(MORE_DOLLARS, shortfall));
            case AGENTS -> count((long) now, state.tasks().size() + settings.count(Option.REPAIRS));
        };
        return Map.of(option, higher);
    }

    /** Suggests at least twice each limit that stopped the planner or a task, unless the task set that limit itself. */
    Map<Option, String> ofAgents() {
        Set<String> met = new TreeSet<>();
        state.tasks().unfinished().stream()
                .filter(task -> task.status() == TaskStatus.LIMIT && !metItsOwnLimit(task))
                .forEach(task -> met.add(limitOf(task)));
        AgentView planner = state.agents().find(AgentIds.PLANNER);
        if ((state.planning().accepted().isEmpty() || state.planning().exhausted())
                && planner != null
                && planner.ended() != null
                && planner.ended().limit() != null) {
            met.add(planner.ended().limit());
        }
        Limits limits = settings.agentLimits();
        Map<Option, String> higher = new LinkedHashMap<>();
        for (String limit : met) {
            switch (limit) {
                case "steps" -> higher.put(Option.AGENT_STEPS, count(limits.steps(), MORE_STEPS));
                case "time" -> higher.put(Option.AGENT_TIME, time(limits.millis()));
                case "tokens" -> higher.put(Option.AGENT_TOKENS, count(limits.tokens(), MORE_TOKENS));
                default -> higher.put(Option.AGENT_COST, dollars(limits.dollars(), MORE_DOLLARS));
            }
        }
        return higher;
    }

    /** Writes limits as flags, each with a space before it. */
    static String flags(Map<Option, String> limits) {
        return limits.entrySet().stream()
                .map(limit -> " " + limit.getKey().flag() + " " + limit.getValue())
                .collect(joining());
    }

    /** Gives limits by their options' names. */
    static Map<String, String> named(Map<Option, String> limits) {
        Map<String, String> named = new LinkedHashMap<>();
        limits.forEach((option, value) -> named.put(option.key(), value));
        return named;
    }

    /**
     * Refuses a new limit that would stop the run again at once, or its agents where they stopped before.
     *
     * @param given the options of {@code next} that the user has just chosen
     */
    public void check(Settings next, Set<Option> given) {
        LimitReached reached = reached();
        for (LimitReached.Kind kind : LimitReached.Kind.values()) {
            Option option = kind.option();
            double value = next.dollars(option);
            boolean met = reached != null && reached.kind() == kind;
            // Agents that the run has already do not count against a new call, so only a limit that was met can be too
            // low.
            boolean spent = kind != LimitReached.Kind.AGENTS && value <= used(kind);
            if (given.contains(option)
                    && (spent || (met && value < requireNonNull(reached).needed()))) {
                throw new UserError(option.flag() + " " + SettingsView.typed(next, option)
                        + " would pause the run again at once: it has used " + describeUse(kind)
                        + (spent ? "" : ", and its next call needs more room than that leaves")
                        + ". Give a higher value"
                        + (met ? ", such as " + ofRun().get(option) : "") + ".");
            }
        }
        ofAgents().forEach((option, higher) -> {
            if (given.contains(option) && next.dollars(option) <= settings.dollars(option)) {
                throw new UserError(option.flag() + " " + SettingsView.typed(next, option)
                        + " is no higher than the limit of "
                        + SettingsView.typed(settings, option) + " that stopped an agent. Give a higher value, such as "
                        + higher + ", or leave it out to try again with the same limit.");
            }
        });
    }

    private @Nullable LimitReached reached() {
        return state.ended() == null ? null : state.ended().limit();
    }

    private double used(LimitReached.Kind kind) {
        Usage usage = state.agents().usage();
        return switch (kind) {
            case TIME -> (double) state.activeMillis();
            case TOKENS -> (double) usage.tokens();
            case COST -> requireNonNullElse(usage.costUsd(), 0.0);
            case AGENTS -> (double) state.agents().enrolled().size();
        };
    }

    private String describeUse(LimitReached.Kind kind) {
        double used = used(kind);
        return switch (kind) {
            case TIME -> Durations.rounded((long) used);
            case TOKENS -> Text.count((long) used, "token");
            case COST -> Text.dollars(used);
            case AGENTS -> Text.count((long) used, "agent");
        };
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

    private static String dollars(double limit, double more) {
        return Long.toString((long) Math.ceil(limit + Math.max(limit, more)));
    }
}
