package dev.troupe.workspace.git;

import dev.troupe.support.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** Moves objects between repositories as git packs, through files, so that none is ever held in memory. */
public final class Packs {
    /** As in git's own fetch, a smaller pack becomes loose objects: thousands of tiny packs would slow every read. */
    private static final int FEWEST_KEPT_OBJECTS = 100;

    private static final int HEADER_BYTES = 12;

    private final Repository repository;
    private final Git git;

    public Packs(Repository repository) {
        this.repository = repository;
        this.git = repository.git();
    }

    /**
     * Writes all that {@code wants} reach and {@code haves} do not.
     *
     * @param haves commits that the receiver holds whole. Those that are unknown here are passed over.
     */
    public void write(Collection<String> wants, Collection<String> haves, Path file) {
        List<String> revisions = new ArrayList<>(checked(wants));
        // Git would send the files of a known commit again unless it is a parent of a wanted one, so the known trees
        // are excluded too.
        known(haves).forEach(have -> revisions.addAll(List.of("^" + have, "^" + Commits.treeOf(have))));
        pack(revisions, file);
    }

    /** Writes one commit, for a receiver that holds its parent. */
    public void writeStep(String commit, Path file) {
        pack(List.of(commit, "^" + commit + "^"), file);
    }

    private void pack(List<String> revisions, Path file) {
        List<String> arguments =
                new ArrayList<>(List.of("pack-objects", "--revs", "--stdout", "--delta-base-offset", "-q"));
        if (repository.isPartialClone()) {
            // Without this git would download every old version of every file.
            arguments.add("--missing=allow-promisor");
        }
        git.fed(String.join("\n", revisions) + "\n")
                .read(
                        pack -> Files.copy(pack, file, StandardCopyOption.REPLACE_EXISTING),
                        arguments.toArray(String[]::new));
    }

    private List<String> known(Collection<String> commits) {
        return commits.isEmpty()
                ? List.of()
                : git.withVariable("GIT_NO_LAZY_FETCH", "1")
                        .fed(String.join("\n", checked(commits)) + "\n")
                        .text("cat-file", "--batch-check=%(objectname) %(objecttype)")
                        .lines()
                        .filter(line -> line.endsWith(" commit"))
                        .map(line -> line.substring(0, line.indexOf(' ')))
                        .toList();
    }

    private static Collection<String> checked(Collection<String> ids) {
        for (String id : ids) {
            if (!Git.isObjectId(id)) {
                throw new IllegalArgumentException("not an object id: " + Text.line(id, 80));
            }
        }
        return ids;
    }

    /** Adds a pack's objects, synced. Git refuses one that is cut short or damaged. */
    public void read(Path file) throws IOException {
        int objects;
        try (InputStream in = Files.newInputStream(file)) {
            byte[] header = Arrays.copyOf(in.readNBytes(HEADER_BYTES), HEADER_BYTES);
            objects = ByteBuffer.wrap(header).getInt(HEADER_BYTES - Integer.BYTES);
        }
        if (objects >= FEWEST_KEPT_OBJECTS) {
            git.fedFrom(file).text("index-pack", "--stdin");
        } else if (objects > 0 || Files.size(file) < HEADER_BYTES) {
            git.fedFrom(file).text("unpack-objects", "-q");
        }
    }
}
