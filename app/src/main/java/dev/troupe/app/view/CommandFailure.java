package dev.troupe.app.view;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a failed command printed, for the terminal and the page.
 *
 * @param heading says what failed and how, without a full stop
 * @param command null if the output is Troupe's or git's own, as for a conflict
 * @param log the task whose log holds all of the output, or null for the log of setup and verify
 */
public record CommandFailure(
        String heading,
        @Nullable String command,
        String output,
        @Nullable String log) {
    static final int TAIL_LINES = 12;

    private static final Pattern FAILED_LINE = Pattern.compile("^\\[(Line \\d+ failed: .*)]$", Pattern.MULTILINE);

    static CommandFailure of(
            String heading, @Nullable String command, String output, String run, @Nullable String log) {
        return new CommandFailure(heading, command, OutputPointers.readable(output, run, log), log);
    }

    /** Returns which line failed, if the command has several. */
    @Nullable
    String line() {
        return FAILED_LINE
                .matcher(output)
                .results()
                .map(found -> found.group(1))
                .reduce((earlier, later) -> later)
                .orElse(null);
    }

    /** Returns the last lines of the output, indented. */
    String tail() {
        List<String> lines = output.lines().toList();
        return lines.stream()
                .skip(Math.max(0, lines.size() - TAIL_LINES))
                .map(line -> "  " + Text.clip(line, 200))
                .collect(joining("\n"));
    }

    String text() {
        return (heading + ":" + (command == null ? "" : " " + Text.line(command, 200)) + "\n" + tail()).strip();
    }

    ObjectNode toJson() {
        return Json.object()
                .put("heading", heading)
                .put("command", command)
                .put("line", line())
                .put("output", output)
                .put("log", log);
    }
}
