package dev.troupe.coordinator.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.agent.files.BoundedRegex;
import dev.troupe.agent.files.SearchPatterns;
import dev.troupe.agent.files.TextFile;
import dev.troupe.agent.files.ToolError;
import dev.troupe.agent.git.GitRevision;
import dev.troupe.agent.git.Repository;
import dev.troupe.agent.git.Revision;
import dev.troupe.config.Globs;
import dev.troupe.config.Text;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.state.Plan;
import dev.troupe.state.RunEvent;
import dev.troupe.state.RunEvent.TaskClosed;
import dev.troupe.state.RunEvent.TaskSharded;
import dev.troupe.state.TaskStatus;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lists the files of an {@code each} and deals them into shards. Links and submodules are not files here. */
final class Sharder {
    private static final long GREP_NANOS_PER_FILE = TimeUnit.SECONDS.toNanos(10);
    /** A shard's files are one command's arguments, and macOS allows those 1 MB with the environment. */
    private static final int MOST_ARGUMENT_BYTES = 400_000;

    private Sharder() {}

    static RunEvent list(Repository repository, Job.ListShards job) {
        Plan.Each each = job.each();
        GitRevision revision = new GitRevision(repository, job.commit());
        List<Revision.Item> all =
                revision.items().stream().filter(Revision.Item::isFile).toList();
        Globs glob = Globs.of(each.glob());
        Globs protect = Globs.atAnyDepth(job.protect());
        List<Revision.Item> named = all.stream()
                .filter(item -> glob.matches(item.path())
                        && !protect.matches(item.path())
                        && !job.taken().contains(item.path()))
                .toList();
        List<String> files;
        try {
            files = grep(revision, named, each.grep());
        } catch (ToolError e) {
            return new TaskClosed(TaskStatus.FAILED, "Its each.grep cannot be used: " + e.getMessage());
        }
        if (files.isEmpty()) {
            String what = named.isEmpty() || each.grep() == null
                    ? "No tracked, unprotected file matches " + Text.some(each.glob(), 5) + "."
                    : "None of the " + Text.count(named.size(), "file") + " of its glob holds " + each.grep() + ".";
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
        List<TaskSharded.Shard> shards = deal(files, each, all);
        return shards.size() > job.room()
                ? new TaskClosed(
                        TaskStatus.FAILED,
                        "It would have " + Text.count(shards.size(), "shard") + ", and the run has room for "
                                + Text.number(job.room()) + " more. Raise its each.per.")
                : new TaskSharded(shards, job.moves());
    }

    private static List<String> grep(GitRevision revision, List<Revision.Item> items, @Nullable String grep) {
        if (grep == null) {
            return items.stream().map(Revision.Item::path).toList();
        }
        Pattern pattern = SearchPatterns.compile(grep, Pattern.MULTILINE);
        List<String> matching = new ArrayList<>();
        revision.forEach(items, (item, content) -> {
            String text = TextFile.textOf(content);
            if (text != null && BoundedRegex.find(pattern, text, System.nanoTime() + GREP_NANOS_PER_FILE)) {
                matching.add(item.path());
            }
        });
        return matching;
    }

    private static List<TaskSharded.Shard> deal(List<String> files, Plan.Each each, List<Revision.Item> all) {
        Set<String> modules = new HashSet<>();
        if (each.by() != null) {
            Globs marker = Globs.of(List.of(each.by()));
            all.stream()
                    .map(Revision.Item::path)
                    .filter(path -> marker.matches(path.substring(path.lastIndexOf('/') + 1)))
                    .forEach(path -> modules.add(parent(path)));
        }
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
            if (end - start == per || bytes > MOST_ARGUMENT_BYTES || end == files.size()) {
                parts.add(List.copyOf(files.subList(start, end)));
                start = end;
                bytes = 0;
            }
        }
        return parts;
    }

    private static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }
}
