package dev.troupe.agent.loop;

import dev.troupe.agent.context.PromptTemplate;
import dev.troupe.agent.model.recovery.ReportWording;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.AgentIds;
import dev.troupe.support.text.Text;

/**
 * Holds a report against the journal before its task counts as done. A weak model describes an edit in place of making
 * it, or announces its next step and stops. Such a report goes back once. If it comes again it fails the task, unless the
 * task changed files or passed its check: then the facts outweigh the words.
 *
 * <p>To change nothing is no fault in itself: a shard may need nothing. {@link ReportWording} reads the
 * words, and is no substitute for a check.
 */
final class ReportCheck {
    private ReportCheck() {}

    /** The move for an agent that has reported, and has passed whatever checks it has. */
    static AgentAction settle(AgentState state) {
        // A chat has a person to judge it, and a command's output is no model's word.
        if (state.id.equals(AgentIds.CHAT) || !state.oriented) {
            return AgentAction.end(state, TaskStatus.DONE, null, null);
        }
        boolean checked = state.assignment.commands().check() != null;
        if (state.runUnmended && !checked) {
            return AgentAction.fail(
                    state,
                    "Its command failed, and its agent changed nothing. It said: " + Text.line(state.report, 200));
        }
        if (isEmptyHanded(state)) {
            return doubt(
                    state,
                    checked,
                    "report-unchanged",
                    "It changed no file, and did not show that none needs a change.");
        }
        if (!checked && ReportWording.announcesNextStep(state.report)) {
            return doubt(
                    state,
                    !state.snapshot.equals(state.base),
                    "report-unfinished",
                    "It announced a next step, and did not take it.");
        }
        return AgentAction.end(state, TaskStatus.DONE, null, null);
    }

    private static boolean isEmptyHanded(AgentState state) {
        if (state.isReadOnly() || !state.memory.changed().isEmpty()) {
            return false;
        }
        boolean looked = state.compliance.looked() || state.shownFiles;
        boolean excused = looked && ReportWording.saysNoChangeIsNeeded(state.report);
        if (state.compliance.doubted()) {
            return !excused;
        }
        return ReportWording.claimsChange(state.report) || (!excused && ReportWording.evadesChange(state.report));
    }

    private static AgentAction doubt(AgentState state, boolean proven, String nudge, String reason) {
        if (!state.compliance.doubted()) {
            return AgentAction.tell(
                    AgentTold.Reason.NUDGE, PromptTemplate.named(nudge).fill());
        }
        return proven
                ? AgentAction.end(state, TaskStatus.DONE, null, null)
                : AgentAction.fail(state, reason + " It said: " + Text.line(state.report, 200));
    }
}
