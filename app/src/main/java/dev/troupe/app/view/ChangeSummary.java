package dev.troupe.app.view;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.troupe.state.model.FileChange;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.Text;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Says how many files a run's tasks changed, and what part models had in that. */
final class ChangeSummary {
    private final RunState state;
    private final Set<String> files = new HashSet<>();
    private final Set<String> byModel = new HashSet<>();

    /** Names that are not UTF-8 can look alike once decoded. This counts the further files that such a name stands for. */
    private final Map<String, Long> namesakes = new HashMap<>();

    private ChangeSummary(RunState state) {
        this.state = state;
    }

    /** @param netChanges gives the difference between the base and the tip. It is asked only if the journal cannot tell. */
    static String of(RunState state, Supplier<Optional<List<FileChange>>> netChanges) {
        ChangeSummary summary = new ChangeSummary(state);
        if (summary.addLandedChanges()) {
            netChanges.get().ifPresent(summary::keepOnly);
        }
        return summary.text();
    }

    /** Returns whether one change may have undone another, or may form a rename with it. */
    private boolean addLandedChanges() {
        Set<FileChange.Type> types = EnumSet.noneOf(FileChange.Type.class);
        boolean repeats = false;
        for (TaskState task : state.tasks().listed()) {
            for (FileChange change : task.isDone() ? task.landing().changes() : List.<FileChange>of()) {
                types.add(change.type());
                repeats |= !files.add(change.path());
                if (state.authorship().isByModel(task.id(), change) || isByModel(change.from())) {
                    byModel.add(change.path());
                }
            }
        }
        return repeats
                || types.contains(FileChange.Type.RENAMED)
                || types.containsAll(List.of(FileChange.Type.ADDED, FileChange.Type.DELETED));
    }

    private boolean isByModel(@Nullable String path) {
        return path != null && byModel.contains(path);
    }

    private void keepOnly(List<FileChange> net) {
        Set<String> paths = new HashSet<>();
        for (FileChange change : net) {
            paths.add(change.path());
            if (isByModel(change.from())) {
                byModel.add(change.path());
            }
        }
        net.stream()
                .collect(groupingBy(FileChange::path, counting()))
                .forEach((path, count) -> namesakes.put(path, count - 1));
        files.retainAll(paths);
        byModel.retainAll(files);
    }

    private long count(Set<String> paths) {
        return paths.stream()
                .mapToLong(path -> 1 + namesakes.getOrDefault(path, 0L))
                .sum();
    }

    private String text() {
        String changed = Text.count(count(files), "file") + " changed";
        long byCommands = count(files) - count(byModel);
        if (byCommands == 0) {
            return changed + ".";
        }
        List<AppliedCommand> commands = AppliedCommand.list(state, task -> true);
        long written = commands.stream().filter(AppliedCommand::isByModel).count();
        if (written == 0) {
            return changed
                    + (byModel.isEmpty()
                            ? ", with no model."
                            : ", of which " + Text.number(byCommands) + " needed no model.");
        }
        String which = commands.size() == 1
                ? "a command that a model wrote"
                : written == commands.size()
                        ? "commands that a model wrote"
                        : "commands, of which a model wrote " + Text.number(written);
        return changed + (byModel.isEmpty() ? " by " : ", " + Text.number(byCommands) + " of them by ") + which + ".";
    }
}
