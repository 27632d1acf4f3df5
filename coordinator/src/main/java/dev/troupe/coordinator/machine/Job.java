package dev.troupe.coordinator.machine;

import dev.troupe.agent.loop.AgentRules;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.event.RunEvent.LandingReturned;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.ReworkState;
import dev.troupe.state.run.RunState;
import dev.troupe.workspace.worktree.ProvisionSpec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Work that the machine wants under way. It goes on wanting a job until the job's outcome is in the journal, and the
 * driver starts a job unless one with the same key is running.
 */
public sealed interface Job {
    /** All jobs that stage or publish share this key, so only one of them runs at a time. */
    String INTEGRATION = "integration";

    String key();

    /** @param assignment how often the agent has been assigned, which numbers the ref of its snapshots */
    record RunAgent(String agent, int assignment, AgentRules rules, ProvisionSpec provision, Assignment.Duty duty)
            implements Job {
        @Override
        public String key() {
            return "agent " + agent;
        }
    }

    /**
     * @param taken files that no new shard may have, such as those that earlier shards of this task have dealt with
     * @param scripts the paths and globs of scripts that no shard may have either
     * @param room how many more tasks the run may have
     * @param network whether {@code from} and {@code order} may use the network
     * @param mayBeEmpty whether the task is done if there is no file, and has not failed
     * @param noFurtherRound why the task fails if there is any file, or null if files become shards
     * @param only the files that a shard may have when the task catches up with a new base, or null for any
     */
    record ListShards(
            String task,
            Plan.Each each,
            String commit,
            int moves,
            List<String> protect,
            Set<String> taken,
            List<String> scripts,
            int room,
            ProvisionSpec provision,
            boolean network,
            boolean mayBeEmpty,
            @Nullable String noFurtherRound,
            @Nullable Set<String> only)
            implements Job {
        @Override
        public String key() {
            return "shards " + task;
        }
    }

    /**
     * What the plan's tasks have landed, which a repair should leave in place.
     *
     * @param base the commit that the run started from
     * @param checked for each task that has a check, the paths that it changed
     */
    record LandedWork(String base, Map<String, Set<String>> checked) {}

    /**
     * A finished task's work.
     *
     * @param byCommand the paths that it changed if a command made it alone, or none
     * @param toKeep null unless it is a repair
     * @param returned how its earlier work came back, if it did
     */
    record Candidate(
            String task,
            String base,
            String snapshot,
            String message,
            Set<String> byCommand,
            @Nullable LandedWork toKeep,
            @Nullable LandingReturned returned) {}

    /**
     * Merge each candidate on top of the one before.
     *
     * @param mending paths in which another task is resolving a conflict
     */
    record Stage(String tip, List<Candidate> candidates, Set<String> mending) implements Job {
        @Override
        public String key() {
            return INTEGRATION;
        }
    }

    record Staged(String task, String commit, List<FileChange> changes) {}

    /**
     * Move the branch from {@code tip} over the first {@code count} of the staged commits. With a count of 0, only
     * find out where the branch is. It is made if it is not there.
     *
     * @param removed the commits that were taken off, by task, which the user may have put back
     */
    record Publish(String tip, List<Staged> staged, int count, Map<String, ReworkState.Removed> removed)
            implements Job {
        @Override
        public String key() {
            return INTEGRATION;
        }
    }

    /** Move the branch from its old tip to the rewritten one. It is made if it is not there. */
    record MoveBranch(String from, String to) implements Job {
        @Override
        public String key() {
            return INTEGRATION;
        }
    }

    /** Send the lowest staged commit back to its author, because it turned verify red. */
    record Bounce(String task, String tip, String commit, String ownSnapshot, String output) implements Job {
        @Override
        public String key() {
            return INTEGRATION;
        }
    }

    /**
     * Try a planner's plan before anyone works on it.
     *
     * @param runPolicy the policy that would be in force if the plan were accepted
     * @param commands the job that tries the plan's setup and verify commands on the base, or null
     * @param commandsWait whether those, or the commands of its {@code each} keys, need approval first
     * @param kept the planner's own changes, if the plan keeps them
     * @param discarded the planner's own changes, if it has any and the plan does not keep them
     */
    record TryPlan(
            Plan plan,
            RunPolicy runPolicy,
            String tip,
            @Nullable Verify commands,
            boolean commandsWait,
            @Nullable Changes kept,
            @Nullable Changes discarded)
            implements Job {
        @Override
        public String key() {
            return "trial";
        }
    }

    /** The planner's own changes, as the commits before and after them. */
    record Changes(String base, String snapshot) {}

    /** @param base the verdict on the run's base, to compare with. It is null when the base itself is verified. */
    record Verify(
            String commit,
            VerifyFinished.Purpose purpose,
            RunPolicy runPolicy,
            @Nullable VerifyFinished base) implements Job {
        @Override
        public String key() {
            return "verify " + commit;
        }
    }

    /** Run on the result the checks that a new plan has taken away from unfinished tasks. */
    record Recheck(String commit, List<OldCheck> checks, ProvisionSpec provision) implements Job {
        /**
         * @param files a shard's files, by the names that they have now
         * @param binding whether its task fails if it is red. Otherwise that is a warning.
         */
        public record OldCheck(
                String task, Assignment.Commands commands, boolean ofShard, List<String> files, boolean binding) {}

        @Override
        public String key() {
            return "recheck";
        }
    }

    record Cite(String answer, String commit) implements Job {
        @Override
        public String key() {
            return "cite";
        }
    }

    /**
     * @param plan the whole plan, if that is what is to be approved
     * @param runPolicy the policy that would be in force if that plan were accepted
     * @param state the run as it stands, against which a plan is counted and an edited one is read
     */
    record Ask(
            String agent,
            ApprovalRequested request,
            @Nullable Plan plan,
            @Nullable RunPolicy runPolicy,
            RunState state) implements Job {
        public static final String PREFIX = "ask ";

        @Override
        public String key() {
            return PREFIX + request.id();
        }
    }
}
