package dev.troupe.app.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.troupe.coordinator.machine.CommitMessage;
import dev.troupe.coordinator.plan.CommitTemplate;
import dev.troupe.state.event.RunEvent.RunSplit.Piece;
import dev.troupe.state.model.FileChange;
import dev.troupe.support.io.Folders;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.Git;
import dev.troupe.workspace.git.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Makes the commit of each piece. A piece that needs several others stands on a merge of them. Every commit has the
 * date of the run's tip, so splitting the same branch again gives the same commits.
 */
final class PieceCommits {
    private static final int MAX_NAME_CHARACTERS = 70;

    private final Repository repository;
    private final HeldRun run;
    private final RunCommits own;
    private final FileOwners owners;
    private final List<PieceLayout.Part> parts;
    private final Map<Integer, Piece> made = new TreeMap<>();
    private final Set<String> names = new HashSet<>();
    private final Path index;
    private final Git git;

    PieceCommits(Repository repository, HeldRun run, RunCommits own, FileOwners owners, List<PieceLayout.Part> parts) {
        this.repository = repository;
        this.run = run;
        this.own = own;
        this.owners = owners;
        this.parts = parts;
        this.index = run.folder().path().resolve("split").resolve("index");
        String date = repository.git().text("rev-list", "-1", "--no-commit-header", "--format=%cI", own.tip());
        this.git = repository
                .git()
                .configured(repository.identity())
                .configured("core.sparseCheckout=false", "index.sparse=false", "core.ignoreCase=false")
                .withIndex(index)
                .withVariable("GIT_AUTHOR_DATE", date)
                .withVariable("GIT_COMMITTER_DATE", date);
    }

    List<Piece> make() throws IOException {
        Path scratch = requireNonNull(index.getParent());
        Folders.delete(scratch);
        Files.createDirectories(scratch);
        for (int place = 0; place < parts.size(); place++) {
            if (!parts.get(place).isEmpty()) {
                made.put(place, piece(parts.get(place)));
            }
        }
        Folders.delete(scratch);
        return List.copyOf(made.values());
    }

    private Piece piece(PieceLayout.Part part) {
        BitSet direct = (BitSet) part.below.clone();
        part.below.stream().filter(made::containsKey).forEach(need -> direct.andNot(parts.get(need).below));
        List<Piece> needs = direct.stream()
                .boxed()
                .flatMap(need -> Stream.ofNullable(made.get(need)))
                .toList();
        String parent = needs.isEmpty() ? own.from() : needs.get(0).commit();
        git.text("read-tree", parent);
        if (needs.size() > 1) {
            parent = commit(
                    treeWith(part.below.stream().mapToObj(parts::get)),
                    "Merge the pieces that " + part.name + " needs\n",
                    needs.stream().map(Piece::commit).toList());
        }
        String tree = treeWith(Stream.of(part));
        List<String> files = repository.commits().changes(parent, tree).stream()
                .map(FileChange::path)
                .toList();
        String heading = heading(part, files);
        return new Piece(
                branchName(part),
                heading.lines().findFirst().orElse(part.name),
                commit(
                        tree,
                        heading + "\n\n" + CommitMessage.RUN_TRAILER + ": "
                                + run.folder().id() + "\n",
                        List.of(parent)),
                tree,
                part.task == null ? null : part.name,
                files,
                files.stream()
                        .flatMap(file -> owners.of(file).stream())
                        .distinct()
                        .sorted()
                        .toList(),
                needs.stream().map(Piece::branch).toList());
    }

    private String treeWith(Stream<PieceLayout.Part> applied) {
        String entries = applied.flatMap(part -> part.versions.entrySet().stream())
                .map(file -> file.getValue() + "\t" + file.getKey() + "\0")
                .collect(joining());
        git.fed(entries.getBytes(ISO_8859_1)).text("update-index", "-z", "--index-info");
        return git.text("write-tree", "--missing-ok");
    }

    private String commit(String tree, String message, List<String> parents) {
        List<String> arguments = new ArrayList<>(List.of("commit-tree", "--no-gpg-sign", tree));
        parents.forEach(parent -> arguments.addAll(List.of("-p", parent)));
        return git.fed(message.replace("\0", "")).text(arguments.toArray(String[]::new));
    }

    private String heading(PieceLayout.Part part, List<String> files) {
        if (part.task == null) {
            return CommitTemplate.fill(
                    CommitTemplate.of(run.view().state()),
                    "Changes made by hand",
                    part.name,
                    run.view().state().start().goal());
        }
        String heading = CommitMessage.heading(run.view().state(), part.task, part.name, files);
        String label = part.label.isEmpty() ? "" : " (" + Text.line(part.label.replace("@", ""), 60) + ")";
        int end = (heading + "\n").indexOf('\n');
        return heading.substring(0, end) + label + heading.substring(end);
    }

    /** The name has no place in the order, so a piece keeps its pull request when others come or go. */
    private String branchName(PieceLayout.Part part) {
        String words = Text.clip(part.name + " " + part.label, MAX_NAME_CHARACTERS)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9_]+", "-")
                .replaceAll("^-|-$", "");
        String plain = run.folder().branch() + "-" + words;
        String name = plain;
        for (int number = 2; !names.add(name); number++) {
            name = plain + "-" + number;
        }
        return name;
    }
}
