package dev.troupe.coordinator.machine;

import dev.troupe.config.settings.Limits;
import dev.troupe.config.settings.ReviewMode;
import dev.troupe.state.event.AgentEvent.AgentAssigned;
import dev.troupe.state.event.AgentEvent.AgentBlocked;
import dev.troupe.state.event.AgentEvent.AgentEnded;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.Review;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.List;

/** Has a read-only agent hold the result against the goal. Whatever becomes of the review, the run ends the same way. */
final class ReviewStep {
    private static final String AGENT = "review";

    /** The reviewer's id in a run that has a task called review. Shards count from 1, so none has this id. */
    private static final String OTHER_AGENT = "review.0";

    private final DecisionContext now;
    private final RunState state;
    private final String tip;

    ReviewStep(DecisionContext now) {
        this.now = now;
        this.state = now.state();
        this.tip = state.integration().tip();
    }

    /** Ends a reviewer that would pause the run, or whose commit is no longer the result. */
    void stopIfUseless() {
        Review review = state.review();
        if (review == null || review.ended() != null) {
            return;
        }
        AgentBlocked block = state.agents().blocked().get(review.agent());
        if (block != null || !review.commit().equals(tip) || !isWanted()) {
            String reason = block == null ? "It was no longer needed." : block.reason();
            now.emit(review.agent(), new AgentEnded(TaskStatus.CANCELLED, null, reason, ""));
        }
    }

    /** Starts the review if one is due, and returns whether the run may end. The scheduler runs the reviewer. */
    boolean isSettled() {
        if (!isWanted() || tip.equals(state.start().base())) {
            return true;
        }
        Review review = state.review();
        if (review == null || review.retried() || !review.commit().equals(tip)) {
            now.emit(state.tasks().find(AGENT) == null ? AGENT : OTHER_AGENT, new AgentAssigned(assignment()));
            return false;
        }
        return review.ended() != null;
    }

    private boolean isWanted() {
        ReviewMode mode = now.rules().settings().review();
        return state.start().mode() == RunStarted.Mode.RUN
                && (mode == null ? state.start().plan() == null : mode == ReviewMode.ON);
    }

    private Assignment assignment() {
        AssignmentBuilder builder = new AssignmentBuilder(now);
        Limits limits = now.rules().settings().agentLimits();
        List<String> facts = new ArrayList<>();
        facts.add("Your files are the result. For more of the change: git diff "
                + state.start().base() + " HEAD -- PATH (or --stat)");
        List<String> verify = now.runPolicy().verify();
        facts.add(
                verify.isEmpty()
                        ? "No command has checked the result."
                        : "Verify has passed, so do not run it again:" + Text.clip(BriefWriter.listed(verify), 1000));
        List<String> unfinished =
                state.tasks().unfinished().stream().map(TaskState::id).toList();
        if (!unfinished.isEmpty()) {
            facts.add("The user knows that these tasks did not finish: " + Text.some(unfinished, 20));
        }
        state.planning()
                .assumptions()
                .forEach(text -> facts.add("The user is told of this choice: " + Text.line(text, 1000)));
        state.plannersChanges()
                .forgotten()
                .forEach(lost ->
                        facts.add("The planner's own changes to " + Text.clip(Text.some(lost.paths(), 20), 1000)
                                + " were discarded, so see whether the goal needs them: git diff "
                                + state.start().base() + " "
                                + lost.snapshot() + " -- PATH"));
        facts.add("Limits: " + BriefWriter.limits(limits));
        Assignment assignment = new Assignment(
                Assignment.Duty.REVIEW,
                tip,
                builder.system("review"),
                "# The goal\n" + state.start().goal().strip() + "\n\n# This run\n- " + String.join("\n- ", facts),
                state.start().goal(),
                Assignment.Bounds.NOTHING,
                Assignment.Commands.NONE,
                limits,
                now.rules().plannerModel(),
                null);
        return assignment.withReading(
                new Assignment.Reading(List.of(), null, state.start().base(), builder.roomForFiles(assignment)));
    }
}
