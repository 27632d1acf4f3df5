package dev.troupe.config.settings;

import static java.util.stream.Collectors.joining;

import dev.troupe.config.document.DocumentNode;
import dev.troupe.config.document.ValueReaders;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The command that makes a worktree ready to build.
 *
 * @param when globs of the files whose change makes the command run again. If there are none, it runs for each
 *     commit that a task starts from.
 * @param network whether it may use the network in a sandbox, or null to leave that to the plan
 */
public record Setup(String run, List<String> when, @Nullable Boolean network) {
    /** Reads a command, or {@code {run, when, network}}. */
    public static Setup read(DocumentNode node) {
        if (!node.isMap()) {
            return new Setup(node.items().stream().map(DocumentNode::text).collect(joining(" && ")), List.of(), null);
        }
        node.allowOnly(List.of("run", "when", "network"));
        return new Setup(
                node.get("run").text(),
                ValueReaders.globs(node.get("when")),
                node.get("network").ifPresent(DocumentNode::flag));
    }
}
