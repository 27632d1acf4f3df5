package dev.troupe.agent.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.troupe.support.io.RelativePaths;
import dev.troupe.workspace.git.GitRevision;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.git.Revision;
import dev.troupe.workspace.script.ScriptFiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Narrows the paths that a command executes to the files that a commit tracks. Thread-safe. */
public final class TrackedScripts {
    private static final int MAX_LINK_HOPS = 8;
    private static final int MAX_LINK_BYTES = 4096;

    private record Question(String commit, List<String> paths) {}

    private final Repository repository;
    private final Map<Question, Set<String>> answers = new ConcurrentHashMap<>();

    public TrackedScripts(Repository repository) {
        this.repository = repository;
    }

    /** A link counts with the file that it leads to. */
    public Set<String> in(String commit, List<String> paths) {
        return paths.isEmpty() ? Set.of() : answers.computeIfAbsent(new Question(commit, paths), this::lookUp);
    }

    private Set<String> lookUp(Question question) {
        GitRevision revision = new GitRevision(repository, question.commit());
        Set<String> tracked = new TreeSet<>();
        List<String> open = expanded(revision, question.paths());
        for (int hop = 0; hop < MAX_LINK_HOPS && !open.isEmpty(); hop++) {
            List<String> targets = new ArrayList<>();
            Set<String> wanted = Set.copyOf(open);
            for (Revision.Item item : revision.find(open).values()) {
                if (wanted.contains(item.path()) && tracked.add(item.path()) && item.isLink()) {
                    String target = new String(revision.content(item, MAX_LINK_BYTES), UTF_8);
                    RelativePaths.normalized(item.path() + "/../" + target).ifPresent(targets::add);
                }
            }
            open = targets;
        }
        return tracked;
    }

    /** Adds the files that the globs match. Only the folder before a glob's first wildcard is listed. */
    private static List<String> expanded(GitRevision revision, List<String> paths) {
        List<String> folders = paths.stream()
                .filter(ScriptFiles::isPattern)
                .map(glob -> Stream.of(glob.split("/"))
                        .takeWhile(part -> !ScriptFiles.isPattern(part))
                        .collect(joining("/")))
                .distinct()
                .toList();
        Collection<Revision.Item> below =
                folders.contains("") ? revision.items() : revision.find(folders).values();
        return Stream.concat(
                        paths.stream(), below.stream().map(Revision.Item::path).filter(ScriptFiles.matcher(paths)))
                .toList();
    }
}
