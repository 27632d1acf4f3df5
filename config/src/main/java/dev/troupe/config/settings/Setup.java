package dev.troupe.config.settings;

import static java.util.stream.Collectors.joining;

import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.document.ValueReaders;
import java.util.List;

/**
 * The command that makes a worktree ready to build.
 *
 * @param when globs of the files whose change makes the command run again. If there are none, it runs whenever the
 *     worktree moves to another commit.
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
