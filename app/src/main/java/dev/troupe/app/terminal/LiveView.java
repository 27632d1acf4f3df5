package dev.troupe.app.terminal;

import dev.troupe.app.view.AgentActivity;
import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.run.RunState;
import dev.troupe.support.io.Threads;
import dev.troupe.support.log.Unawaited;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Redraws a {@link LiveFrame} at the foot of a terminal. Lines that should last scroll by above it. */
public final class LiveView implements Display {
    private static final long FRAME_MILLIS = 125;
    private static final int MAX_HEIGHT = 22;

    /** A window's size, in characters. */
    public record Size(int columns, int rows) {}

    private final Printer terminal;
    private final boolean colour;
    private final Supplier<Size> size;
    private final AgentActivity activity = new AgentActivity();
    private final ProgressLines progress = new ProgressLines(this::keep, false);
    private final List<String> kept = new ArrayList<>();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.named("troupe-view"));
    private @Nullable RunState state;
    private boolean hidden;

    public LiveView(Printer terminal, boolean colour, Supplier<Size> size) {
        this.terminal = terminal;
        this.colour = colour;
        this.size = size;
        Unawaited.repeat("Drawing the live view", timer, FRAME_MILLIS, this::draw);
    }

    @Override
    public synchronized void recall(RunState then, JournalEntry entry) {
        state = then;
        activity.accept(then, entry);
    }

    @Override
    public synchronized void show(RunState now, JournalEntry entry) {
        recall(now, entry);
        progress.show(now, entry);
    }

    @Override
    public synchronized void say(String text) {
        progress.say(text);
    }

    private void keep(String line) {
        kept.add(line);
    }

    @Override
    public synchronized void setHidden(boolean hide) {
        if (hide && !hidden) {
            paint(List.of(), 0);
        }
        hidden = hide;
    }

    synchronized void draw() {
        if (!hidden && state != null) {
            Size window = size.get();
            paint(
                    new LiveFrame(state, activity, System.currentTimeMillis(), window.columns() - 1)
                            .lines(Math.min(MAX_HEIGHT, window.rows() - 2)),
                    window.columns() - 1);
        }
    }

    /**
     * Draws the frame in one write, so that nothing flickers. Wrapping is off and the cursor is left at the top, so the
     * next frame replaces this one whole even if the window has changed its size meanwhile.
     */
    private void paint(List<StyledLine> lines, int columns) {
        StringBuilder text = new StringBuilder("\r\033[J");
        kept.forEach(line -> text.append(Printer.safe(line)).append('\n'));
        kept.clear();
        if (!lines.isEmpty()) {
            text.append("\033[?7l");
            lines.forEach(line -> text.append(line.render(columns, colour)).append('\n'));
            text.append("\033[?7h\033[").append(lines.size()).append('A');
        }
        terminal.control(text.toString());
    }

    @Override
    public synchronized void close() {
        timer.shutdown();
        setHidden(false);
        setHidden(true);
    }
}
