package dev.troupe.support.io;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** Works on the text of paths that are relative to some root, and have '/' between their parts. */
public final class RelativePaths {
    private RelativePaths() {}

    /** Returns the path without its {@code .} and {@code ..} steps, or nothing if it does not lie below the root. */
    public static Optional<String> normalized(String path) {
        Deque<String> steps = new ArrayDeque<>();
        for (String step : path.split("/")) {
            if (step.equals("..") && steps.pollLast() == null) {
                return Optional.empty();
            } else if (!step.equals("..") && !step.equals(".") && !step.isEmpty()) {
                steps.add(step);
            }
        }
        return path.startsWith("/") || steps.isEmpty() ? Optional.empty() : Optional.of(String.join("/", steps));
    }
}
