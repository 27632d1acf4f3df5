package dev.troupe.agent.runtime;

import static java.util.stream.Collectors.joining;

import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.model.Lesson;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows solved shards, and the mistakes of a command, as diffs for the agent that learns. */
final class LessonDiffs {
    private LessonDiffs() {}

    /** Adds the examples to the last of the messages that an agent starts with. */
    static List<AgentEvent.AgentTold> addedTo(
            List<AgentEvent.AgentTold> news, @Nullable Lesson lesson, RunResources resources) {
        if (lesson == null) {
            return news;
        }
        int share = lesson.diffCharacters() / lesson.examples().size();
        String examples = lesson.examples().stream()
                .map(example -> "# Example: " + example.shard() + "\nIts files: "
                        + Text.some(example.bounds().files(), 30) + "\nIts starting files are in the commit "
                        + example.base() + ", and its solution is in " + example.solution() + ".\n"
                        + Text.clipMiddle(diff(resources, example.base(), example.solution(), List.of()), share))
                .collect(joining("\n\n"));
        return news.stream()
                .map(told -> told.reason() == AgentEvent.AgentTold.Reason.CONTEXT
                        ? new AgentEvent.AgentTold(
                                told.reason(), (told.text() + "\n\n" + examples).strip(), told.heard())
                        : told)
                .toList();
    }

    /**
     * Returns a diff with its secrets redacted.
     *
     * @param paths the paths to compare, or none for all
     */
    static String diff(RunResources resources, String from, String to, List<String> paths) {
        List<String> arguments =
                new ArrayList<>(List.of("diff-tree", "-r", "-p", "-M", "-U2", "--no-ext-diff", from, to, "--"));
        paths.forEach(path -> arguments.add(":(literal)" + path));
        return resources.secrets().redact(resources.repository().git().text(arguments.toArray(String[]::new)));
    }
}
