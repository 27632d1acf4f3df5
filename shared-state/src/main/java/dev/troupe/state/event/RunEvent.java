package dev.troupe.state.event;

import static java.util.Objects.requireNonNullElse;

import dev.troupe.config.settings.Allowance;
import dev.troupe.config.settings.Settings;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.model.LimitReached;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.model.TestComparison;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The events that the coordinator decides. If an event is about one task, its entry has that task's id as its agent.
 */
public sealed interface RunEvent extends Event {
    /**
     * @param workspace the summary of the repository that every prompt starts with
     * @param plan a plan that needs no planner
     * @param byMcpClient whether that plan came from an MCP client, and so perhaps from a model
     * @param baseBranch the branch that was checked out, or null if there was none or the journal does not say
     */
    @EventKind("run.started")
    record RunStarted(
            String run,
            Mode mode,
            String goal,
            String base,
            String workspace,
            Map<String, Settings.Value> options,
            @Nullable Plan plan,
            boolean planOnly,
            boolean byMcpClient,
            @Nullable String baseBranch)
            implements RunEvent {
        public enum Mode {
            RUN,
            INVESTIGATE,
            CHAT
        }

        public RunStarted withGoal(String other) {
            return new RunStarted(run, mode, other, base, workspace, options, plan, planOnly, byMcpClient, baseBranch);
        }
    }

    /**
     * A process resumes the run. After a fork, {@code run} is the new id.
     *
     * @param goal the run's goal from now on, or null if the goal is unchanged
     * @param planOnly whether the run stops again once it has a plan
     */
    @EventKind("run.resumed")
    record RunResumed(
            String run,
            Map<String, Settings.Value> options,
            boolean retry,
            @Nullable Plan plan,
            @Nullable String goal,
            boolean planOnly)
            implements RunEvent {
        public RunResumed(String run, Map<String, Settings.Value> options, boolean retry, @Nullable Plan plan) {
            this(run, options, retry, plan, null, false);
        }
    }

    /**
     * The planner's plan was tried out on the current files, before being accepted.
     *
     * @param problems what failed, worded for the planner
     * @param scripts the scripts of the user's verify that the plan's tasks may change
     * @param commandsWait whether the plan's setup and verify were not tried, because they need approval first
     * @param kept the snapshot of the planner's own changes that was tried, if the plan keeps them
     * @param forbidden the protected files and the scripts of verify among those changes
     * @param discarded the planner's own changes, if it has any and the plan does not keep them
     */
    @EventKind("plan.tried")
    record PlanTried(
            List<String> problems,
            List<String> scripts,
            boolean commandsWait,
            @Nullable String kept,
            List<String> forbidden,
            @Nullable Discarded discarded)
            implements RunEvent {
        public record Discarded(String snapshot, List<String> paths) {}

        public PlanTried {
            forbidden = requireNonNullElse(forbidden, List.of());
        }

        public PlanTried(List<String> problems, List<String> scripts, boolean commandsWait) {
            this(problems, scripts, commandsWait, null, List.of(), null);
        }

        /** Returns the snapshot of the planner's own changes, kept or not, or null if it had none. */
        public @Nullable String snapshot() {
            return discarded == null ? kept : discarded.snapshot();
        }
    }

    /** The user edited the planner's plan instead of approving it. It is still tried and approved as the planner's. */
    @EventKind("plan.edited")
    record PlanEdited(Plan plan) implements RunEvent {}

    /** The plan last given or submitted takes effect. */
    @EventKind("plan.accepted")
    record PlanAccepted(int tasks, Author by) implements RunEvent {}

    /** The run's branch was created at this commit, or was found at it because the user added commits. */
    @EventKind("branch.set")
    record BranchSet(String commit) implements RunEvent {}

    /**
     * @param moves how many renames and deletions had landed when the files were listed
     * @param waits the order of the shards, or nothing if they have none. Each entry lists the indexes of the entries
     *     that it waits for. The first entries are the shards. Any others are barriers, which end once all that they wait
     *     for has ended, so that N shards that wait for M others take N + M indexes.
     */
    @EventKind("task.sharded")
    record TaskSharded(List<Shard> shards, int moves, List<List<Integer>> waits) implements RunEvent {
        /** Older journals have no order. */
        public TaskSharded {
            waits = requireNonNullElse(waits, List.of());
        }

        public TaskSharded(List<Shard> shards, int moves) {
            this(shards, moves, List.of());
        }

        /** @param diagnostics what {@code each.from} printed about these files */
        public record Shard(
                List<String> files,
                @Nullable String folder,
                @Nullable String diagnostics) {
            public Shard(List<String> files, @Nullable String folder) {
                this(files, folder, null);
            }
        }
    }

    /**
     * These shards of the entry's task go before its others.
     *
     * @param examples whether a command is to be learnt from them
     * @param sample whether they belong to the sample of {@code --sample}
     */
    @EventKind("shards.picked")
    record ShardsPicked(List<String> shards, boolean examples, boolean sample) implements RunEvent {}

    /**
     * The sample has run, and this is the estimate for the shards that are left.
     *
     * @param costUsd null if a price is unknown
     */
    @EventKind("sample.ended")
    record SampleEnded(int shards, long tokens, @Nullable Double costUsd) implements RunEvent {}

    /**
     * The user has had the branch rewritten. It is still at {@code from}, until a {@link BranchSet} follows.
     *
     * @param base the run's base from now on
     * @param replayed the landed tasks that have another commit now
     * @param takenOff the tasks that are not on the new tip. They are to land again, to run again, or are dropped.
     * @param baseChanges what differs between the old base and the new one
     * @param relisted the tasks that are to list their files again
     * @param advice what an agent is to do differently when it redoes the tasks
     */
    @EventKind("branch.rewritten")
    record BranchRewritten(
            Cause cause,
            String from,
            String to,
            String base,
            List<Replayed> replayed,
            List<TakenOff> takenOff,
            List<FileChange> baseChanges,
            List<String> relisted,
            @Nullable String advice)
            implements RunEvent {
        public enum Cause {
            ONTO,
            REDO,
            DROP
        }

        /**
         * @param commit null if the branch has the task's change without it
         * @param unedited if the user has edited the commit, the last one that held only the task's change
         */
        public record Replayed(
                String task,
                @Nullable String commit,
                List<FileChange> changes,
                @Nullable String unedited) {}

        /**
         * @param commit its commit on the old tip, if it had one
         * @param parent the parent of that commit, if the commit is to land again
         * @param after the tasks that have to end before that commit lands again
         * @param patch what that commit changed, for the agent that redoes the task
         */
        public record TakenOff(
                String task,
                @Nullable String commit,
                @Nullable String parent,
                List<String> after,
                @Nullable String patch) {}
    }

    /** A task's commit from the old base joins the landing queue, to land on the new one. */
    @EventKind("task.requeued")
    record TaskRequeued(String commit) implements RunEvent {}

    /**
     * The run follows up on an earlier one.
     *
     * @param outcome that run's answer or report
     */
    @EventKind("run.follows")
    record RunFollows(String run, String goal, String outcome) implements RunEvent {}

    /** A task ends with nothing to land. */
    @EventKind("task.closed")
    record TaskClosed(TaskStatus status, @Nullable String reason) implements RunEvent {}

    /** A task's work is merged as {@code commit}, on top of those staged before it. The branch has not moved yet. */
    @EventKind("landing.staged")
    record LandingStaged(String commit, List<FileChange> changes) implements RunEvent {}

    /** The task's work conflicts in files whose conflicts another task is resolving, so it waits for that task. */
    @EventKind("landing.deferred")
    record LandingDeferred(List<String> paths) implements RunEvent {}

    /**
     * The work goes back to its agent, after a conflict or a failed verify.
     *
     * @param snapshot the work merged into {@code base}, conflict markers included
     * @param moved the paths that others changed since the task started
     * @param detail the output of git or of the verify command
     * @param hunks the conflicting parts of the files, with their markers. It is null if none was looked for.
     * @param others the tasks that last changed the conflicting files
     */
    @EventKind("landing.returned")
    record LandingReturned(
            String base,
            String snapshot,
            List<String> conflicts,
            List<String> moved,
            String detail,
            @Nullable String hunks,
            List<String> others)
            implements RunEvent {
        public LandingReturned {
            others = requireNonNullElse(others, List.of());
        }

        public LandingReturned(
                String base, String snapshot, List<String> conflicts, List<String> moved, String detail) {
            this(base, snapshot, conflicts, moved, detail, null, List.of());
        }
    }

    @EventKind("task.landed")
    record TaskLanded(String commit, List<FileChange> changes) implements RunEvent {}

    /** One of the verify commands starts. {@link VerifyFinished} follows the last of them. */
    @EventKind("verify.started")
    record VerifyStarted(String command) implements RunEvent {}

    /**
     * @param checks the result of each of {@code commands}, or the result of setup if that failed
     * @param tree the commit's tree. Older journals lack it.
     * @param tests null if neither this commit nor the base gave a test report
     * @param warnings these apply only while this verify is the run's verdict
     */
    @EventKind("verify.finished")
    record VerifyFinished(
            String commit,
            Purpose purpose,
            List<String> commands,
            List<Check> checks,
            @Nullable String tree,
            @Nullable TestComparison tests,
            List<String> warnings)
            implements RunEvent {
        public VerifyFinished {
            warnings = requireNonNullElse(warnings, List.of());
        }

        public enum Purpose {
            BASE,
            BATCH,
            RESULT
        }

        /** The outcome of a command, judged by its exit code and its tests together. */
        public enum Finding {
            PASSED,
            /** Only tests that failed on the base have failed, and the user allows that. */
            EXCUSED,
            /** Only tests that failed on the base have failed, but the user has not allowed that. */
            KNOWN_FAILURES,
            /** Like {@link #KNOWN_FAILURES}, but the failure may have kept later steps of the command from running. */
            STOPPED_EARLY,
            FAILED
        }

        /**
         * @param testResults the outcome of every test, for later verifies to compare with. It is stored only for the
         *     base.
         */
        public record Check(
                String command,
                Author by,
                int exit,
                String output,
                long millis,
                Finding finding,
                @Nullable String testResults) {
            /** Older journals have only the exit code. */
            public Check {
                finding = requireNonNullElse(finding, exit == 0 ? Finding.PASSED : Finding.FAILED);
            }

            public boolean passed() {
                return finding == Finding.PASSED || finding == Finding.EXCUSED;
            }
        }

        public boolean green() {
            return checks.stream().allMatch(Check::passed) && !losesTests();
        }

        /** Whether it is green although some tests fail, as they did on the base. */
        public boolean excusesFailures() {
            return green() && tests != null && !tests.knownFailures().isEmpty();
        }

        /**
         * Whether a repair should run. Tests that already failed on the base are not the run's fault, so they cause
         * none.
         */
        public boolean needsRepair() {
            return has(Finding.FAILED) || losesTests();
        }

        /** See {@link TestComparison#describe}. The base is not held against itself. It is "" with no report. */
        public String describeTests(int max) {
            if (tests == null) {
                return "";
            } else if (checks.stream().allMatch(check -> check.testResults() == null)) {
                return tests.describe(max);
            }
            return tests.base().describe()
                    + (tests.knownFailures().isEmpty()
                            ? ""
                            : "\nFailing: " + tests.knownFailures().some(max));
        }

        public boolean losesTests() {
            return tests != null && tests.losesTests();
        }

        public boolean has(Finding finding) {
            return checks.stream().anyMatch(check -> check.finding() == finding);
        }

        /** Returns the allowances that this verdict needs in order to pass, whether or not the user has given them. */
        public List<Allowance> allowancesNeeded() {
            List<Allowance> needed = new ArrayList<>();
            if (tests != null && !tests.lost().isEmpty()) {
                needed.add(Allowance.FEWER_TESTS);
            }
            if (has(Finding.EXCUSED) || has(Finding.KNOWN_FAILURES)) {
                needed.add(Allowance.KNOWN_FAILURES);
            }
            return needed;
        }
    }

    /** A new plan replaced this task, but nothing landed in its place or its check is still red, so it has failed. */
    @EventKind("task.abandoned")
    record TaskAbandoned(String reason) implements RunEvent {}

    /** The check of a task that a new plan dropped or rewrote has run on the result. */
    @EventKind("task.rechecked")
    record TaskRechecked(String command, boolean passed) implements RunEvent {}

    /** A task that the coordinator adds itself: a round of repair, or the answer. */
    @EventKind("task.added")
    record TaskAdded(Plan.Task task) implements RunEvent {}

    /**
     * The user's turn in a chat.
     *
     * @param fresh whether the conversation so far is forgotten
     */
    @EventKind("chat.said")
    record ChatSaid(String text, boolean fresh) implements RunEvent {}

    @EventKind("chat.closed")
    record ChatClosed() implements RunEvent {}

    /** A message from the user for the entry's agent. {@code id} is the message's id in the inbox. */
    @EventKind("user.told")
    record UserTold(String id, String text) implements RunEvent {}

    /** The user asked to cancel the entry's task, or the whole run if the entry names no task. */
    @EventKind("user.cancelled")
    record CancelAsked(String id) implements RunEvent {}

    /**
     * A worker node has fetched the repository, and can run {@code slots} tasks at once.
     *
     * @param model the node's own model, which is used if the run names none
     */
    @EventKind("node.joined")
    record NodeJoined(String node, int slots, @Nullable String model) implements RunEvent {}

    /** A node was lost, was stopped, or cannot serve this run. */
    @EventKind("node.left")
    record NodeLeft(String node, String reason) implements RunEvent {}

    /** The entry's agent continues on this node. From here on, the events of its earlier attempts are refused. */
    @EventKind("agent.placed")
    record AgentPlaced(String node, int attempt) implements RunEvent {}

    /** @param node the node that runs it, or null for the coordinator */
    @EventKind("setup.started")
    record SetupStarted(String command, @Nullable String node) implements RunEvent {}

    @EventKind("setup.finished")
    record SetupFinished(
            String command,
            int exit,
            boolean timedOut,
            long millis,
            @Nullable String node) implements RunEvent {}

    /** A sentence that the user should read even if the run succeeds. It is for the run as a whole. */
    @EventKind("run.warned")
    record RunWarned(String text) implements RunEvent {}

    @EventKind("answer.cited")
    record AnswerCited(List<Citation> citations) implements RunEvent {
        /** @param text the cited line, or null if there is no such line */
        public record Citation(
                String path,
                int line,
                boolean valid,
                @Nullable String text) {}
    }

    /**
     * The process that drives the run stops.
     *
     * @param refused whether it stops because the run's configuration cannot work
     * @param limit the limit that paused it, or null
     */
    @EventKind("run.ended")
    record RunEnded(
            RunStatus status,
            @Nullable String reason,
            boolean refused,
            @Nullable LimitReached limit) implements RunEvent {
        public RunEnded(RunStatus status, @Nullable String reason, boolean refused) {
            this(status, reason, refused, null);
        }
    }

    /**
     * The run's branch was divided into pieces, whose branches are made next.
     *
     * @param from the commit that the pieces stand on
     * @param tree the files that they give together
     */
    @EventKind("run.split")
    record RunSplit(String from, String tree, List<Piece> pieces) implements RunEvent {
        /**
         * @param task null if it holds commits that the user added
         * @param needs the branches of the pieces that it stands on directly
         */
        public record Piece(
                String branch,
                String title,
                String commit,
                String tree,
                @Nullable String task,
                List<String> files,
                List<String> owners,
                List<String> needs) {}
    }

    @EventKind("piece.verified")
    record PieceVerified(String branch, VerifyFinished verdict) implements RunEvent {}

    /**
     * This is journalled before a push.
     *
     * @param source the local commit. It differs from {@code commit} if that is its signed copy.
     * @param over where the remote's branch was, if someone else had put it there
     */
    @EventKind("push.started")
    record PushStarted(
            String remote,
            String branch,
            String source,
            String commit,
            @Nullable String over) implements RunEvent {}

    @EventKind("push.finished")
    record BranchPushed(String remote, String branch, String commit) implements RunEvent {}

    /** @param created false if it existed and was updated */
    @EventKind("pull_request.saved")
    record PullRequestSaved(String branch, String url, boolean created) implements RunEvent {}

    /** Who wrote a plan or a command. */
    enum Author {
        USER,
        PLANNER,
        REPOSITORY
    }
}
