package dev.troupe.agent.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.files.FileResult;
import dev.troupe.agent.files.FileTools;
import dev.troupe.agent.files.ToolError;
import dev.troupe.agent.files.WriteGuard;
import dev.troupe.agent.loop.AgentEffect;
import dev.troupe.agent.loop.AgentState;
import dev.troupe.config.settings.Secrets;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.NoteAdded;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.sql.QueryResult;
import dev.troupe.support.text.Durations;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.shell.ShellResult;
import dev.troupe.workspace.worktree.ProvisionSpec;
import dev.troupe.workspace.worktree.Scope;
import dev.troupe.workspace.worktree.Snapshot;
import dev.troupe.workspace.worktree.Worktree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries out one call that has passed the machine's gates. */
final class ToolRunner {
    private static final int BASH_SECONDS = 300;
    private static final int MAX_NOTE_CHARACTERS = 4000;

    /** Kept free in a result for what is said after a command's output. */
    private static final int REMARK_BYTES = 1500;

    private static final Pattern REDACTION = Pattern.compile(Secrets.REDACTED, Pattern.LITERAL);

    private final RunResources resources;
    private final ProvisionSpec provision;
    private final WorktreeLease lease;
    private final AgentState state;
    private final AgentEffect.UseTool use;
    private final JsonNode arguments;
    private long startedNanos = System.nanoTime();

    ToolRunner(
            RunResources resources,
            ProvisionSpec provision,
            WorktreeLease lease,
            AgentState state,
            AgentEffect.UseTool use) {
        this.resources = resources;
        this.provision = provision;
        this.lease = lease;
        this.state = state;
        this.use = use;
        this.arguments = use.call().arguments();
    }

    List<AgentEvent> run() throws IOException, InterruptedException {
        try {
            return switch (use.call().name()) {
                case "read" ->
                    List.of(seen(
                            files().read(
                                            local(text("path")),
                                            Math.max(1, number("offset")),
                                            number("limit"),
                                            use.keepBytes()),
                            Snapshot.UNCHANGED));
                case "grep" ->
                    List.of(plain(
                            files().grep(text("pattern"), optionalPath(), use.keepBytes())
                                    .text(),
                            false));
                case "glob" ->
                    List.of(plain(
                            files().glob(text("pattern"), optionalPath(), use.keepBytes())
                                    .text(),
                            false));
                case "edit" ->
                    List.of(saved(files().edit(
                                    local(text("path")),
                                    text("old"),
                                    text("new"),
                                    arguments.path("all").asBoolean(),
                                    guard(false))));
                case "write" -> List.of(saved(files().write(local(text("path")), text("content"), guard(true))));
                case "bash" -> List.of(bash());
                case "note" -> note();
                case "sql" -> List.of(sql());
                default -> List.of(external());
            };
        } catch (ToolError e) {
            return List.of(plain(clip(String.valueOf(e.getMessage()), use.keepBytes()), true));
        }
    }

    /** Waiting for a worktree is not the agent's time. */
    private FileTools files() throws IOException {
        Worktree worktree = lease.toRead(state);
        startedNanos = System.nanoTime();
        return new FileTools(
                worktree.folder(),
                resources.repository().checkout(),
                resources.run().output(),
                worktree::files);
    }

    private WriteGuard guard(boolean whole) throws IOException {
        Worktree worktree = lease.toChange(state);
        Scope scope = resources.scopeOf(state, true);
        return (path, hash) -> {
            worktree.submoduleOf(path).ifPresent(submodule -> {
                throw new ToolError(path + " is in the submodule " + submodule
                        + ", which is another repository. Say in your report what it needs.");
            });
            if (!scope.allows(path)) {
                throw new ToolError(scope.refusal(path));
            }
            String known = state.memory().seen().get(path);
            if (whole && hash != null && known != null && !known.equals(hash)) {
                throw new ToolError(path
                        + " has changed since you read it, so it was not overwritten. Read it again, or use edit.");
            }
            if (whole && hash != null && state.readings().wouldLose(path, hash, contentOf(worktree.folder().resolve(path)), text("content"), String.valueOf(state.assignment().brief()))) {
                throw new ToolError(path
                        + " was not overwritten: you have not seen all of it, or lines were cut or redacted,"
                        + " so the rest would be lost. Change it with edit, or read all of it first.");
            }
            checkRedactions(worktree.folder().resolve(path), whole && hash != null);
            worktree.touch();
        };
    }

    /** An agent that was shown the mark in a secret's place may take it for the file's text. */
    private void checkRedactions(Path file, boolean replacesFile) {
        boolean edit = use.call().name().equals("edit");
        boolean shown = state.readings().sawRedaction()
                || String.valueOf(state.assignment().brief()).contains(Secrets.REDACTED);
        long marks = marksIn(text(edit ? "new" : "content"));
        if (shown && marks > 0 && marks > marksIn(replacesFile ? contentOf(file) : edit ? text("old") : "")) {
            throw new ToolError(
                    "Nothing was changed: " + Secrets.REDACTED + " stands for a secret that you are not shown, and must"
                            + " not go into a file. Use edit on the text around it. If you mean that very word, add it with bash.");
        }
    }

    private static long marksIn(String text) {
        return REDACTION.matcher(text).results().count();
    }

    private static String contentOf(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ToolFinished saved(FileResult result) throws IOException {
        return seen(
                result,
                resources.snapshot(
                        state, resources.scopeOf(state, true), lease.toChange(state), requireNonNull(result.path())));
    }

    private ToolFinished seen(FileResult result, Snapshot snapshot) {
        ToolFinished.Part lines = result.lines();
        if (lines != null && resources.secrets().occurIn(result.text())) {
            lines = lines.withRedaction();
        }
        ToolFinished.Seen file = result.path() == null
                ? null
                : new ToolFinished.Seen(
                        result.path(),
                        result.before(),
                        result.after(),
                        lines == null || lines.isWhole() ? null : lines);
        String text = snapshot.complaint().isEmpty() ? result.text() : result.text() + "\n" + snapshot.complaint();
        return finished(text, false, snapshot, file);
    }

    private ToolFinished bash() throws IOException, InterruptedException {
        String script = text("command");
        if (script.isBlank() || script.indexOf('\0') >= 0) {
            throw new ToolError("The command is empty or holds a NUL character. Send a shell command as plain text.");
        }
        Worktree worktree = lease.toChange(state);
        String warning = resources
                .commands()
                .prepare(worktree, provision, false)
                .map(setup -> "[The project's setup command failed, so builds may not work. It said: "
                        + Text.clipMiddle(setup.output().strip(), 400) + "]\n")
                .orElse("");
        long timeout = Math.min(use.millisLeft(), 1000L * (number("timeout") == 0 ? BASH_SECONDS : number("timeout")));
        int keepBytes = Math.max(use.keepBytes() * 2 / 3, use.keepBytes() - REMARK_BYTES - warning.length());
        startedNanos = System.nanoTime();
        ShellResult result = resources
                .commands()
                .run(
                        worktree,
                        new CommandRunner.Request(
                                state.id(),
                                script,
                                state.assignment().bounds().files(),
                                state.assignment().commands().variables(),
                                arguments.path("network").asBoolean(),
                                timeout,
                                keepBytes));
        Snapshot snapshot = state.isReadOnly()
                ? Snapshot.UNCHANGED
                : resources.snapshot(state, resources.scopeOf(state, true), worktree, null);
        List<String> lines = new ArrayList<>(List.of(warning
                + (result.output().isBlank() ? "(no output)" : result.output().stripTrailing())));
        if (result.timedOut()) {
            lines.add("[Stopped after " + Durations.rounded(timeout) + ". If it needs longer, pass a larger timeout.]");
        } else if (result.exit() != 0) {
            lines.add("[Exit code " + result.exit() + "]");
        }
        if (!snapshot.changed().isEmpty()) {
            lines.add("[Changed: " + Text.clip(Text.some(snapshot.changed(), 8), 400) + "]");
        }
        if (!snapshot.undone().isEmpty()) {
            lines.add("[Undone, because you may not change them: " + Text.clip(Text.some(snapshot.undone(), 20), 600)
                    + "]");
        }
        if (!snapshot.complaint().isEmpty()) {
            lines.add("[" + snapshot.complaint() + "]");
        }
        return finished(String.join("\n", lines), result.exit() != 0 || result.timedOut(), snapshot, null);
    }

    private List<AgentEvent> note() throws IOException {
        String text = resources.secrets().redact(text("text").strip());
        if (text.isEmpty() || text.length() > MAX_NOTE_CHARACTERS) {
            throw new ToolError("A note has 1 to " + MAX_NOTE_CHARACTERS
                    + " characters. Keep it to one fact; the rest belongs in your report.");
        }
        JsonNode given = arguments.path("files");
        Set<String> paths = new TreeSet<>();
        for (JsonNode path : given.isTextual() ? List.of(given) : given) {
            paths.add(files().relative(local(path.asText())));
        }
        paths.remove("");
        Map<String, String> ids = ContextGatherer.fileIds(resources.repository(), state.snapshot())
                .of(paths);
        paths.removeAll(ids.keySet());
        boolean remember = arguments.path("remember").asBoolean();
        if (remember) {
            resources.knowledge().remember(text, ids, state.assignment().role());
        }
        String unknown = paths.isEmpty() ? "" : " It is not tied to " + Text.some(paths, 5) + ": no such tracked file.";
        return List.of(
                new NoteAdded(text, ids, remember),
                plain((remember ? "Noted, and kept for later runs." : "Noted.") + unknown, false));
    }

    private ToolFinished sql() {
        try {
            QueryResult rows = resources.knowledge().query(state.id(), state.snapshot(), text("query"));
            String table = Stream.concat(Stream.of(rows.columns()), rows.rows().stream())
                    .map(row -> row.stream()
                            .map(cell -> String.valueOf(cell).replace("\n", "\\n"))
                            .collect(joining(" | ")))
                    .collect(joining("\n"));
            String end = rows.more() ? "\n[There are more rows. Narrow the query, or use limit and offset.]" : "";
            return plain(clip(table, use.keepBytes() / 3) + (rows.rows().isEmpty() ? "\n(no rows)" : end), false);
        } catch (UserError e) {
            return plain(String.valueOf(e.getMessage()), true);
        }
    }

    private ToolFinished external() throws InterruptedException {
        ExternalTools.Outcome outcome = resources
                .externalTools()
                .call(use.call().name(), arguments, Math.min(use.millisLeft(), 1000L * BASH_SECONDS));
        return plain(clip(outcome.text(), use.keepBytes() / 3), outcome.error());
    }

    /** Redaction comes first, since the cut may fall inside a secret. */
    private String clip(String text, int max) {
        return Text.clipMiddle(resources.secrets().redact(text), max);
    }

    private ToolFinished plain(String text, boolean error) {
        return finished(text, error, Snapshot.UNCHANGED, null);
    }

    private ToolFinished finished(String text, boolean error, Snapshot snapshot, ToolFinished.@Nullable Seen seen) {
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startedNanos);
        return new ToolFinished(
                use.call().id(),
                use.call().name(),
                resources.secrets().redact(text),
                error,
                millis,
                snapshot.commit(),
                snapshot.changed(),
                seen, snapshot.unrecorded());
    }

    private String text(String name) {
        return arguments.path(name).asText();
    }

    private @Nullable String optionalPath() {
        return arguments.hasNonNull("path") && !text("path").isBlank() ? local(text("path")) : null;
    }

    /** A path under the user's checkout, as this machine spells it. */
    private String local(String path) {
        String users = resources.usersCheckout().toString();
        String own = resources.repository().checkout().toString();
        return (path + "/").startsWith(users + "/") && !path.startsWith(own + "/")
                ? own + path.substring(users.length())
                : path;
    }

    private int number(String name) {
        return (int) Math.ceil(arguments.path(name).asDouble());
    }
}
