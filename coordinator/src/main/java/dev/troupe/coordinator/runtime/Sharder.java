package dev.troupe.coordinator.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.agent.files.ToolError;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.RunWarned;
import dev.troupe.state.event.RunEvent.TaskClosed;
import dev.troupe.state.event.RunEvent.TaskSharded;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.GitRevision;
import dev.troupe.workspace.git.Repository;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Deals the files of an {@code each} into shards. */
final class Sharder {
    /** A shard's files are one command's arguments, and macOS allows those 1 MB with the environment. */
    private static final int MAX_ARGUMENT_BYTES = 400_000;

    private Sharder() {}

    /** Any warnings, and then the task's shards or its end. */
    static List<EventDraft> list(Repository repository, Job.ListShards job) {
        EachFiles files;
        try {
            files = new EachFiles(new GitRevision(repository, job.commit()), job);
        } catch (ToolError e) {
            return List.of(new EventDraft(
                    job.task(), new TaskClosed(TaskStatus.FAILED, "Its each.grep cannot be used: " + e.getMessage())));
        }
        List<EventDraft> drafts = new ArrayList<>();
        files.warnings().forEach(text -> drafts.add(new EventDraft(null, new RunWarned(job.task() + ": " + text))));
        drafts.add(new EventDraft(job.task(), shard(files, job)));
        return drafts;
    }

    private static RunEvent shard(EachFiles listed, Job.ListShards job) {
        Plan.Each each = job.each();
        List<String> files = listed.selected();
        if (files.isEmpty()) {
            String what = listed.whyNone();
            return each.optional() || !job.taken().isEmpty()
                    ? new TaskClosed(TaskStatus.DONE, what)
                    : new TaskClosed(TaskStatus.FAILED, what + " Mend its each, or add optional: true.");
        }
        Optional<String> unreadable =
                files.stream().filter(file -> file.indexOf('\uFFFD') >= 0).findFirst();
        if (unreadable.isPresent()) {
            return new TaskClosed(
                    TaskStatus.FAILED,
                    "The name of " + unreadable.get()
                            + " is not UTF-8, so it cannot be handed to a command. Rename it, or exclude it with !.");
        }
        List<TaskSharded.Shard> shards = deal(files, each, listed.modules());
        return shards.size() > job.room()
                ? new TaskClosed(
                        TaskStatus.FAILED,
                        "It would have " + Text.count(shards.size(), "shard") + ", and the run has room for "
                                + Text.number(job.room()) + " more. Raise its each.per.")
                : new TaskSharded(shards, job.moves());
    }

    private static List<TaskSharded.Shard> deal(List<String> files, Plan.Each each, Set<String> modules) {
        Map<String, List<String>> byModule = new TreeMap<>();
        for (String file : files) {
            String folder = parent(file);
            while (!folder.isEmpty() && !modules.contains(folder)) {
                folder = parent(folder);
            }
            byModule.computeIfAbsent(folder, key -> new ArrayList<>()).add(file);
        }
        List<TaskSharded.Shard> shards = new ArrayList<>();
        byModule.forEach((folder, inside) -> {
            for (List<String> part : split(inside, each.per())) {
                shards.add(new TaskSharded.Shard(part, each.by() == null ? null : folder.isEmpty() ? "." : folder));
            }
        });
        return shards;
    }

    private static List<List<String>> split(List<String> files, int per) {
        List<List<String>> parts = new ArrayList<>();
        int start = 0;
        int bytes = 0;
        for (int end = 1; end <= files.size(); end++) {
            bytes += files.get(end - 1).getBytes(UTF_8).length + 12;
            if (end - start == per || bytes > MAX_ARGUMENT_BYTES || end == files.size()) {
                parts.add(List.copyOf(files.subList(start, end)));
                start = end;
                bytes = 0;
            }
        }
        return parts;
    }

    static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }
}
