package dev.troupe.agent.model.recovery;

import java.util.regex.Pattern;

/** Recognises how weak models word a report of work that they have not done. The patterns know English only. */
public final class ReportWording {
    private static final int TAIL_CHARACTERS = 400;
    private static final String CHANGED = "(?:renamed|changed|updated|modified|replaced|edited|added|removed|deleted"
            + "|created|moved|fixed|refactored|implemented|wrote|written|rewrote|rewritten|applied|extracted|migrated"
            + "|converted|corrected|inlined|switched)";

    private static final Pattern CLAIMS = Pattern.compile("(?im)"
            + "(?:\\b(?:i|we)(?:['’]ve| have)?(?: now| also| just)? |\\bsuccessfully |^[-*#\\d. ]{0,8}|[.!:] )"
            + "(?:" + CHANGED + "|made the) (?!no\\b|nothing\\b|none\\b|files?:? (?:none|0))[`'\"\\w]"
            + "|\\b(?:has|have) (?:now )?been (?:" + CHANGED + "|set|made)\\b|\\b(?:is|are) now\\b|" + CHANGED
            + " successfully");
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

    /** An offer of further work, which is not an announcement of it. */
    private static final Pattern OFFERS = Pattern.compile(
            "(?i)\\b(?:if|when|once|should|would|unless) (?:you|wanted|needed|desired|helpful)\\b"
                    + "|\\blet me know\\b|\\b(?:want|like) me to\\b|\\bsay the word\\b|\\bon request\\b|\\bjust (?:ask|say)\\b");

    private ReportWording() {}

    public static boolean claimsChange(String report) {
        return CLAIMS.matcher(report).find();
    }

    /** Whether it shows the change, tells its reader to make it, or says that it cannot be made. */
    public static boolean evadesChange(String report) {
        return EVADES.matcher(report).find();
    }

    public static boolean saysNoChangeIsNeeded(String report) {
        return NEEDLESS.matcher(report).find();
    }

    /** Whether it ends by saying what it will do next. */
    public static boolean announcesNextStep(String report) {
        String tail = report.substring(Math.max(0, report.length() - TAIL_CHARACTERS));
        return ANNOUNCES.matcher(tail).find() && !OFFERS.matcher(tail).find();
    }
}
