package dev.troupe.app.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.regex.Pattern;

/** Writes to a stream. Text from a model or a file cannot move the cursor, change a colour or reverse a line. */
public final class Printer {
    private static final Pattern CONTROL =
            Pattern.compile("[\\x00-\\x08\\x0B-\\x1F\\x7F-\\x9F\\u202A-\\u202E\\u2066-\\u2069]");

    private final PrintStream stream;

    public Printer(PrintStream stream) {
        this.stream = stream;
    }

    public void line(String text) {
        print(text + "\n");
    }

    /** Control characters are shown, not dropped: a person who approves a command must see all of it. */
    public void print(String text) {
        control(safe(text));
    }

    static String safe(String text) {
        return CONTROL.matcher(text.replace("\r\n", "\n")).replaceAll(control -> "<U+" + hex(control.group()) + ">");
    }

    /** Writes Troupe's own escape sequences. Any other text in the string must have been made safe already. */
    void control(String text) {
        stream.print(text);
        stream.flush();
    }

    public void json(JsonNode json) {
        stream.print(CONTROL.matcher(json.toString()).replaceAll(control -> "\\\\u" + hex(control.group())) + "\n");
        stream.flush();
    }

    /** Returns the stream for bytes that must arrive unchanged, such as a patch on its way to a pipe. */
    public OutputStream raw() {
        return stream;
    }

    /** Returns whether the reader has closed the pipe, as {@code head} does. */
    public boolean isClosed() {
        return stream.checkError();
    }

    private static String hex(String character) {
        return String.format(Locale.ROOT, "%04X", (int) character.charAt(0));
    }
}
