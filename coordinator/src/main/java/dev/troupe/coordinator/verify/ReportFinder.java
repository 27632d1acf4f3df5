package dev.troupe.coordinator.verify;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.troupe.support.io.Folders;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.script.StrictScript;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the test reports that one command writes: it notes the XML files before the command, and looks again after. */
final class ReportFinder {
    static final String UNREADABLE = "The test report ";
    private static final int MAX_FAULTS = 3;
    private static final Pattern REPORT_NAME = Pattern.compile("(?i)(TEST-.*|junit.*)\\.xml");

    /**
     * @param results null if there is no report
     * @param faults a sentence for each of the first few reports that cannot be read
     * @param byLastStep whether the command's last step started, and wrote a report
     */
    record Found(@Nullable TestResults results, List<String> faults, boolean byLastStep) {}

    private record Stamp(FileTime modified, long size) {}

    private final Path worktree;
    private final Path reports;
    private final Map<Path, Stamp> before;

    /** @param reports the folder of {@code $TROUPE_REPORTS} */
    ReportFinder(Path worktree, Path reports) throws IOException {
        this.worktree = worktree;
        this.reports = reports;
        Folders.delete(reports.resolve(StrictScript.LAST_STEP));
        this.before = scan();
    }

    /** @param tracked the commit's files */
    Found collect(List<String> tracked, UnaryOperator<String> redact) throws IOException {
        Map<Path, Stamp> now = scan();
        Stamp lastStep = now.remove(reports.resolve(StrictScript.LAST_STEP));
        TestResults all = null;
        List<String> faults = new ArrayList<>();
        boolean byLastStep = false;
        for (Path file : written(now, tracked)) {
            String name = file.startsWith(reports)
                    ? "$TROUPE_REPORTS/" + reports.relativize(file)
                    : worktree.relativize(file).toString();
            boolean expected = file.startsWith(reports)
                    ? name.endsWith(".xml")
                    : REPORT_NAME.matcher(String.valueOf(file.getFileName())).matches();
            try {
                TestResults results = JUnitReport.read(file, expected, redact).orElse(null);
                if (results != null) {
                    all = all == null ? new TestResults() : all;
                    if (all.names().size() + results.names().size() > TestResults.MAX_TESTS) {
                        throw new UserError(
                                "with it the command has more than " + Text.count(TestResults.MAX_TESTS, "test"));
                    }
                    all.addAll(results);
                    byLastStep |= lastStep != null
                            && requireNonNull(now.get(file)).modified().compareTo(lastStep.modified()) >= 0;
                }
            } catch (UserError e) {
                faults.add(redact.apply(UNREADABLE + Text.line(name, 200)
                        + " cannot be read, so its tests were not compared: " + e.getMessage() + "."));
            }
        }
        return new Found(all, faults.stream().limit(MAX_FAULTS).toList(), byLastStep);
    }

    /**
     * Oldest first. Copies are left out: a build copies the test data that a project tracks, which may hold reports, and
     * a command may copy its reports to {@code $TROUPE_REPORTS}.
     */
    private List<Path> written(Map<Path, Stamp> now, List<String> tracked) throws IOException {
        Set<Path> trackedFiles = tracked.stream()
                .filter(ReportFinder::isXml)
                .map(worktree::resolve)
                .collect(toSet());
        Map<Long, List<Path>> bySize = new HashMap<>();
        now.forEach((file, stamp) -> {
            if (trackedFiles.contains(file) ? stamp.equals(before.get(file)) : !file.startsWith(reports)) {
                bySize.computeIfAbsent(stamp.size(), size -> new ArrayList<>()).add(file);
            }
        });
        List<Path> written = new ArrayList<>();
        for (Map.Entry<Path, Stamp> entry : now.entrySet()) {
            Path file = entry.getKey();
            boolean isNew = !entry.getValue().equals(before.get(file));
            for (Path original : isNew ? bySize.getOrDefault(entry.getValue().size(), List.of()) : List.<Path>of()) {
                boolean mayBeCopy = trackedFiles.contains(original)
                        || (file.startsWith(reports) && !Objects.equals(now.get(original), before.get(original)));
                isNew = isNew
                        && !(mayBeCopy
                                && Files.isReadable(file)
                                && Files.isReadable(original)
                                && Files.mismatch(file, original) < 0);
            }
            if (isNew) {
                written.add(file);
            }
        }
        written.sort(Comparator.comparing(
                        (Path file) -> requireNonNull(now.get(file)).modified())
                .thenComparing(Comparator.naturalOrder()));
        return written;
    }

    private static boolean isXml(String name) {
        return name.regionMatches(true, name.length() - 4, ".xml", 0, 4);
    }

    /** It follows no link, since a command may have left one to anywhere. */
    private Map<Path, Stamp> scan() throws IOException {
        Map<Path, Stamp> files = new HashMap<>();
        SimpleFileVisitor<Path> visitor = new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                return folder.endsWith(".git") ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile() && (isXml(file.toString()) || file.startsWith(reports))) {
                    files.put(file, new Stamp(attributes.lastModifiedTime(), attributes.size()));
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
                return FileVisitResult.CONTINUE;
            }
        };
        Files.walkFileTree(worktree, visitor);
        Files.walkFileTree(reports, visitor);
        return files;
    }
}
