package dev.troupe.agent.runtime;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.loop.FeedSnapshot;
import dev.troupe.state.event.AgentEvent.ModelFailed;
import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent.RunResumed;
import dev.troupe.state.event.RunEvent.UserTold;
import dev.troupe.state.run.AgentIds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Follows a run's journal, and keeps the few things that agents hear from each other. */
public final class JournalNoteFeed {
    record Note(long seq, String agent, NoteAdded note) {}

    /** What an agent has not heard, as of {@code seq}. Notes come newest first, and messages oldest first. */
    record News(List<Note> notes, List<String> messages, long seq) {}

    private final Map<String, NavigableMap<Long, String>> messages = new HashMap<>();
    private final List<Note> notes = new ArrayList<>();

    private final List<JournalEntry> heard = new ArrayList<>();
    private final Set<Consumer<JournalEntry>> followers = new LinkedHashSet<>();
    /** This map is replaced and never changed, so that all snapshots can share it. */
    private Map<String, Long> windows = Map.of();
    /** The seq of the last note that the author of the very last note did not write, or 0. */
    private long latestNoteByAnother;

    /** Gives a follower each entry that matters to a feed, from the first on. It must not block. */
    public synchronized void follow(Consumer<JournalEntry> follower) {
        heard.forEach(follower);
        followers.add(follower);
    }

    public synchronized void unfollow(Consumer<JournalEntry> follower) {
        followers.remove(follower);
    }

    public synchronized void accept(JournalEntry entry) {
        if (entry.event() instanceof NoteAdded note) {
            String author = requireNonNull(entry.agent());
            latestNoteByAnother = latestNoteFor(author);
            notes.add(new Note(entry.seq(), author, note));
        } else if (entry.event() instanceof UserTold told) {
            messages.computeIfAbsent(requireNonNull(entry.agent()), agent -> new TreeMap<>())
                    .put(entry.seq(), told.text());
        } else if (entry.event() instanceof ModelFailed failed && failed.stated()) {
            Map<String, Long> stated = new HashMap<>(windows);
            stated.merge(failed.model(), failed.window(), Math::min);
            windows = Map.copyOf(stated);
        } else if (entry.event() instanceof RunResumed) {
            // The user may have given the server a larger window since.
            windows = Map.of();
        } else {
            return;
        }
        heard.add(entry);
        followers.forEach(follower -> follower.accept(entry));
    }

    /** Each step of each agent takes a snapshot, so its cost does not grow with the run. */
    public synchronized FeedSnapshot snapshotFor(String agent) {
        return new FeedSnapshot(latestNoteFor(agent), latestMessageFor(agent), windows);
    }

    private long latestNoteFor(String agent) {
        if (notes.isEmpty()) {
            return 0;
        }
        Note last = notes.get(notes.size() - 1);
        return last.agent().equals(agent) ? latestNoteByAnother : last.seq();
    }

    private long latestMessageFor(String agent) {
        return messagesFor(agent).mapToLong(NavigableMap::lastKey).max().orElse(0);
    }

    /** A shard also gets the messages that were sent to its whole task. */
    private Stream<NavigableMap<Long, String>> messagesFor(String agent) {
        return AgentIds.addressesOf(agent).stream().flatMap(address -> Stream.ofNullable(messages.get(address)));
    }

    synchronized News after(long seq, String agent) {
        List<Note> news = new ArrayList<>();
        for (int i = notes.size() - 1; i >= 0 && notes.get(i).seq() > seq; i--) {
            if (!notes.get(i).agent().equals(agent)) {
                news.add(notes.get(i));
            }
        }
        List<String> unread = messagesFor(agent)
                .flatMap(sent -> sent.tailMap(seq, false).entrySet().stream())
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
        return new News(news, unread, Math.max(seq, Math.max(latestNoteFor(agent), latestMessageFor(agent))));
    }
}
