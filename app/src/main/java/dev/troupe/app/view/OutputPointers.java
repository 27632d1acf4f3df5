package dev.troupe.app.view;

import dev.troupe.agent.files.FileTools;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Clipped output names a file that only an agent's tools can open. A person is shown the command that prints it all. */
final class OutputPointers {
    private static final Pattern FOR_AGENTS = Pattern.compile("(All of it|More of its start and end) is in "
            + Pattern.quote(FileTools.OUTPUT) + "\\w+\\.txt, which the read and grep tools can open\\.");

    private OutputPointers() {}

    /** @param task null for the output of setup or verify */
    static String forPeople(String output, String run, @Nullable String task) {
        return FOR_AGENTS.matcher(output).replaceAll(Matcher.quoteReplacement("Read it with: " + command(run, task)));
    }

    /** Also gives a line of its own to each drawing of a progress bar. */
    static String readable(String output, String run, @Nullable String task) {
        return forPeople(output, run, task).replaceAll("\r+\n?", "\n").strip();
    }

    static String command(String run, @Nullable String task) {
        return "troupe logs " + run + (task == null ? "" : " " + task);
    }
}
