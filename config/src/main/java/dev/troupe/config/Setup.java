package dev.troupe.config;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * The command that makes a worktree ready to build.
 *
 * @param when globs: it runs again only if these files differ. Empty: whenever the worktree has moved.
 */
public record Setup(String run, List<String> when) {
    /** Reads a command, or {@code {run, when}}. */
    public static Setup read(Node node) {
        if (!node.isMap()) {
            return new Setup(node.items().stream().map(Node::text).collect(joining(" && ")), List.of());
        }
        node.allowOnly(List.of("run", "when"));
        return new Setup(node.get("run").text(), Values.globs(node.get("when")));
    }
}
