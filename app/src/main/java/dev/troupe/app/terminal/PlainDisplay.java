package dev.troupe.app.terminal;

import dev.troupe.state.event.JournalEntry;
import dev.troupe.state.run.RunState;
import java.util.ArrayList;
import java.util.List;

/** Shows a run as plain lines, for a pipe or a log. */
public final class PlainDisplay implements Display {
    private final Printer printer;
    private final ProgressLines progress = new ProgressLines(this::print, true);
    private final List<String> heldBack = new ArrayList<>();
    private boolean hidden;

    public PlainDisplay(Printer printer) {
        this.printer = printer;
    }

    @Override
    public void recall(RunState state, JournalEntry entry) {}

    @Override
    public synchronized void show(RunState state, JournalEntry entry) {
        progress.show(state, entry);
    }

    @Override
    public synchronized void say(String text) {
        progress.say(text);
    }

    private void print(String line) {
        if (hidden) {
            heldBack.add(line);
        } else {
            printer.line(line);
        }
    }

    @Override
    public synchronized void setHidden(boolean hide) {
        hidden = hide;
        if (!hide) {
            heldBack.forEach(printer::line);
            heldBack.clear();
        }
    }

    @Override
    public void close() {
        setHidden(false);
    }
}
