package dev.troupe.workspace.worktree;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.troupe.workspace.git.IndexChange;
import dev.troupe.workspace.git.ObjectStore;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.git.TreeEdits;
import dev.troupe.workspace.worktree.Conversions.Conversion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Records and moves a worktree without scanning it, as long as nothing happens there but {@link TreeEdits edits} to
 * tracked files that git does not convert. A {@link FolderWatcher} says which files to look at.
 *
 * <p>At anything else it declines, and the caller takes the plain path, on which git scans the whole tree. It then stays
 * out until git has reset the worktree for another task.
 */
final class FastPath implements AutoCloseable {
    /** With more files than this, a scan is a small part of the cost. */
    private static final int MAX_FILES = 1000;
    /** Files that decide how git treats the others. */
    private static final Pattern RULES = Pattern.compile("(?s)(.*/)?\\.git(ignore|attributes|modules)");

    private static final int TYPE_BITS = 0170000;
    private static final int REGULAR_FILE = 0100000;
    private static final int OWNER_EXECUTES = 0100;

    /** @param tree the id of the tree that holds the files now */
    record Recorded(String tree, List<String> changed) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Edit(IndexChange change, byte[] content) {}

    private interface Step<T> {
        T run(FolderWatcher watcher) throws IOException;
    }

    private final IndexedFolder tree;
    private final ObjectStore objects;
    private final TreeEdits trees;
    private final Conversions conversions;
    private final CheckoutWriter writer = new CheckoutWriter();
    private @Nullable FolderWatcher watcher;
    private @Nullable IndexFile index;
    /** Whether the files were those of the index when the watcher last answered. */
    private boolean inSync;

    private boolean unavailable;

    FastPath(Repository repository, IndexedFolder tree) {
        this.tree = tree;
        this.objects = repository.objects();
        this.trees = new TreeEdits(repository);
        this.conversions =
                new Conversions(tree.git().withIndex(tree.index().resolveSibling("no-index")), repository.config());
    }

    /** False once the folder has turned out to be one that cannot be watched. */
    boolean isAvailable() {
        return !unavailable;
    }

    boolean isInSync() {
        return inSync;
    }

    /** Call it when git has just reset the worktree. */
    void restart() {
        stop();
        try {
            if (watcher == null) {
                watcher = new FolderWatcher(tree.folder());
            }
            watcher.poll();
            inSync = true;
        } catch (IOException e) {
            LoggerFactory.getLogger(FastPath.class).debug("{} is not watched: {}", tree.folder(), e.getMessage());
            close();
            unavailable = true;
        }
    }

    /** Call it before the plain path changes the index. */
    void stop() {
        inSync = false;
        index = null;
        conversions.forget();
    }

    /** Stops if anything has happened since the last step. */
    void expectNoChange() {
        attempt(this::requireNoEvents);
    }

    /**
     * Call it after Troupe has written the commands' .git. It stops if anything else has happened.
     *
     * @param overlays the folders that commands write to through an overlay, which may hide a write from the watcher
     */
    void afterPreparing(Set<String> overlays) {
        attempt(watching -> {
            for (String folder : overlays) {
                String rawFolder = new String(folder.getBytes(UTF_8), ISO_8859_1);
                require(!index().hasFilesIn(rawFolder), "an overlay holds a tracked file");
            }
            return require(
                    watching.poll().stream().allMatch(event -> (event.rawPath() + "/").startsWith(".git/")),
                    "copy or setup wrote files");
        });
    }

    /** Turns the files of one commit into those of another. If it returns false, the worktree needs a reset. */
    boolean move(String from, String to) {
        return attempt(watching -> {
                    requireNoEvents(watching);
                    List<IndexChange> edits =
                            trees.between(from, to).orElseThrow(() -> new IOException("more than edits have landed"));
                    require(edits.size() <= MAX_FILES, "many files differ");
                    if (!edits.isEmpty()) {
                        IndexFile entries = index();
                        Map<String, Conversion> converted = conversions.of(
                                edits.stream().map(IndexChange::rawPath).toList());
                        for (IndexChange edit : edits) {
                            checkOut(edit, requireNonNull(converted.get(edit.rawPath())), entries);
                        }
                        entries.save();
                        watching.poll();
                    }
                    return true;
                })
                .isPresent();
    }

    private void checkOut(IndexChange edit, Conversion conversion, IndexFile entries) throws IOException {
        IndexFile.Entry entry = editable(entries, edit.rawPath());
        byte[] content = objects.read(edit.newId()).content();
        require(!conversion.mayChange(content), "git converts a file");
        Path file = IndexChange.resolve(tree.folder(), edit.rawPath());
        writer.replace(file, content, edit.isExecutable());
        entries.update(entry, file, edit.newMode(), edit.newId());
    }

    /** Stages what has changed since a commit and writes its tree, synced. If it declines, nothing is staged. */
    Optional<Recorded> record(String since, Scope scope) {
        return attempt(watching -> {
            List<FolderWatcher.Event> events = watching.poll();
            if (events.isEmpty()) {
                return new Recorded(since, List.of());
            }
            IndexFile entries = index();
            Set<String> paths = writtenFiles(events, entries);
            require(paths.size() <= MAX_FILES, "many files were written");
            for (String path : paths) {
                editable(entries, path);
            }
            Map<String, Conversion> converted = conversions.of(paths);
            List<IndexChange> edits = new ArrayList<>();
            List<byte[]> blobs = new ArrayList<>();
            long bytes = 0;
            for (String path : paths) {
                Optional<Edit> edit = stage(path, requireNonNull(converted.get(path)), entries, scope);
                if (edit.isPresent()) {
                    edits.add(edit.get().change());
                    blobs.add(edit.get().content());
                    bytes += edit.get().content().length;
                    require(bytes <= ObjectStore.MAX_BYTES, "much has changed");
                }
            }
            objects.writeAll("blob", blobs);
            String written = trees.apply(since, edits).orElseThrow(() -> new IOException("no tree was written"));
            entries.save();
            return new Recorded(written, edits.stream().map(IndexChange::path).toList());
        });
    }

    /**
     * The paths to look at. A temporary file that was renamed, as by {@code sed -i}, is not among them.
     *
     * <p>A write through a hard link is reported under that link's name alone. So each file that was written must still
     * be there, for {@link #stage} to see that it has no other name.
     */
    private static Set<String> writtenFiles(List<FolderWatcher.Event> events, IndexFile entries) throws IOException {
        Set<String> written = new TreeSet<>();
        Set<String> created = new HashSet<>();
        for (FolderWatcher.Event event : events) {
            String path = event.rawPath();
            require(event.isAboutFile(), "a folder changed, or events were lost");
            if (!event.movesAway()) {
                require(written.add(path) || !event.unlinks(), "a written file was removed");
                if (event.creates()) {
                    created.add(path);
                }
            } else if (entries.find(path) == null) {
                require(created.remove(path), "an untracked file was moved");
                written.remove(path);
            } else {
                throw new IOException("a tracked file was moved");
            }
        }
        return written;
    }

    private Optional<Edit> stage(String rawPath, Conversion conversion, IndexFile entries, Scope scope)
            throws IOException {
        IndexFile.Entry entry = editable(entries, rawPath);
        Path file = IndexChange.resolve(tree.folder(), rawPath);
        Map<String, Object> status = Files.readAttributes(file, "unix:mode,nlink,size", NOFOLLOW_LINKS);
        long bits = number(status, "mode");
        require((bits & TYPE_BITS) == REGULAR_FILE && number(status, "nlink") == 1, "a file is or has a link");
        require(number(status, "size") <= ObjectStore.MAX_BYTES, "a file is large");
        byte[] content = Files.readAllBytes(file);
        require(!conversion.mayChange(content), "git converts a file");
        String mode = (bits & OWNER_EXECUTES) == 0 ? "100644" : "100755";
        String id = objects.idOf("blob", content);
        entries.update(entry, file, mode, id);
        if (mode.equals(entry.mode()) && id.equals(entry.id())) {
            return Optional.empty();
        }
        IndexChange edit = new IndexChange(entry.mode(), mode, entry.id(), id, rawPath);
        require(scope.allows(edit.path()), "a change is out of scope");
        return Optional.of(new Edit(edit, content));
    }

    private static long number(Map<String, Object> status, String name) {
        return ((Number) requireNonNull(status.get(name))).longValue();
    }

    private static IndexFile.Entry editable(IndexFile entries, String rawPath) throws IOException {
        IndexFile.Entry entry = entries.find(rawPath);
        if (entry == null
                || !TreeEdits.isRegularFile(entry.mode())
                || RULES.matcher(rawPath).matches()) {
            throw new IOException(rawPath + " is not an ordinary tracked file");
        }
        return entry;
    }

    private IndexFile index() throws IOException {
        if (index == null || !index.isCurrent()) {
            index = new IndexFile(tree.index(), objects.newDigest());
        }
        return index;
    }

    /** Runs a step unless the fast path has stopped, and stops it if the step does not finish. */
    private <T> Optional<T> attempt(Step<T> step) {
        if (!inSync || watcher == null) {
            return Optional.empty();
        }
        inSync = false;
        try {
            T result = step.run(watcher);
            inSync = true;
            return Optional.of(result);
        } catch (IOException e) {
            LoggerFactory.getLogger(FastPath.class).debug("Git scans {}: {}", tree.folder(), e.toString());
            stop();
            return Optional.empty();
        }
    }

    private boolean requireNoEvents(FolderWatcher watching) throws IOException {
        return require(watching.poll().isEmpty(), "files changed that no snapshot has recorded");
    }

    private static boolean require(boolean usual, String otherwise) throws IOException {
        if (!usual) {
            throw new IOException(otherwise);
        }
        return true;
    }

    @Override
    public void close() {
        stop();
        if (watcher != null) {
            watcher.close();
            watcher = null;
        }
    }
}
