package dev.troupe.app.view;

import dev.troupe.agent.runtime.Workers;
import dev.troupe.state.Entry;
import dev.troupe.state.run.RunState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Redraws a {@link Frame} at the foot of a terminal. Lines that should last scroll by above it. */
public final class LiveView implements Display {
    private static final long FRAME_MILLIS = 125;
    private static final int MOST_HEIGHT = 22;

    /** A window's size, in characters. */
    public record Size(int columns, int rows) {}

    private final Printer terminal;
    private final boolean colour;
    private final Supplier<Size> size;
    private final Activity activity = new Activity();
    private final Progress progress = new Progress(this::keep, false);
    private final List<String> kept = new ArrayList<>();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Workers.named("troupe-view"));
    private @Nullable RunState state;
    private List<Integer> drawnColumns = List.of();
    private boolean hidden;

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until close.
    public LiveView(Printer terminal, boolean colour, Supplier<Size> size) {
        this.terminal = terminal;
        this.colour = colour;
        this.size = size;
        timer.scheduleWithFixedDelay(this::draw, FRAME_MILLIS, FRAME_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public synchronized void recall(RunState then, Entry entry) {
        state = then;
        activity.accept(then, entry);
    }

    @Override
    public synchronized void show(RunState now, Entry entry) {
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
            paint(List.of(), size.get());
        }
        hidden = hide;
    }

    synchronized void draw() {
        if (!hidden && state != null) {
            Size window = size.get();
            paint(
                    new Frame(state, activity, System.currentTimeMillis(), window.columns() - 1)
                            .lines(Math.min(MOST_HEIGHT, window.rows() - 2)),
                    window);
        }
    }

    /** One write, so that nothing flickers. A window that has shrunk has wrapped the last frame onto more rows. */
    private void paint(List<Line> lines, Size window) {
        int rows = drawnColumns.stream()
                .mapToInt(columns -> Math.max(1, (columns + window.columns() - 1) / window.columns()))
                .sum();
        StringBuilder text = new StringBuilder(rows == 0 ? "" : "\r\033[" + rows + "A\033[J");
        kept.forEach(line -> text.append(Printer.safe(line)).append('\n'));
        kept.clear();
        lines.forEach(
                line -> text.append(line.render(window.columns() - 1, colour)).append('\n'));
        drawnColumns = lines.stream()
                .map(line -> Line.columnsOf(line.render(window.columns() - 1, false)))
                .toList();
        terminal.control(text.toString());
    }

    @Override
    public synchronized void close() {
        timer.shutdown();
        setHidden(false);
        setHidden(true);
    }
}
