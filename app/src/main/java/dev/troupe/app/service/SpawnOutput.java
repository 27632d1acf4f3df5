package dev.troupe.app.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.state.journal.RunFolder;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** The output of a spawned process. It is collected for the reply to the server, and after that goes to a file. */
public final class SpawnOutput extends OutputStream {
    private final ByteArrayOutputStream early = new ByteArrayOutputStream();
    private OutputStream target = early;
    private boolean answered;

    /** Sends the reply, unless it has been sent. A null run means that the request was refused. */
    public synchronized void answer(@Nullable RunFolder run) throws IOException {
        if (answered) {
            return;
        }
        if (run != null) {
            target = new FileOutputStream(Spawner.log(run).toFile(), true);
        }
        answered = true;
        System.out.writeBytes(new SpawnReply(run == null ? null : run.id(), early.toString(UTF_8))
                .line()
                .getBytes(UTF_8));
        System.out.flush();
    }

    @Override
    public synchronized void write(int single) throws IOException {
        target.write(single);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        target.write(bytes, offset, length);
    }
}
