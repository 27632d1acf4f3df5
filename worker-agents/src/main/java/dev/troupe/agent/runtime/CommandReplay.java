package dev.troupe.agent.runtime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.troupe.agent.loop.AgentState;
import dev.troupe.state.model.Lesson;
import dev.troupe.support.text.Text;
import dev.troupe.workspace.git.Commits;
import dev.troupe.workspace.git.GitRevision;
import dev.troupe.workspace.git.Refs;
import dev.troupe.workspace.git.Revision;
import dev.troupe.workspace.shell.ShellResult;
import dev.troupe.workspace.worktree.ProvisionSpec;
import dev.troupe.workspace.worktree.Scope;
import dev.troupe.workspace.worktree.Snapshot;
import dev.troupe.workspace.worktree.Worktree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Proves a learnt command. It runs on each example's starting files just as it would for a shard. Each file must come
 * out as the example's agent left it, layout aside, or be untouched, and at least half must come out right.
 */
final class CommandReplay {
    private static final int OUTPUT_BYTES = 2000;
    private static final int MAX_FILES_SHOWN = 5;

    private final RunResources resources;
    private final ProvisionSpec provision;
    private final AgentState learner;
    private final String command;
    private final List<String> untouched = new ArrayList<>();
    private int right;

    CommandReplay(RunResources resources, ProvisionSpec provision, AgentState learner, String command) {
        this.resources = resources;
        this.provision = provision;
        this.learner = learner;
        this.command = command;
    }

    /** Returns what is wrong with the command, if anything. The worktree has the learner's files again afterwards. */
    Optional<String> run(Worktree worktree) throws IOException, InterruptedException {
        Optional<String> fault = Optional.empty();
        for (Lesson.Example example :
                requireNonNull(learner.assignment().lesson()).examples()) {
            fault = fault.isPresent() ? fault : replay(example, worktree);
        }
        worktree.moveTo(learner.base(), learner.snapshot(), false);
        if (fault.isEmpty() && (right == 0 || right < untouched.size())) {
            return Optional.of("It must get at least half of the changed files right, and it got " + right + " of "
                    + (right + untouched.size()) + ". It left these untouched: " + Text.some(untouched, 20));
        }
        return fault;
    }

    private Optional<String> replay(Lesson.Example example, Worktree worktree)
            throws IOException, InterruptedException {
        worktree.moveTo(example.base(), example.base(), false);
        Optional<ShellResult> setup = resources.commands().prepare(worktree, provision, false);
        if (setup.isPresent()) {
            return Optional.of(
                    "The project's setup command failed:\n" + setup.get().output());
        }
        CommandRunner.Request request = new CommandRunner.Request(
                learner.id(),
                command,
                example.bounds().files(),
                provision.variablesWith(example.variables()),
                learner.assignment().commands().network() || provision.networkForTasks(),
                provision.commandMillis(),
                OUTPUT_BYTES);
        ShellResult result = resources.commands().runStrictly(worktree, request, false);
        String where = "On " + example.shard() + " it ";
        if (result.exit() != 0 || result.timedOut()) {
            return Optional.of(where + (result.timedOut() ? "ran out of time" : "exited with " + result.exit()) + ":\n"
                    + result.output());
        }
        Set<String> scripts =
                resources.scripts().in(example.base(), example.bounds().scripts());
        Scope scope = new Scope(example.bounds(), Set.of(), scripts);
        worktree.keepRewrittenSetupFiles(scope);
        Snapshot made = worktree.snapshot(scope, null, Refs.pin(resources.run().id(), "replay/" + learner.id()));
        if (!made.undone().isEmpty()) {
            return Optional.of(where + "changed files that it may not change: " + Text.some(made.undone(), 10) + ".");
        } else if (!made.complaint().isEmpty()) {
            return Optional.of(made.complaint());
        }
        String outcome = requireNonNullElse(made.commit(), example.base());
        List<String> wrong = compare(example, outcome);
        if (wrong.isEmpty()) {
            return Optional.empty();
        }
        List<String> shown = wrong.stream().limit(MAX_FILES_SHOWN).toList();
        return Optional.of(where + "got " + Text.count(wrong.size(), "file")
                + " wrong. Lines with - are the solution's, and lines with + are your command's. Mend it, or have it"
                + " leave such a file untouched.\n" + LessonDiffs.diff(resources, example.solution(), outcome, shown));
    }

    /** Counts the files that are right or untouched, and returns the others. */
    private List<String> compare(Lesson.Example example, String outcome) {
        Commits commits = resources.repository().commits();
        Set<String> solved = new TreeSet<>(commits.paths(example.base(), example.solution()));
        Set<String> touched = new TreeSet<>(commits.paths(example.base(), outcome));
        List<String> differing = commits.paths(example.solution(), outcome).stream()
                .filter(touched::contains)
                .toList();
        Map<String, String> wanted = withoutLayout(example.solution(), differing);
        Map<String, String> got = withoutLayout(outcome, differing);
        for (String path : solved) {
            if (touched.contains(path)) {
                right++;
            } else {
                untouched.add(path);
            }
        }
        return differing.stream()
                .filter(path -> !Objects.equals(wanted.get(path), got.get(path)))
                .toList();
    }

    /** Returns what must be equal in two versions of each path. Only a text file may differ in its layout. */
    private Map<String, String> withoutLayout(String commit, List<String> paths) {
        Map<String, String> versions = new HashMap<>();
        if (paths.isEmpty()) {
            return versions;
        }
        GitRevision revision = new GitRevision(resources.repository(), commit);
        Collection<Revision.Item> items = revision.find(paths).values();
        items.forEach(item -> versions.put(item.path(), item.toString()));
        revision.forEach(items.stream().filter(Revision.Item::isFile).toList(), (item, content) -> {
            String text = new String(content, ISO_8859_1);
            if (text.indexOf('\0') < 0 && content.length < GitRevision.MAX_FILE_BYTES) {
                versions.put(item.path(), item.mode() + " " + String.join("\0", SourceTokens.of(item.path(), text)));
            }
        });
        return versions;
    }
}
