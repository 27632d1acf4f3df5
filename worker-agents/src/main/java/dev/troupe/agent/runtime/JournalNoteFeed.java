package dev.troupe.agent.runtime;

import static java.util.Objects.requireNonNull;

import dev.troupe.agent.loop.NoteFeed;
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
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Follows a run's journal, and keeps the few things that agents hear from each other. */
public final class JournalNoteFeed implements NoteFeed {
    record Note(long seq, String agent, NoteAdded note) {}

    /** What an agent has not heard, as of {@code seq}. Notes come newest first, and messages oldest first. */
    record News(List<Note> notes, List<String> messages, long seq) {}

    private final Map<String, TreeMap<Long, String>> messages = new HashMap<>();
    private final Map<String, Long> windows = new ConcurrentHashMap<>();
    private final List<Note> notes = new ArrayList<>();

    private final List<JournalEntry> heard = new ArrayList<>();
    private final Set<Consumer<JournalEntry>> followers = new LinkedHashSet<>();

    /** Gives a follower each entry that matters to a bulletin, from the first on. It must not block. */
    public synchronized void follow(Consumer<JournalEntry> follower) {
        heard.forEach(follower);
        followers.add(follower);
    }

    public synchronized void unfollow(Consumer<JournalEntry> follower) {
        followers.remove(follower);
    }

    public synchronized void accept(JournalEntry entry) {
        if (entry.event() instanceof NoteAdded note) {
            notes.add(new Note(entry.seq(), requireNonNull(entry.agent()), note));
        } else if (entry.event() instanceof UserTold told) {
            messages.computeIfAbsent(requireNonNull(entry.agent()), agent -> new TreeMap<>())
                    .put(entry.seq(), told.text());
        } else if (entry.event() instanceof ModelFailed failed && failed.stated()) {
            windows.merge(failed.model(), failed.window(), Math::min);
        } else if (entry.event() instanceof RunResumed) {
            // The user may have given the server a larger window since.
            windows.clear();
        } else {
            return;
        }
        heard.add(entry);
        followers.forEach(follower -> follower.accept(entry));
    }

    @Override
    public synchronized long latestNoteFor(String agent) {
        for (int i = notes.size() - 1; i >= 0; i--) {
            if (!notes.get(i).agent().equals(agent)) {
                return notes.get(i).seq();
            }
        }
        return 0;
    }

    @Override
    public synchronized long latestMessageFor(String agent) {
        NavigableMap<Long, String> own = messagesFor(agent);
        return own.isEmpty() ? 0 : own.lastKey();
    }

    private NavigableMap<Long, String> messagesFor(String agent) {
        NavigableMap<Long, String> own = new TreeMap<>();
        AgentIds.addressesOf(agent).stream()
                .filter(messages::containsKey)
                .map(messages::get)
                .forEach(own::putAll);
        return own;
    }

    @Override
    public long window(String model) {
        return windows.getOrDefault(model, 0L);
    }

    synchronized News after(long seq, String agent) {
        List<Note> news = new ArrayList<>();
        for (int i = notes.size() - 1; i >= 0 && notes.get(i).seq() > seq; i--) {
            if (!notes.get(i).agent().equals(agent)) {
                news.add(notes.get(i));
            }
        }
        List<String> unread = List.copyOf(messagesFor(agent).tailMap(seq, false).values());
        return new News(news, unread, Math.max(seq, Math.max(latestNoteFor(agent), latestMessageFor(agent))));
    }
}
