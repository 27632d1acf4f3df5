package dev.troupe.app.service;

import dev.troupe.app.view.RunView;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.model.RunStatus;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.DiffSelection;
import dev.troupe.workspace.git.Repository;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Asks git which files differ between a run's base and its tip. The page polls, so the last few answers are kept. */
final class NetChanges {
    private static final int MAX_KEPT = 8;

    private final Repository repository;
    private final Map<List<String>, List<FileChange>> kept = new ConcurrentHashMap<>();

    NetChanges(Repository repository) {
        this.repository = repository;
    }

    /** It is empty while the run's tip still moves, and once its branch or its base is gone. */
    Optional<List<FileChange>> of(RunView run) {
        String base = run.state().start().base();
        if (run.status() == RunStatus.RUNNING || run.branch() == null) {
            return Optional.empty();
        }
        if (kept.size() > MAX_KEPT) {
            kept.clear();
        }
        try {
            return Optional.of(kept.computeIfAbsent(
                    List.of(base, run.tip()),
                    key -> new RunChanges(repository, run).files(DiffSelection.of(base, run.tip()))));
        } catch (UserError commitsAreGone) {
            return Optional.empty();
        }
    }
}
