package dev.troupe.agent.model.recovery;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.model.ModelRequest;
import dev.troupe.agent.model.Turn;
import dev.troupe.agent.model.recovery.CallSyntax.Call;
import dev.troupe.agent.model.recovery.CallSyntax.Sign;
import dev.troupe.agent.model.recovery.CallSyntax.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Looks for calls that a weak model or its server left in the text of a reply that has no proper tool call.
 *
 * <p>Two mistakes must not happen: running a call that a report quotes, and taking a call for a report. So a call runs
 * only if the reply is plainly nothing else, the reply is a report only if the call is plainly quoted, and whatever
 * lies between goes back to the model.
 */
public final class CallsInText {
    /** Text between or after calls that is longer than this is more than a remark, so the calls may be quoted. */
    static final int MAX_REMARK_CHARACTERS = 80;

    private static final int LEAD_CHARACTERS = 300;
    private static final Pattern MARKUP =
            Pattern.compile(CallSyntax.OPENING_TAG + "|" + CallSyntax.CLOSING_TAG + "|```\\w*");
    private static final Pattern SENTENCE_END = Pattern.compile("(?<!e\\.g)[.!?]\\s+|\\n");
    private static final Pattern INTENT = Pattern.compile("(?i)\\b(i['’]ll|i will|let me|let['’]s|we will|we['’]ll"
            + "|(i|we) (need|have|want) to|going to|i should)\\b|(?m:^)(now|next|first|action|tool call)\\b"
            + "|(?m:^)(call|read|writ|edit|runn|search|creat|check|updat|us|submitt)ing\\b");
    private static final Pattern QUOTING = Pattern.compile("(?i)\\b(examples?|e\\.g|for instance|such as|looks? like"
            + "|contain(s|ed)?|holds|quot\\w+|says|reads|shows?|explain|found th(is|ese)|format|sample|fixture|verbatim|would|ignored?"
            + "|(not|never|n['’]t) (be )?(run|execute|call)\\w*)\\b");

    /** "The fixture contains this:" introduces a quotation. "The file contains a bug." does not. */
    private static final Pattern INTRODUCING =
            Pattern.compile(QUOTING.pattern() + "(\\W+[\\w./-]*\\w){0,4}[:,]?$|e\\.g\\.$");

    /**
     * @param text the reply without its calls
     * @param garbled whether it tried to make a call that cannot be run
     */
    public record Reading(String text, List<Call> calls, boolean garbled) {}

    private final String text;
    private final ModelRequest request;
    private final Map<String, JsonNode> schemas = new LinkedHashMap<>();

    private CallsInText(String text, ModelRequest request) {
        this.text = text;
        this.request = request;
        request.tools().forEach(tool -> schemas.put(tool.name(), tool.parameters()));
    }

    public static Reading read(String text, ModelRequest request) {
        boolean possible = !request.tools().isEmpty() && text.chars().anyMatch(c -> "{<=[\"'".indexOf(c) >= 0);
        return possible ? new CallsInText(text, request).read() : new Reading(text, List.of(), false);
    }

    private Reading read() {
        List<Span> spans = unquoted(CallSyntax.find(text, schemas));
        if (spans.isEmpty()) {
            return new Reading(text, List.of(), false);
        }
        List<String> prose = proseAround(spans);
        String lead = prose.get(0);
        String lastWords = lastSentence(lead);
        boolean intends = INTENT.matcher(lastWords).find();
        boolean quotes = QUOTING.matcher(lastWords).find();
        boolean remarks = prose.stream().skip(1).allMatch(CallsInText::isRemark);
        boolean whole = spans.stream().noneMatch(span -> span.calls().isEmpty() || isMidLine(span));
        boolean meant = lead.isEmpty() || intends;
        boolean copied = isCopied(spans);
        if (meant && !quotes && remarks && !copied && whole) {
            return new Reading(
                    prose.stream().filter(part -> !part.isEmpty()).collect(Collectors.joining("\n")),
                    spans.stream().flatMap(span -> span.calls().stream()).toList(),
                    false);
        }
        boolean illustrates = spans.stream()
                .allMatch(span -> span.sign() == Sign.HINT
                        || (span.sign() == Sign.SHAPE && !span.calls().isEmpty() && !remarks));
        return new Reading(
                text, List.of(), meant || !(INTRODUCING.matcher(lastWords).find() || copied || illustrates));
    }

    /** Leaves out the spans inside a sentence, a quotation or other code, and those that name none of the offered tools. */
    private List<Span> unquoted(List<Span> spans) {
        List<Span> left = new ArrayList<>();
        boolean fenced = false;
        boolean inCode = false;
        int from = 0;
        for (Span span : spans) {
            String[] parts = text.substring(from, span.start()).split("```", -1);
            String last = parts[parts.length - 1];
            fenced ^= parts.length % 2 == 0;
            String code = parts.length == 1 ? last : last.replaceFirst("^\\w*", "");
            inCode = fenced && ((inCode && parts.length == 1) || !plain(code).isEmpty());
            String before = plain(code.substring(code.lastIndexOf('\n') + 1));
            boolean alone = plain(text.substring(0, span.start())).isEmpty();
            boolean foreign = span.calls().stream().anyMatch(call -> !schemas.containsKey(call.name()))
                    && !alone
                    && (fenced || span.sign() != Sign.TAG);
            if (!inCode && !foreign && !isInline(span, before)) {
                left.add(span);
            }
            from = span.end();
        }
        return left;
    }

    private boolean isInline(Span span, String before) {
        if (before.isEmpty()) {
            return false;
        }
        if (text.substring(0, span.start()).strip().equals("`") && text.strip().endsWith("`")) {
            return false;
        }
        if (before.startsWith(">") || before.chars().filter(c -> c == '`').count() % 2 == 1) {
            return true;
        }
        if (span.sign() != Sign.HINT && INTENT.matcher(lastSentence(before)).find()) {
            return false;
        }
        return isMidLine(span) || (span.sign() != Sign.TAG && !before.endsWith(":"));
    }

    /** Whether words follow it on its line. */
    private boolean isMidLine(Span span) {
        int lineEnd = text.indexOf('\n', span.end());
        String after = plain(text.substring(span.end(), lineEnd < 0 ? text.length() : lineEnd));
        return !after.isEmpty() && CallSyntax.find(after, schemas).isEmpty();
    }

    /** What comes before, between and after the spans. */
    private List<String> proseAround(List<Span> spans) {
        List<String> prose = new ArrayList<>();
        int from = 0;
        for (Span span : spans) {
            prose.add(plain(text.substring(from, span.start())));
            from = span.end();
        }
        prose.add(plain(text.substring(from)));
        return prose;
    }

    /** A call that was copied from a file, a command or another agent must never run, even if the model repeats it. */
    private boolean isCopied(List<Span> spans) {
        List<String> written = spans.stream()
                .map(span -> letters(plain(text.substring(span.start(), span.end()))))
                .filter(letters -> !letters.isEmpty())
                .toList();
        return Stream.concat(
                        Stream.of(request.system()), request.turns().stream().map(CallsInText::shown))
                .map(CallsInText::letters)
                .anyMatch(shown -> written.stream().anyMatch(shown::contains));
    }

    private static String shown(Turn turn) {
        if (turn instanceof Turn.Result result) {
            return result.text();
        }
        return turn instanceof Turn.User user ? user.text() : "";
    }

    /** Drops line numbers, spacing and escapes, which differ between a file and the model's copy of it. */
    private static String letters(String text) {
        return text.replaceAll("\\P{L}+", "");
    }

    private static String lastSentence(String lead) {
        String[] sentences = SENTENCE_END.split(lead.substring(Math.max(0, lead.length() - LEAD_CHARACTERS)));
        return sentences.length == 0 ? "" : sentences[sentences.length - 1].strip();
    }

    private static boolean isRemark(String prose) {
        return prose.length() <= MAX_REMARK_CHARACTERS
                && !QUOTING.matcher(prose).find();
    }

    private static String plain(String prose) {
        String plain = MARKUP.matcher(prose).replaceAll("").strip();
        return plain.matches("[,;]") ? "" : plain;
    }
}
