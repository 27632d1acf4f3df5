package dev.troupe.app.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The size of the controlling terminal, looked up at most once a second. */
final class WindowSize implements Supplier<LiveView.Size> {
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final Pattern ROWS_AND_COLUMNS = Pattern.compile("([1-9]\\d{0,3}) ([1-9]\\d{0,3})\\s*");

    private LiveView.Size size = new LiveView.Size(80, 24);
    private long askedAt = System.nanoTime() - FRESH_NANOS;

    @Override
    public LiveView.Size get() {
        if (System.nanoTime() - askedAt >= FRESH_NANOS) {
            askedAt = System.nanoTime();
            try (InputStream output = new ProcessBuilder("stty", "size")
                    .redirectInput(new File("/dev/tty"))
                    .redirectErrorStream(true)
                    .start()
                    .getInputStream()) {
                Matcher answer = ROWS_AND_COLUMNS.matcher(new String(output.readAllBytes(), UTF_8));
                size = answer.matches()
                        ? new LiveView.Size(
                                Math.max(2, Integer.parseInt(answer.group(2))), Integer.parseInt(answer.group(1)))
                        : size;
            } catch (IOException e) {
                // With no stty or no controlling terminal, the last known size will do.
            }
        }
        return size;
    }
}
