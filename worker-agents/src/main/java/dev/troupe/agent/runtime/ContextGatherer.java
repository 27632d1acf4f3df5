package dev.troupe.agent.runtime;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.troupe.agent.context.Instructions;
import dev.troupe.agent.loop.AgentState;
import dev.troupe.state.event.AgentEvent.AgentTold;
import dev.troupe.state.memory.FileIds;
import dev.troupe.state.model.Assignment;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.GitRevision;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.git.Revision;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Gathers what an agent is told besides its brief: rules, memories and others' notes, each bounded. */
final class ContextGatherer {
    private static final int NOTES_CHARACTERS = 2000;
    private static final int NOTE_CHARACTERS = 700;

    private static final int FRAME_CHARACTERS = 160;

    private record Fact(String label, String text, Map<String, String> files) {}

    private final Repository repository;
    private final KnowledgeStore knowledge;
    private final JournalNoteFeed noteFeed;
    private final Supplier<Instructions> instructions;

    ContextGatherer(
            Repository repository,
            KnowledgeStore knowledge,
            JournalNoteFeed noteFeed,
            Supplier<Instructions> instructions) {
        this.repository = repository;
        this.knowledge = knowledge;
        this.noteFeed = noteFeed;
        this.instructions = instructions;
    }

    List<AgentTold> orient(AgentState state) {
        Assignment assignment = state.assignment();
        List<String> parts = new ArrayList<>();
        // A reader of the whole tree would be handed every folder's rules, and has use for few.
        if (!state.isReadOnly()
                || !(assignment.bounds().equals(Assignment.Bounds.NOTHING)
                        || assignment.bounds().scope().contains("**"))) {
            parts.add(instructions.get().forScope(assignment.bounds()));
        }
        List<Fact> remembered = knowledge.recall(state.relevance()).stream()
                .map(memory -> new Fact("", memory.text(), memory.files()))
                .toList();
        parts.add(list("# Remembered from earlier runs", remembered, "memories", state));
        JournalNoteFeed.News news = noteFeed.after(state.heard(), state.id());
        parts.add(notes(news.notes(), state));
        String text = parts.stream()
                .filter(part -> !part.isBlank())
                .map(String::strip)
                .collect(joining("\n\n"));
        List<AgentTold> told = new ArrayList<>();
        AgentTold quoted = assignment.reading() == null ? null : quote(state, assignment.reading());
        if (quoted != null && !quoted.text().isEmpty()) {
            told.add(quoted);
        }
        told.addAll(withMessages(news, AgentTold.Reason.CONTEXT, text));
        return told;
    }

    private AgentTold quote(AgentState state, Assignment.Reading reading) {
        return reading.changesSince() == null
                ? new AgentTold(AgentTold.Reason.FILES, QuotedFiles.of(repository, state, reading), 0)
                : QuotedChange.of(repository, reading.changesSince(), state.snapshot(), reading.maxCharacters());
    }

    List<AgentTold> listen(AgentState state) {
        JournalNoteFeed.News news = noteFeed.after(state.heard(), state.id());
        List<String> moved =
                state.movedFrom() == null ? List.of() : repository.commits().paths(state.movedFrom(), state.snapshot());
        String changes = moved.isEmpty()
                ? ""
                : "# Files that changed since you last saw them\n" + Text.clip(Text.some(moved, 40), 3000) + "\n\n";
        return withMessages(news, AgentTold.Reason.NOTES, (changes + notes(news.notes(), state)).strip());
    }

    private static List<AgentTold> withMessages(JournalNoteFeed.News news, AgentTold.Reason reason, String text) {
        Stream<AgentTold> messages = news.messages().stream()
                .map(message -> new AgentTold(AgentTold.Reason.USER, "# A message from the user\n" + message, 0));
        return Stream.concat(messages, Stream.of(new AgentTold(reason, text, news.seq())))
                .toList();
    }

    /** Notes about the agent's own files come first, then those about no file, then the rest; the newest first. */
    private String notes(List<JournalNoteFeed.Note> news, AgentState state) {
        Predicate<String> concerns = state.relevance().concerns();
        List<Fact> ranked = news.stream()
                .map(note -> new Fact(
                        note.agent() + ": ", note.note().text(), note.note().files()))
                .sorted(Comparator.comparingLong(fact -> fact.files().isEmpty() ? 0 : rank(fact, concerns)))
                .toList();
        return list("# Notes from other agents", ranked, "notes", state);
    }

    private static long rank(Fact fact, Predicate<String> concerns) {
        long shared = fact.files().keySet().stream().filter(concerns).count();
        return shared == 0 ? 1 : -shared;
    }

    private String list(String heading, List<Fact> facts, String table, AgentState state) {
        if (facts.isEmpty()) {
            return "";
        }
        StringBuilder text = new StringBuilder(heading);
        int shown = 0;
        for (Fact fact : facts) {
            String about = fact.files().isEmpty()
                    ? ""
                    : " (" + Text.clip(Text.some(fact.files().keySet(), 3), 200) + ")";
            String line = "\n- " + fact.label() + Text.line(fact.text(), NOTE_CHARACTERS) + about;
            if (text.length() + line.length() + FRAME_CHARACTERS > NOTES_CHARACTERS) {
                break;
            }
            text.append(line)
                    .append(
                            FileIds.isStale(
                                            fact.files(),
                                            fileIds(repository, state.snapshot())
                                                    .of(fact.files().keySet()))
                                    ? " [stale: your copy of its files differs]"
                                    : "");
            shown++;
        }
        return shown == facts.size()
                ? text.toString()
                : text + "\n" + (facts.size() - shown) + " more are in the sql table " + table + ".";
    }

    /** The blob ids of files in a commit. */
    static FileIds fileIds(Repository repository, String commit) {
        return paths -> {
            Map<String, Revision.Item> found = new GitRevision(repository, commit).find(paths);
            Map<String, String> ids = new TreeMap<>();
            paths.stream()
                    .filter(found::containsKey)
                    .forEach(path ->
                            ids.put(path, requireNonNull(found.get(path)).id()));
            return ids;
        };
    }
}
