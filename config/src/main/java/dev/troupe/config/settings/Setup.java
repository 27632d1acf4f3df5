package dev.troupe.config.settings;

import static java.util.stream.Collectors.joining;

import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.document.ValueReaders;
import java.util.List;

/**
 * The command that makes a worktree ready to build.
 *
 * @param when globs: it runs again only if these files differ. Empty: whenever the worktree has moved.
 */
public record Setup(String run, List<String> when) {
    /** Reads a command, or {@code {run, when}}. */
    public static Setup read(DocumentNode node) {
        if (!node.isMap()) {
            return new Setup(node.items().stream().map(DocumentNode::text).collect(joining(" && ")), List.of());
        }
        node.allowOnly(List.of("run", "when"));
        return new Setup(node.get("run").text(), ValueReaders.globs(node.get("when")));
    }
}
