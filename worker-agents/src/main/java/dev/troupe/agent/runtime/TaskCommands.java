package dev.troupe.agent.runtime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.troupe.agent.loop.AgentEffect;
import dev.troupe.agent.loop.AgentState;
import dev.troupe.state.event.AgentEvent.CommandFinished;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.run.FileMoves;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.GitRevision;
import dev.troupe.workspace.git.MarkerlessConflicts;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.git.Revision;
import dev.troupe.workspace.shell.ShellResult;
import dev.troupe.workspace.worktree.ProvisionSpec;
import dev.troupe.workspace.worktree.Scope;
import dev.troupe.workspace.worktree.Snapshot;
import dev.troupe.workspace.worktree.Worktree;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A task's own commands: {@code run}, {@code check}, and the search for conflict markers. */
final class TaskCommands {
    private static final Pattern MARKER = Pattern.compile("(?m)^(<{7,}( .*)?|>{7,}( .*)?|={7})$");
    /** Troupe's merges label their sides with commit ids, which gives a marker away in a file that was moved since. */
    private static final Pattern LABELLED = Pattern.compile("(?m)^[<>]{7,} [0-9a-f]{40}.*$");

    /** Where one side has a file and the other a folder or a link, git puts such a label into a name. */
    private static final Pattern SET_ASIDE = Pattern.compile("~[0-9a-f]{40}");

    private final RunResources resources;
    private final ProvisionSpec provision;

    TaskCommands(RunResources resources, ProvisionSpec provision) {
        this.resources = resources;
        this.provision = provision;
    }

    CommandFinished run(AgentState state, Worktree worktree, AgentEffect.RunCommand effect)
            throws IOException, InterruptedException {
        boolean isCheck = effect.purpose() == CommandFinished.Purpose.CHECK;
        Optional<ShellResult> setup = resources.commands().prepare(worktree, provision, isCheck);
        if (setup.isPresent()) {
            return finished(
                    CommandFinished.Purpose.SETUP,
                    requireNonNull(provision.setup()).run(),
                    setup.get(),
                    Snapshot.UNCHANGED);
        }
        Assignment.Commands commands = state.assignment().commands();

        boolean hadOverlays = worktree.hasOverlays();
        IgnoredWork ignored = new IgnoredWork(resources, provision, state, worktree);
        List<String> suspects = isCheck ? ignored.suspects() : List.of();
        CommandRunner.Request request = new CommandRunner.Request(
                state.id(),
                effect.command(),
                filesOf(state, worktree),
                provision.variablesWith(commands.variables()),
                (commands.network() && (isCheck || !commands.runOffline())) || provision.networkForTasks(),
                provision.commandMillis(),
                effect.keepBytes());
        boolean setsAside = ignored.canSetAside(request, suspects);
        IgnoredWork.Outcome outcome = setsAside
                ? ignored.runWithout(worktree, request, suspects)
                : new IgnoredWork.Outcome(resources.commands().runStrictly(worktree, request, false), List.of());
        ShellResult result = outcome.result();
        if (result.exit() != 0 && hadOverlays && !worktree.hasOverlays()) {
            // It may have failed only because it could not delete or rename a mounted folder.
            worktree.moveTo(state.base(), state.snapshot(), true);
            return run(state, worktree, effect);
        }
        if (state.isReadOnly()) {
            return finished(effect.purpose(), effect.command(), result, Snapshot.UNCHANGED);
        }
        if (!isCheck) {
            Scope scope = resources.scopeOf(state, state.assignment().bounds().runByModel());
            worktree.keepRewrittenSetupFiles(scope);
            Snapshot snapshot = resources.snapshot(state, scope, worktree, null);
            if (worktree.isTainted()) {
                // Only a clean folder can tell this command's files from those of earlier tasks.
                worktree.moveTo(state.base(), state.snapshot(), true);
                return run(state, worktree, effect);
            }
            return finished(effect.purpose(), effect.command(), result, ignored.addTo(snapshot, folder -> true));
        }
        if (!setsAside && !suspects.isEmpty() && IgnoredWork.hasPassed(result)) {
            outcome = ignored.confirm(result, request, suspects);
            result = outcome.result();
        }
        // What a check leaves behind is not the task's work. If no agent goes on here, the next lease cleans up.
        if (result.exit() != 0 && state.assignment().brief() != null) {
            worktree.restore();
        }
        return finished(
                effect.purpose(), effect.command(), result, Snapshot.UNCHANGED.withUnrecorded(outcome.unlanded()));
    }

    /**
     * A shard's files under the names that they have now. A check such as {@code ! grep x "$@"} would pass on the
     * error for a missing file, whatever the others hold.
     */
    private List<String> filesOf(AgentState state, Worktree worktree) {
        List<String> files = state.assignment().bounds().files();
        if (files.stream().allMatch(file -> Files.exists(worktree.folder().resolve(file), NOFOLLOW_LINKS))) {
            return files;
        }
        List<FileChange> changes =
                resources.repository().commits().changes(state.assignment().base(), state.snapshot());
        List<String> now = FileMoves.of(changes).follow(files, 0);
        return now.isEmpty() ? files : now;
    }

    private static CommandFinished finished(
            CommandFinished.Purpose purpose, String command, ShellResult result, Snapshot snapshot) {
        boolean lost = !snapshot.complaint().isEmpty();
        String output = lost ? result.output() + "\n" + snapshot.complaint() : result.output();
        int exit = lost && result.exit() == 0 ? 1 : result.exit();
        return new CommandFinished(
                purpose,
                command,
                exit,
                result.timedOut(),
                output,
                result.millis(),
                snapshot.commit(),
                snapshot.changed(),
                snapshot.undone(),
                snapshot.unrecorded());
    }

    /** A file may rightly hold such lines, so only more of them than the two sides wrote are markers. */
    CommandFinished findMarkers(AgentState state) {
        Repository repository = resources.repository();
        List<String> paths = repository.commits().paths(state.base(), state.snapshot());
        Map<String, Long> theirs = countMarkers(state, state.base(), paths);
        Map<String, Long> mine = countMarkers(state, state.beforeConflict(), paths);
        Map<String, Long> common =
                countMarkers(state, repository.commits().commonAncestor(state.base(), state.beforeConflict()), paths);
        List<String> marked = new ArrayList<>();
        countMarkers(state, state.snapshot(), paths).forEach((path, count) -> {
            long one = theirs.getOrDefault(path, 0L);
            long other = mine.getOrDefault(path, 0L);
            if (count > one + other - Math.min(common.getOrDefault(path, 0L), Math.min(one, other))) {
                marked.add(path);
            }
        });
        paths.stream()
                .filter(path -> state.conflicts().contains(path)
                        && SET_ASIDE.matcher(path).find())
                .forEach(path -> marked.add(path + " (git's name for a file that it set aside; rename it)"));
        if (!marked.isEmpty()) {
            return markers(1, Text.some(marked, 50));
        }
        List<String> leftOut = new MarkerlessConflicts(repository)
                .leftOut(state.conflicts(), state.base(), state.beforeConflict(), state.snapshot());
        return markers(leftOut.isEmpty() ? 0 : AgentState.CHANGE_LEFT_OUT, Text.some(leftOut, 50));
    }

    private static CommandFinished markers(int exit, String files) {
        return new CommandFinished(
                CommandFinished.Purpose.MARKERS, "", exit, false, files, 0, null, List.of(), List.of());
    }

    private Map<String, Long> countMarkers(AgentState state, String commit, List<String> paths) {
        GitRevision revision = new GitRevision(resources.repository(), commit);
        Map<String, Long> counts = new TreeMap<>();
        revision.forEach(
                revision.find(paths).values().stream()
                        .filter(Revision.Item::isFile)
                        .toList(),
                (item, content) -> {
                    Pattern marker = state.conflicts().contains(item.path()) ? MARKER : LABELLED;
                    counts.put(
                            item.path(),
                            marker.matcher(new String(content, ISO_8859_1))
                                    .results()
                                    .count());
                });
        return counts;
    }
}
