package dev.troupe.app.service;

import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Json;
import dev.troupe.support.io.Records;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far the last split or publish that a server started has come, and what it had to say. Its process keeps this in a
 * file, so that a reloaded page or another server finds it. What the job has done to the run is in the journal.
 *
 * @param seq the journal's last event when this was written
 * @param tip the commit of the run's branch when the job started
 */
public record HandoverJob(
        SpawnRequest.Kind kind,
        State state,
        long pid,
        long seq,
        String tip,
        List<String> notices,
        List<String> problems) {
    public enum State {
        RUNNING,
        FINISHED,
        /** It was stopped or killed. Doing it again goes on from there. */
        INTERRUPTED
    }

    /** Returns null if no server has split or published this run. */
    public static @Nullable HandoverJob read(RunFolder run) {
        HandoverJob job = parse(run);
        if (job == null
                || job.state != State.RUNNING
                || (run.isLive() && ProcessHandle.of(job.pid).isPresent())) {
            return job;
        }
        // The process may have finished, or another may have started, since the file was read.
        HandoverJob again = parse(run);
        return job.equals(again) ? Records.with(job, "state", State.INTERRUPTED) : again;
    }

    private static @Nullable HandoverJob parse(RunFolder run) {
        try {
            return Json.MAPPER.readValue(Files.readAllBytes(file(run)), HandoverJob.class);
        } catch (NoSuchFileException none) {
            return null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void write(RunFolder run) {
        Folders.publish(file(run), Json.MAPPER.valueToTree(this).toString());
    }

    /** Asks a running job to stop. The next job takes no notice of this. */
    public static void askToStop(RunFolder run) {
        Folders.publish(stopFile(run), "");
    }

    static Path stopFile(RunFolder run) {
        return run.path().resolve("handover-stop");
    }

    private static Path file(RunFolder run) {
        return run.path().resolve("handover.json");
    }
}
