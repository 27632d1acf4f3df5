package dev.troupe.cluster.node;

import dev.troupe.agent.runtime.CommandObserver;
import dev.troupe.cluster.protocol.Link;
import dev.troupe.cluster.protocol.Message;
import dev.troupe.cluster.protocol.SerializedEntry;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.event.RunEvent;
import dev.troupe.support.log.Unawaited;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Sends the output of a node's commands, and its runs of setup, to the coordinator. A command never waits for that. */
final class RemoteCommandObserver implements CommandObserver {
    private static final int MAX_MESSAGE_CHARACTERS = 16_000;
    private static final long MAX_QUEUED_CHARACTERS = 16L << 20;

    /** What a queued message costs beside its text. */
    private static final int OVERHEAD_CHARACTERS = 200;

    private static final String GAP = "\n[… the node could not send its output fast enough, and left some out …]\n";

    private final Link link;
    private final AtomicLong queued = new AtomicLong();
    private final Set<String> dropping = ConcurrentHashMap.newKeySet();

    RemoteCommandObserver(Link link) {
        this.link = link;
    }

    @Override
    public void printed(String log, String text) {
        if (queued.get() > MAX_QUEUED_CHARACTERS) {
            if (dropping.add(log)) {
                send(log, GAP);
            }
            return;
        }
        dropping.remove(log);
        for (int start = 0, end; start < text.length(); start = end) {
            end = Math.min(text.length(), start + MAX_MESSAGE_CHARACTERS);
            end -= end < text.length() && Character.isLowSurrogate(text.charAt(end)) ? 1 : 0;
            send(log, text.substring(start, end));
        }
    }

    private void send(String log, String text) {
        int cost = text.length() + OVERHEAD_CHARACTERS;
        queued.addAndGet(cost);
        Unawaited.logFailure(
                "Sending a command's output",
                link.ask(new Message.Printed(log, text), Message.Done.class)
                        .handle((done, closed) -> queued.addAndGet(-cost)));
    }

    @Override
    public void record(RunEvent event) {
        link.tell(new Message.SetupNews(SerializedEntry.of(new JournalEntry(0, 0, null, event))));
    }
}
