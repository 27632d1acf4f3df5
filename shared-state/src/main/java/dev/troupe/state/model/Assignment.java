package dev.troupe.state.model;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.config.settings.Limits;
import dev.troupe.support.io.Records;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that an agent is given to start with.
 *
 * @param base the commit that it starts from
 * @param system the prompt's stable prefix
 * @param brief null if the task is only a command
 * @param topic the task in its author's words, by which memories are found
 * @param model null for the run's own
 * @param lesson null unless it is to learn a command
 */
public record Assignment(
        Duty duty,
        String base,
        String system,
        @Nullable String brief,
        String topic,
        Bounds bounds,
        Commands commands,
        Limits limits,
        @Nullable String model,
        @Nullable String role,
        @Nullable Reading reading,
        @Nullable Lesson lesson) {

    /** An assignment whose brief quotes nothing. */
    public Assignment(
            Duty duty,
            String base,
            String system,
            @Nullable String brief,
            String topic,
            Bounds bounds,
            Commands commands,
            Limits limits,
            @Nullable String model,
            @Nullable String role) {
        this(duty, base, system, brief, topic, bounds, commands, limits, model, role, null, null);
    }

    public Assignment withReading(Reading quoted) {
        return Records.with(this, "reading", quoted);
    }

    /** Whether its changes to files are recorded. A planner's are if it was given a scope. */
    public boolean mayEdit() {
        return duty == Duty.EDIT || (duty == Duty.PLAN && !bounds.scope().isEmpty());
    }

    public Assignment withLimits(Limits others) {
        return Records.with(this, "limits", others);
    }

    /** What an agent is for, which decides its tools. */
    public enum Duty {
        EDIT,
        INVESTIGATE,
        PLAN,
        REVIEW,
        LEARN,
        ANSWER
    }

    /**
     * What an agent may change: {@code files} and what {@code scope} matches, except for what {@code protect} matches.
     *
     * @param files a shard's files, which are also the {@code "$@"} of its commands
     * @param scripts the scripts that verify and the task's check execute. A model may change a tracked one only if
     *     {@code files} or {@code scope} names it.
     * @param runByModel whether a model wrote the task's {@code run} command, which then may not change the scripts
     *     either
     */
    public record Bounds(
            List<String> files, List<String> scope, List<String> protect, List<String> scripts, boolean runByModel) {
        public static final Bounds NOTHING = new Bounds(List.of(), List.of(), List.of());

        /** Older journals have no scripts. */
        public Bounds {
            scripts = requireNonNullElse(scripts, List.of());
        }

        public Bounds(List<String> files, List<String> scope, List<String> protect) {
            this(files, scope, protect, List.of(), false);
        }

        /** Whether a path is one of {@code files}, or is written in {@code scope} with no wildcard. */
        public boolean names(String path) {
            return files.contains(path) || scope.contains(path) || scope.contains("./" + path);
        }
    }

    /**
     * What is quoted after the brief, together with a shard's files, when the agent first needs a model.
     *
     * @param files the task's {@code read}
     * @param grep the pattern that chose a shard's files, if one did
     * @param changesSince a commit, if the agent is to see how its files differ from that commit's
     */
    public record Reading(
            List<String> files,
            @Nullable String grep,
            @Nullable String changesSince,
            int maxCharacters) {}

    /**
     * @param folder the value of {@code TROUPE_DIR}
     * @param learnt whether {@code run} was learnt from other shards
     * @param runOffline whether {@code run} goes without the network that the check may have
     */
    public record Commands(
            @Nullable String run,
            @Nullable String check,
            @Nullable String folder,
            boolean network,
            boolean learnt,
            boolean runOffline) {
        public static final Commands NONE = new Commands(null, null, null, false);

        public Commands(@Nullable String run, @Nullable String check, @Nullable String folder, boolean network) {
            this(run, check, folder, network, false, false);
        }

        public Map<String, String> variables() {
            return folder == null ? Map.of() : Map.of("TROUPE_DIR", folder);
        }
    }
}
