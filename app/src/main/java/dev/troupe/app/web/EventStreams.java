package dev.troupe.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.app.service.RunJournal;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.journal.RunFolder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Semaphore;

/** Sends journals as server-sent events. A stream follows a live run, and ends once a stopped run is sent whole. */
final class EventStreams {
    /** Streams are limited because each one holds one of the server's threads. */
    static final int MAX_STREAMS = 64;

    private static final int BATCH_EVENTS = 256;

    /** Only a write shows that a client has gone, so a quiet stream sends a comment after this many polls. */
    private static final int POLLS_TO_COMMENT = 30;

    private final RunCache cache;
    private final Semaphore freeStreams = new Semaphore(MAX_STREAMS);

    EventStreams(RunCache cache) {
        this.cache = cache;
    }

    void send(ApiRequest request) {
        RunFolder folder = cache.find(request);
        String last = request.context().header("Last-Event-ID");
        long after = last == null || last.isBlank()
                ? 0
                : DocumentNode.scalar("Last-Event-ID", last).whole(0, Integer.MAX_VALUE);
        // This refuses an unreadable journal now. Once the stream has begun, an error status can no longer be sent.
        cache.track(folder).state();
        if (!freeStreams.tryAcquire()) {
            throw new ApiError(429, MAX_STREAMS + " streams are open, which is the most. Close one, then try again.");
        }
        try {
            request.context().contentType("text/event-stream");
            follow(folder, after, request.context().res().getOutputStream());
        } catch (IOException gone) {
            // The client has left, and can come back with Last-Event-ID.
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        } finally {
            freeStreams.release();
        }
    }

    private void follow(RunFolder folder, long after, OutputStream out) throws IOException, InterruptedException {
        long seq = after;
        for (long polls = 1; ; polls++) {
            TrackedRun run = cache.track(folder);
            boolean live = run.isLive();
            while (seq < run.state().seq()) {
                for (JournalEntry entry : run.range(seq + 1, seq + BATCH_EVENTS)) {
                    out.write(("id: " + entry.seq() + "\ndata: " + entry.toJson() + "\n\n").getBytes(UTF_8));
                    seq = entry.seq();
                }
            }
            if (polls % POLLS_TO_COMMENT == 0) {
                out.write(":\n\n".getBytes(UTF_8));
            }
            out.flush();
            if (!live) {
                return;
            }
            Thread.sleep(RunJournal.POLL_MILLIS);
        }
    }
}
