package dev.troupe.agent.loop;

import dev.troupe.agent.context.PromptTemplate;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.AgentIds;
import dev.troupe.support.text.Text;
import java.util.regex.Pattern;

/**
 * Holds a report against the journal before its task counts as done. A weak model describes an edit in place of making
 * it, or announces its next step and stops. Such a report goes back once. If it comes again it fails the task, unless the
 * task changed files or passed its check: then the facts outweigh the words.
 *
 * <p>To change nothing is no fault in itself: a shard may need nothing. The patterns know English only, and are no
 * substitute for a check.
 */
final class ReportCheck {
    private static final int TAIL_CHARACTERS = 400;
    private static final String CHANGED = "(?:renamed|changed|updated|modified|replaced|edited|added|removed|deleted"
            + "|created|moved|fixed|refactored|implemented|wrote|written|rewrote|rewritten|applied|extracted|migrated"
            + "|converted|corrected|inlined|switched)";

    private static final Pattern CLAIMS = Pattern.compile("(?im)"
            + "(?:\\b(?:i|we)(?:['’]ve| have)?(?: now| also| just)? |\\bsuccessfully |^[-*#\\d. ]{0,8}|[.!:] )"
            + "(?:" + CHANGED + "|made the) (?!no\\b|nothing\\b|none\\b|files?:? (?:none|0))[`'\"\\w]"
            + "|\\b(?:has|have) (?:now )?been (?:" + CHANGED + "|set|made)\\b|\\b(?:is|are) now\\b|" + CHANGED
            + " successfully");
    /** It shows the change, tells its reader to make it, or says that it cannot. */
    private static final Pattern EVADES = Pattern.compile("(?i)```|\\byou (?:can|could|should|need to|will|must)\\b"
            + "|\\bhere(?:['’]s| is| are) (?:the|a|an|how)\\b|\\bplease (?:provide|share)\\b|\\bi['’]m sorry\\b"
            + "|\\bi(?: cannot| can['’]t| am unable|['’]m unable| do not have| don['’]t have)\\b|</?tool_\\w+>");

    private static final Pattern NEEDLESS = Pattern.compile("(?i)\\balready\\b|\\bnothing (?:to|needs?|(?:is|was) )"
            + "|\\bno (?:\\w+ ){0,2}(?:changes?|edits?|need)\\b|\\bneeds? no\\b|n(?:ot|['’]t) (?:need|necessary|require)"
            + "|\\bchanged (?:nothing|no file)|\\bunnecessary\\b");
    private static final Pattern ANNOUNCES = Pattern.compile("(?i)\\b(?:i['’]ll|i will|let me|let['’]s|i need to"
            + "|i(?: am|['’]m) going to)(?: now| first| next| then)? (?:start|begin|use|call|read|open|look|check|search"
            + "|find|grep|run|edit|write|update|change|rename|replace|create|add|fix|make|proceed)\\b"
            + "(?:[^.!?\\n]|\\.\\w){0,200}[.:…]{0,3}\\s*(?:\\(.{0,40}\\))?\\z");

    /** It offers more work than was asked for. */
    private static final Pattern OFFERS = Pattern.compile(
            "(?i)\\b(?:if|when|once|should|would|unless) (?:you|wanted|needed|desired|helpful)\\b"
                    + "|\\blet me know\\b|\\b(?:want|like) me to\\b|\\bsay the word\\b|\\bon request\\b|\\bjust (?:ask|say)\\b");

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
        String tail = state.report.substring(Math.max(0, state.report.length() - TAIL_CHARACTERS));
        if (!checked && ANNOUNCES.matcher(tail).find() && !OFFERS.matcher(tail).find()) {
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
        boolean excused =
                state.compliance.looked() && NEEDLESS.matcher(state.report).find();
        if (state.compliance.doubted()) {
            return !excused;
        }
        return CLAIMS.matcher(state.report).find()
                || (!excused && EVADES.matcher(state.report).find());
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
