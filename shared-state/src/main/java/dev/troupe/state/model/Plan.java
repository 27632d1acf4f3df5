package dev.troupe.state.model;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.config.settings.Allowance;
import dev.troupe.config.settings.Limits;
import dev.troupe.config.settings.Setup;
import dev.troupe.support.io.Records;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A checked plan. A null field was not given, so a plan that replaces another inherits it.
 *
 * <p>The components are the stored format. Build a plan, a task or an {@link Each} with its factory and
 * {@link Records#with}, never with its constructor, so that a new key breaks no caller.
 *
 * @param network whether its commands may use the network in a sandbox
 * @param guide what every agent is told in its system prompt
 * @param assumptions what its author decided where the goal was silent
 * @param keepChanges whether the files that the planner changed land before any task starts
 * @param params the value of each param, which is already filled into the plan's text
 * @param overrides the values that the user gave with {@code --set}, which a plan that replaces this one inherits
 * @param folder the value of {@code TROUPE_PLAN_DIR}
 */
public record Plan(
        String goal,
        @Nullable Setup setup,
        @Nullable List<String> copy,
        @Nullable List<String> verify,
        @Nullable List<String> protect,
        @Nullable Boolean keepGreen,
        @Nullable Boolean network,
        @Nullable Long commandMillis,
        @Nullable List<Allowance> allow,
        @Nullable String guide,
        @Nullable List<String> assumptions,
        boolean keepChanges,
        @Nullable Map<String, String> params,
        @Nullable Map<String, String> overrides,
        @Nullable String folder,
        @Nullable String commitMessage,
        List<Task> tasks) {

    public static Plan of(String goal, List<Task> tasks) {
        return Records.create(Plan.class, Map.of("goal", goal, "tasks", tasks));
    }

    /** @param scope null for the default: everything, or for a shard only its files */
    public record Task(
            String id,
            boolean readOnly,
            List<String> needs,
            @Nullable String prompt,
            @Nullable String run,
            @Nullable String check,
            @Nullable List<String> scope,
            @Nullable List<String> read,
            @Nullable Each each,
            boolean learn,
            Asks limits,
            @Nullable String title,
            @Nullable String model,
            @Nullable String role) {

        /** Whether its files are listed again once its shards are done. A read-only task could not shorten the list. */
        public boolean hasRounds() {
            return each != null && each.from() != null && !readOnly;
        }

        /** The commands that list and order its files. */
        public List<String> eachCommands() {
            return each == null
                    ? List.of()
                    : Stream.concat(Stream.ofNullable(each.from()), Stream.ofNullable(each.order()))
                            .toList();
        }

        public static Task prompted(String id, boolean readOnly, String prompt) {
            return Records.create(
                    Task.class,
                    Map.of("id", id, "readOnly", readOnly, "needs", List.of(), "prompt", prompt, "limits", Asks.NONE));
        }
    }

    /** Which files a task is split over. */
    public record Each(
            List<String> glob,
            @Nullable String grep,
            int per,
            @Nullable String by,
            boolean optional,
            @Nullable String from,
            @Nullable String order,
            @Nullable Integer rounds) {
        private static final int DEFAULT_ROUNDS = 3;

        public int maxRounds() {
            return requireNonNullElse(rounds, DEFAULT_ROUNDS);
        }

        public static Each of(List<String> glob, int per) {
            return Records.create(Each.class, Map.of("glob", glob, "per", per));
        }
    }

    /** The limits that a task sets for itself. */
    public record Asks(
            @Nullable Integer steps,
            @Nullable Long millis,
            @Nullable Long tokens,
            @Nullable Double dollars) {
        public static final Asks NONE = new Asks(null, null, null, null);

        public Asks atMost(Limits max) {
            return new Asks(
                    steps == null ? null : Math.min(steps, max.steps()),
                    millis == null ? null : Math.min(millis, max.millis()),
                    tokens == null ? null : Math.min(tokens, max.tokens()),
                    dollars == null ? null : Math.min(dollars, max.dollars()));
        }

        public Limits over(Limits defaults) {
            return new Limits(
                    requireNonNullElse(steps, defaults.steps()),
                    requireNonNullElse(millis, defaults.millis()),
                    requireNonNullElse(tokens, defaults.tokens()),
                    requireNonNullElse(dollars, defaults.dollars()));
        }
    }
}
