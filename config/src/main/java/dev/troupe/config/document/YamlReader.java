package dev.troupe.config.document;

import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;

/** Turns YAML events into nodes that know their lines, with anchors and merge keys resolved. */
final class YamlReader {
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
    private static final Pattern STANDARD_TAG =
            Pattern.compile("tag:yaml\\.org,2002:(str|int|float|bool|null|seq|map|merge)");
    private static final Pattern NO_BREAK_SPACE = Pattern.compile("[ -]*+(?:[\\w-]++:)?\u00A0");
    private static final String QUOTE =
            "Put a value in single quotes if it starts with one of ! * & { [ @ % or holds ': '.";

    private record Anchored(DocumentNode node, long values, long characters) {}

    private final LinearStreamReader source;
    private final Parser parser;
    private final String name;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private final Set<String> aliased = new HashSet<>();
    private long values;
    private long characters;

    private YamlReader(String text, String name) {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Documents.MAX_BYTES);
        this.source = new LinearStreamReader(text);
        this.parser = new ParserImpl(source, options);
        this.name = name;
    }

    static DocumentNode read(String text, String name) {
        try {
            return new YamlReader(text, name).document();
        } catch (MarkedYAMLException e) {
            Mark mark = e.getProblemMark();
            String problem = String.valueOf(e.getProblem());
            boolean unclosed = e.getContextMark() != null
                    && (problem.contains("end of stream") || problem.contains("could not find"));
            String cure = cure(text, problem, mark.getLine());
            int line = (unclosed ? e.getContextMark() : mark).getLine() + 1;
            throw new UserError(
                    Documents.place(name, line) + ": this is not valid YAML: " + Text.line(problem, 120) + ". " + cure,
                    e);
        } catch (ReaderException e) {
            String before = text.substring(0, Math.max(0, text.indexOf(e.getCodePoint())));
            int line = 1 + (int) before.chars().filter(c -> c == '\n').count();
            throw new UserError(
                    Documents.place(name, line)
                            + String.format(
                                    Locale.ROOT,
                                    ": the control character U+%04X is not allowed. Remove it.",
                                    e.getCodePoint()),
                    e);
        } catch (NumberFormatException e) {
            throw new UserError(
                    name
                            + ": this is not valid YAML: a backslash in double quotes starts a broken escape. Use single quotes.",
                    e);
        } catch (YAMLException e) {
            throw new UserError(
                    name + ": this is not valid YAML: " + Text.line(String.valueOf(e.getMessage()), 160), e);
        }
    }

    private static String cure(String text, String problem, int lineIndex) {
        if (problem.contains("TAB")) {
            return "Indent with spaces, not tabs.";
        }
        List<String> lines = text.lines().limit(lineIndex + 1L).toList();
        for (int i = lines.size() - 1; i >= 0; i--) {
            if (i == lineIndex && lines.get(i).startsWith("```")) {
                return "Remove the ``` lines around it, which are Markdown.";
            }
            if (NO_BREAK_SPACE.matcher(lines.get(i)).lookingAt()) {
                return "Line " + (i + 1) + " has a no-break space, as text from a web page does. Use a plain space.";
            }
        }
        return "Check the indentation. " + QUOTE;
    }

    private DocumentNode document() {
        DocumentNode root = DocumentNode.scalar(name, null);
        parser.getEvent();
        while (!parser.checkEvent(Event.ID.StreamEnd)) {
            parser.getEvent();
            DocumentNode next = value(0);
            if (next.isPresent() && root.isPresent()) {
                throw next.error("a second YAML document starts here. Remove the '---' above it.");
            }
            root = next.isPresent() ? next : root;
            parser.getEvent();
        }
        return root;
    }

    private DocumentNode value(int depth) {
        Event event = parser.getEvent();
        String place = placeOf(event);
        long valuesBefore = values;
        long charactersBefore = characters;
        Documents.checkSize(place, depth, ++values);
        if (event instanceof AliasEvent alias) {
            Anchored target = anchors.get(alias.getAnchor());
            if (target == null) {
                throw new UserError(place + ": YAML reads '*" + alias.getAnchor()
                        + "' as an alias, and no anchor has that name. " + QUOTE);
            }
            aliased.add(alias.getAnchor());
            values += target.values();
            characters += target.characters();
            Documents.checkSize(place, depth, values);
            if (characters > Documents.MAX_BYTES) {
                throw new UserError(place + ": aliases repeat more than the limit of " + (Documents.MAX_BYTES >> 20)
                        + " MB of text. Use fewer.");
            }
            return target.node();
        }
        DocumentNode node;
        if (event instanceof ScalarEvent scalar) {
            checkTag(scalar.getTag(), place);
            characters += scalar.getValue().length();
            node = scalar.isPlain()
                    ? DocumentNode.scalar(place, NULLS.contains(scalar.getValue()) ? null : scalar.getValue())
                    : DocumentNode.quoted(place, scalar.getValue());
        } else {
            checkTag(((CollectionStartEvent) event).getTag(), place);
            node = event instanceof MappingStartEvent ? mapping(place, depth) : sequence(place, depth);
        }
        if (event instanceof NodeEvent anchored && anchored.getAnchor() != null) {
            anchors.put(anchored.getAnchor(), new Anchored(node, values - valuesBefore, characters - charactersBefore));
        }
        return node;
    }

    private static void checkTag(@Nullable String tag, String place) {
        // Without quotes, YAML reads "! grep x" as a tag and the text "grep x". Dropping the "!" would invert a check.
        if (tag != null && !STANDARD_TAG.matcher(tag).matches()) {
            throw new UserError(place + ": YAML drops a leading '!'. Put the whole value in single quotes: '! ...'.");
        }
    }

    private DocumentNode sequence(String place, int depth) {
        List<DocumentNode> items = new ArrayList<>();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            items.add(value(depth + 1));
        }
        parser.getEvent();
        return DocumentNode.list(place, items);
    }

    private DocumentNode mapping(String place, int depth) {
        Map<String, DocumentNode> fields = new LinkedHashMap<>();
        List<DocumentNode> merged = new ArrayList<>();
        while (!parser.checkEvent(Event.ID.MappingEnd)) {
            Event keyEvent = parser.peekEvent();
            String key = value(depth + 1).text();
            Event valueEvent = parser.peekEvent();
            DocumentNode value = markIfCut(value(depth + 1).at(placeOf(keyEvent)), key, keyEvent, valueEvent);
            if (key.equals("<<")) {
                merged.addAll(value.items());
            } else {
                Documents.putField(fields, key, value);
            }
        }
        parser.getEvent();
        merged.forEach(defaults -> defaults.fields().forEach(fields::putIfAbsent));
        return DocumentNode.map(place, fields);
    }

    /**
     * Marks an unquoted value that YAML shortens: one that starts with an anchor which no alias uses, or one that
     * {@code #word} follows on the same line or on a line that is indented like its text.
     */
    private DocumentNode markIfCut(DocumentNode value, String key, Event keyEvent, Event valueEvent) {
        if (!(valueEvent instanceof ScalarEvent scalar) || !scalar.isPlain()) {
            return value;
        }
        Mark end = scalar.getEndMark();
        int index = end.getIndex();
        int line = end.getLine();
        int column = end.getColumn();
        for (; Character.isWhitespace(source.at(index)); index++) {
            line += source.at(index) == '\n' ? 1 : 0;
            column = source.at(index) == '\n' ? 0 : column + 1;
        }
        boolean cut = source.at(index) == '#'
                && source.at(index + 1) > ' '
                && (line == end.getLine() || column > keyEvent.getStartMark().getColumn());
        if (cut) {
            String error = Documents.place(name, line + 1) + ": " + key + ": YAML reads ' #' as the start of a comment,"
                    + " and would drop the rest of this text. Put the whole value in quotes. If it is a comment, put a"
                    + " space after the #.";
            return value.withLoss(() -> error);
        }
        String anchor = scalar.getAnchor();
        if (anchor == null) {
            return value;
        }
        String error = placeOf(scalar) + ": " + key + ": YAML reads '&" + Text.line(anchor, 40)
                + "' as an anchor, and would drop it from this text. Put the whole value in quotes.";
        return value.withLoss(() -> aliased.contains(anchor) ? null : error);
    }

    private String placeOf(Event event) {
        return Documents.place(name, event.getStartMark().getLine() + 1);
    }
}
