package dev.troupe.app.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.app.view.RunJson;
import dev.troupe.app.view.RunView;
import dev.troupe.state.journal.JournalReader;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.run.BranchTip;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Json;
import dev.troupe.workspace.git.Refs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code troupe runs} shows of one run. That of a run at rest is kept beside its journal, which is opened again
 * only once it has changed. The file is safe to delete.
 *
 * @param stamp of the branch, the journal and the build of Troupe that it was made from
 */
record RunListCache(String stamp, ObjectNode json, long done, int tasks) {
    private static final String FILE = "listing.json";

    static RunListCache of(RunFolder folder, Map<String, BranchTip> branches) {
        // Taken first: a writer that comes during the read then leaves a stamp that never matches.
        BranchTip tip = branches.get(Refs.branchOf(folder.id()));
        String stamp = stampOf(folder, tip);
        Path file = folder.path().resolve(FILE);
        boolean live = folder.isLive();
        RunListCache listing = live ? null : load(file);
        if (listing == null || !stamp.equals(listing.stamp())) {
            RunView run = RunView.read(folder, branches);
            List<TaskState> tasks = run.state().tasks().planned();
            listing = new RunListCache(
                    stamp,
                    RunJson.of(run, false),
                    tasks.stream().filter(TaskState::isDone).count(),
                    tasks.size());
            if (!live && stamp.equals(stampOf(folder, tip)) && !folder.isLive()) {
                listing.save(file);
            }
        }

        return listing;
    }

    String text(String field) {
        return json.path(field).asText();
    }

    private static String stampOf(RunFolder folder, @Nullable BranchTip tip) {
        return tip + " " + JournalReader.stamp(folder.journal()) + " "
                + folder.journal().toFile().lastModified() + " "
                + new File(System.getProperty("java.class.path")).lastModified();
    }

    private static @Nullable RunListCache load(Path file) {
        try {
            return Json.MAPPER.readValue(file.toFile(), RunListCache.class);
        } catch (IOException missingOrCut) {
            return null;
        }
    }

    private void save(Path file) {
        try {
            Files.write(file, Json.MAPPER.writeValueAsBytes(this));
        } catch (IOException e) {
            // The repository may be read-only. The next listing then reads the journal again.
        }
    }
}
