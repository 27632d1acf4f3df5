package dev.troupe.agent.loop;

import dev.troupe.support.text.Text;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;

/** Puts a failed command's output into a task's reason. */
final class FailedOutput {
    private static final int MAX_LINE_CHARACTERS = 200;

    /** What Troupe adds after a command's own output. */
    private static final Pattern HINT =
            Pattern.compile("\\[(Line \\d+ failed: |Sandbox: |Worktree: |Troupe keeps ).*]");

    private FailedOutput() {}

    /** The last line that the command printed, which names what failed, and then the hints that may say why. */
    static String lastLine(String output) {
        Deque<String> parts = new ArrayDeque<>();
        List<String> lines = output.lines().filter(line -> !line.isBlank()).toList();
        for (int i = lines.size() - 1; i >= 0; i--) {
            if (!HINT.matcher(lines.get(i)).matches()) {
                parts.push(Text.line(lines.get(i), MAX_LINE_CHARACTERS));
                break;
            }
            parts.push(lines.get(i));
        }
        return String.join(" ", parts);
    }
}
