package dev.troupe.coordinator.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.troupe.agent.files.ToolError;
import dev.troupe.agent.runtime.RunResources;
import dev.troupe.coordinator.machine.Job;
import dev.troupe.state.event.EventDraft;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.RunWarned;
import dev.troupe.state.event.RunEvent.TaskClosed;
import dev.troupe.state.event.RunEvent.TaskSharded;
import dev.troupe.state.model.Plan;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.GitRevision;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Deals the files of an {@code each} into shards. */
final class Sharder {
    /** A shard's files are one command's arguments, and macOS allows those 1 MB with the environment. */
    private static final int MAX_ARGUMENT_BYTES = 400_000;

    private static final int MAX_DIAGNOSTIC_CHARACTERS = 40_000;
    private static final int MAX_NAMES = 10;

    private final Job.ListShards job;
    private final Plan.Each each;
    private final GitRevision revision;
    private final EachCommands commands;
    private final List<String> warnings = new ArrayList<>();

    Sharder(RunResources resources, Job.ListShards job) {
        this.job = job;
        this.each = job.each();
        this.revision = new GitRevision(resources.repository(), job.commit());
        this.commands = new EachCommands(resources, job, revision);
    }

    /** Any warnings, and then the task's shards or its end. */
    List<EventDraft> list() throws IOException, InterruptedException {
        RunEvent outcome;
        try {
            outcome = shard();
        } catch (ToolError e) {
            outcome = new TaskClosed(TaskStatus.FAILED, "Its each.grep cannot be used: " + e.getMessage());
        } catch (UserError e) {
            outcome = new TaskClosed(TaskStatus.FAILED, e.getMessage());
        }
        warnings.addAll(commands.warnings());
        List<EventDraft> drafts = new ArrayList<>();
        warnings.forEach(text -> drafts.add(new EventDraft(null, new RunWarned(job.task() + ": " + text))));
        drafts.add(new EventDraft(job.task(), outcome));
        return drafts;
    }

    private RunEvent shard() throws IOException, InterruptedException {
        EachCommands.Listing listing = each.from() == null ? null : commands.from(each.from());
        Diagnostics diagnostics = listing == null ? null : listing.diagnostics();
        EachFiles listed =
                new EachFiles(revision, job, diagnostics == null ? path -> true : diagnostics.files()::contains);
        warnings.addAll(listed.warnings());
        List<String> files = listed.selected();
        if (files.isEmpty()) {
            return closeWithNoFiles(listed, listing);
        }
        if (job.noFurtherRound() != null) {
            String left = diagnostics == null ? "" : diagnostics.about(files, 2000);
            return new TaskClosed(
                    TaskStatus.FAILED,
                    job.noFurtherRound() + ", and each.from still names " + Text.count(files.size(), "file") + ": "
                            + Text.some(files, MAX_NAMES) + "." + (left.isEmpty() ? "" : "\n" + left));
        }
        Optional<String> unreadable =
                files.stream().filter(file -> file.indexOf('\uFFFD') >= 0).findFirst();
        if (unreadable.isPresent()) {
            return new TaskClosed(
                    TaskStatus.FAILED,
                    "The name of " + unreadable.get()
                            + " is not UTF-8, so it cannot be handed to a command. Rename it, or exclude it with !.");
        }
        Set<String> modules = listed.modules();
        FileOrder order = each.order() == null
                ? null
                : new FileOrder(commands.order(each.order()).successors(), files, modules);
        List<TaskSharded.Shard> shards = deal(files, modules, order, diagnostics);
        return shards.size() > job.room()
                ? new TaskClosed(
                        TaskStatus.FAILED,
                        "It would have " + Text.count(shards.size(), "shard") + ", and the run has room for "
                                + Text.number(job.room()) + " more. Raise its each.per.")
                : new TaskSharded(shards, job.moves(), order == null ? List.of() : order.waits(shards));
    }

    private TaskClosed closeWithNoFiles(EachFiles listed, EachCommands.@Nullable Listing listing) {
        if (listing != null && listing.failed()) {
            warnings.add("each.from fails, but names only files that the task leaves out: "
                    + Text.some(listing.diagnostics().files(), MAX_NAMES) + ".");
            return new TaskClosed(TaskStatus.DONE, listed.whyNone());
        }
        return job.mayBeEmpty()
                ? new TaskClosed(TaskStatus.DONE, listed.whyNone())
                : new TaskClosed(
                        TaskStatus.FAILED,
                        listed.whyNone() + " Mend its each, or give that optional: true if no file need match.");
    }

    /** A shard keeps to one module, and to one level of the order. */
    private List<TaskSharded.Shard> deal(
            List<String> files, Set<String> modules, @Nullable FileOrder order, @Nullable Diagnostics diagnostics) {
        Map<String, Map<Integer, List<String>>> byModule = new TreeMap<>();
        for (String file : files) {
            String folder = parent(file);
            while (!folder.isEmpty() && !modules.contains(folder)) {
                folder = parent(folder);
            }
            byModule.computeIfAbsent(folder, key -> new LinkedHashMap<>())
                    .computeIfAbsent(order == null ? 0 : order.level(file), key -> new ArrayList<>())
                    .add(file);
        }
        List<TaskSharded.Shard> shards = new ArrayList<>();
        byModule.forEach((folder, levels) -> {
            String module = each.by() == null ? null : folder.isEmpty() ? "." : folder;
            for (List<String> level : levels.values()) {
                for (List<String> part : split(level, each.per())) {
                    String about = diagnostics == null ? "" : diagnostics.about(part, MAX_DIAGNOSTIC_CHARACTERS);
                    shards.add(new TaskSharded.Shard(part, module, about.isEmpty() ? null : about));
                }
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
