package dev.troupe.app.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.troupe.state.run.AgentIds;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.Repository;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Divides the changes of a run's commits among pieces, and works out which pieces need which.
 *
 * <p>The pieces have one order, which follows the plan's needs. A piece sets each of its files to a version that the
 * branch has held, and needs the piece that set the version before. If that piece comes later in the order, it takes
 * the change over. So the needs have no cycle, and all pieces together give the branch's files.
 */
final class PieceLayout {
    private static final int MAX_PIECES = 500;

    /** The user's own commits go by this name, which no task can have. */
    private static final String BY_HAND = "by hand";

    /** One piece, before it has a commit. Its paths are git's bytes, one to a character, so that any name survives. */
    static final class Part {
        final String name;
        final @Nullable TaskState task;
        final String label;

        /** The mode and object id that each path gets. The mode is all zeros for a deletion. */
        final Map<String, String> versions = new TreeMap<>();

        /** The places, in the order, of all the pieces that it needs, directly or not. */
        final BitSet below = new BitSet();

        private final Map<String, String> before = new HashMap<>();

        private Part(String name, @Nullable TaskState task, String label) {
            this.name = name;
            this.task = task;
            this.label = label;
        }

        boolean isEmpty() {
            return versions.equals(before);
        }
    }

    private record Change(String task, String from, String path, String before, String after) {}

    private final RunState state;
    private final Map<String, TaskState> tasks = new HashMap<>();
    private final Map<String, Set<String>> pathsByTask = new LinkedHashMap<>();
    private final List<Part> parts = new ArrayList<>();
    private final Map<List<String>, Integer> places = new HashMap<>();
    private final Map<String, BitSet> placesWithNeeds = new HashMap<>();
    private final Function<String, String> areaOf;
    private final int maxFiles;

    private PieceLayout(RunState state, Function<String, String> areaOf, int maxFiles) {
        this.state = state;
        this.areaOf = areaOf;
        this.maxFiles = maxFiles;
    }

    /**
     * Returns the pieces in their order. Some may be empty.
     *
     * @param areaOf gives a file's owners or its folder
     */
    static List<Part> of(
            Repository repository, RunState state, RunCommits own, Function<String, String> areaOf, int maxFiles) {
        PieceLayout layout = new PieceLayout(state, areaOf, maxFiles);
        List<Change> changes = layout.read(repository, own);
        layout.pathsByTask.keySet().forEach(layout::place);
        layout.distribute(changes);
        return layout.parts;
    }

    private List<Change> read(Repository repository, RunCommits own) {
        Map<String, String> taskOfCommit = new HashMap<>();
        for (RunCommits.Commit commit : own.commits()) {
            TaskState task = RunCommits.taskOf(state, commit);
            taskOfCommit.put(commit.id(), task == null ? BY_HAND : task.spec().id());
            Optional.ofNullable(task)
                    .ifPresent(found -> tasks.putIfAbsent(found.spec().id(), found));
        }
        byte[] output = repository
                .git()
                .fed(own.commits().stream().map(commit -> commit.id() + "\n").collect(joining()))
                .bytes("diff-tree", "--stdin", "-r", "-z", "-M", "--raw", "--no-abbrev");
        List<Change> changes = new ArrayList<>();
        String task = BY_HAND;
        for (Iterator<String> fields = Git.split(new String(output, ISO_8859_1)).iterator(); fields.hasNext(); ) {
            String field = fields.next();
            if (!field.startsWith(":")) {
                task = requireNonNull(taskOfCommit.get(field));
                continue;
            }
            String[] raw = field.substring(1).split(" ", -1);
            String from = fields.next();
            String path = raw[4].startsWith("R") ? fields.next() : from;
            changes.add(new Change(task, from, path, raw[0] + " " + raw[2], raw[1] + " " + raw[3]));
            pathsByTask.computeIfAbsent(task, id -> new TreeSet<>()).add(path);
        }
        return changes;
    }

    /** Adds a task's pieces after those of its needs, and returns the places of them all. */
    private BitSet place(String id) {
        BitSet known = placesWithNeeds.get(id);
        if (known != null) {
            return known;
        }
        BitSet below = new BitSet();
        placesWithNeeds.put(id, below);
        TaskState planned = state.tasks().find(id);
        if (planned == null || AgentIds.isRepair(id)) {
            // A repair, like a commit of the user's, may rely on anything that came before it.
            below.set(0, parts.size());
        } else {
            Stream.concat(Stream.of(AgentIds.PLANNER).filter(pathsByTask::containsKey), planned.spec().needs().stream())
                    .forEach(need -> below.or(place(need)));
        }
        int first = parts.size();
        TaskState task = tasks.get(id);
        boolean sharded = task != null && task.shard() != null;
        Map<String, List<String>> areas = new TreeMap<>();
        for (String path : pathsByTask.getOrDefault(id, Set.of())) {
            String area = sharded ? areaOf.apply(new String(path.getBytes(ISO_8859_1), UTF_8)) : "";
            areas.computeIfAbsent(area, unused -> new ArrayList<>()).add(path);
        }
        areas.forEach((area, paths) -> {
            int size = sharded ? maxFiles : Integer.MAX_VALUE;
            for (int i = 0; i < paths.size(); i++) {
                if (i % size == 0) {
                    add(new Part(id, task, paths.size() > size ? area + " " + (i / size + 1) : area), below);
                }
                places.put(List.of(id, paths.get(i)), parts.size() - 1);
            }
        });
        below.set(first, parts.size());
        return below;
    }

    private void add(Part part, BitSet below) {
        if (parts.size() == MAX_PIECES) {
            throw new UserError("that would make more than " + MAX_PIECES
                    + " pieces. Raise --max-files, try the other --by, or publish the run whole.");
        }
        part.below.or(below);
        parts.add(part);
    }

    private void distribute(List<Change> changes) {
        Map<String, Integer> lastPlace = new HashMap<>();
        for (Change change : changes) {
            int own = requireNonNull(places.get(List.of(change.task(), change.path())));
            List<Integer> earlier = Stream.of(change.from(), change.path())
                    .flatMap(path -> Stream.ofNullable(lastPlace.get(path)))
                    .toList();
            int place = earlier.stream().reduce(own, Math::max);
            Part part = parts.get(place);
            earlier.stream().filter(other -> other != place).forEach(part.below::set);
            String absent = change.after().replaceAll("\\w", "0");
            part.before.putIfAbsent(change.from(), change.before());
            part.before.putIfAbsent(change.path(), absent);
            part.versions.put(change.from(), absent);
            part.versions.put(change.path(), change.after());
            lastPlace.put(change.from(), place);
            lastPlace.put(change.path(), place);
        }
        for (Part part : parts) {
            IntStream.of(part.below.stream().toArray()).forEach(need -> part.below.or(parts.get(need).below));
        }
    }
}
