package dev.troupe.agent.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.agent.files.FileResult;
import dev.troupe.agent.files.FileTools;
import dev.troupe.agent.files.ToolError;
import dev.troupe.agent.loop.AgentEffect;
import dev.troupe.agent.loop.AgentState;
import dev.troupe.agent.tool.Arguments;
import dev.troupe.agent.tool.McpProxyTool;
import dev.troupe.agent.tool.Tool;
import dev.troupe.agent.tool.ToolContext;
import dev.troupe.agent.tool.ToolResult;
import dev.troupe.agent.tool.Toolbox;
import dev.troupe.config.settings.Secrets;
import dev.troupe.state.event.AgentEvent;
import dev.troupe.state.event.AgentEvent.ToolFinished;
import dev.troupe.state.model.Assignment;
import dev.troupe.state.sql.QueryResult;
import dev.troupe.workspace.shell.ShellResult;
import dev.troupe.workspace.worktree.ProvisionSpec;
import dev.troupe.workspace.worktree.Scope;
import dev.troupe.workspace.worktree.Snapshot;
import dev.troupe.workspace.worktree.Worktree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Carries out one call that the state machine has admitted, and gives its tool access to this machine's resources. */
final class ToolRunner implements ToolContext {
    private final RunResources resources;
    private final ProvisionSpec provision;
    private final WorktreeLease lease;
    private final AgentState state;
    private final AgentEffect.UseTool use;
    private @Nullable Worktree worktree;
    /** Reset when the real work starts, since waiting for a worktree or for setup is not the agent's time. */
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
    }

    List<AgentEvent> run() throws IOException, InterruptedException {
        ToolResult result;
        try {
            result = tool().run(new Arguments(use.call().arguments()), this);
        } catch (ToolError e) {
            result = ToolResult.of(clip(String.valueOf(e.getMessage()), use.keepBytes()), true);
        }
        List<AgentEvent> events = new ArrayList<>(result.events());
        events.add(new ToolFinished(
                use.call().id(),
                use.call().name(),
                secrets().redact(heading(result) + result.text()),
                result.error(),
                TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startedNanos),
                result.snapshot().commit(),
                result.snapshot().changed(),
                seen(result.file()),
                result.snapshot().unrecorded()));
        return events;
    }

    /** Among several results, a page of a file says which file it is from. */
    private String heading(ToolResult result) {
        FileResult file = result.file();
        return state.isBatched() && file != null && file.lines() != null ? "==> " + file.path() + " <==\n" : "";
    }

    private Tool tool() {
        String name = use.call().name();
        return Toolbox.of(state.assignment())
                .find(name)
                .or(() -> Toolbox.builtIn(name))
                .or(() -> resources.externalTools().offered().stream()
                        .filter(offered -> offered.spec().name().equals(name))
                        .map(offered -> new McpProxyTool(offered.spec(), offered.readOnly()))
                        .findFirst())
                .orElseThrow(() -> new ToolError("There is no tool " + name + "."));
    }

    private ToolFinished.@Nullable Seen seen(@Nullable FileResult file) {
        if (file == null || file.path() == null) {
            return null;
        }
        ToolFinished.Part lines = file.lines();
        if (lines != null && secrets().occurIn(file.text())) {
            lines = lines.withRedaction();
        }
        return new ToolFinished.Seen(
                file.path(), file.before(), file.after(), lines == null || lines.isWhole() ? null : lines);
    }

    @Override
    public int keepBytes() {
        return use.keepBytes();
    }

    @Override
    public long millisLeft() {
        return use.millisLeft();
    }

    @Override
    public Secrets secrets() {
        return resources.secrets();
    }

    @Override
    public String localPath(String path) {
        String users = resources.usersCheckout().toString();
        String own = resources.repository().checkout().toString();
        return (path + "/").startsWith(users + "/") && !path.startsWith(own + "/")
                ? own + path.substring(users.length())
                : path;
    }

    @Override
    public FileTools files() throws IOException {
        Worktree tree = lease.toRead(state);
        startedNanos = System.nanoTime();
        return new FileTools(
                tree.folder(),
                resources.repository().checkout(),
                resources.run().output(),
                tree::files,
                tree::reveal);
    }

    @Override
    public Worktree worktree() throws IOException {
        if (worktree == null) {
            worktree = lease.toChange(state);
        }
        return worktree;
    }

    @Override
    public Scope scope() {
        return resources.scopeOf(state, true);
    }

    @Override
    public Snapshot snapshot(@Nullable String path) throws IOException {
        if (state.isReadOnly()) {
            return Snapshot.UNCHANGED;
        }
        Snapshot snapshot = resources.snapshot(state, scope(), worktree(), path);
        // A folder of packages is too large to search after each step, unless the command names it.
        String command = use.call().arguments().toString();
        return path != null
                ? snapshot
                : new IgnoredWork(resources, provision, state, worktree())
                        .addTo(snapshot, folder -> command.contains(folder.substring(folder.lastIndexOf('/') + 1)));
    }

    @Override
    public boolean changedSinceRead(String path, String hash) {
        return !state.memory().seen().getOrDefault(path, hash).equals(hash);
    }

    @Override
    public boolean wouldLoseUnseen(String path, String hash, String content, String replacement) {
        String brief = String.valueOf(state.assignment().brief());
        return state.readings().wouldLose(path, hash, content, replacement, brief);
    }

    @Override
    public boolean sawRedaction() {
        return state.readings().sawRedaction()
                || String.valueOf(state.assignment().brief()).contains(Secrets.REDACTED);
    }

    @Override
    public Optional<ShellResult> setUp() throws IOException, InterruptedException {
        return resources.commands().prepare(worktree(), provision, false);
    }

    @Override
    public ShellResult runCommand(String script, boolean network, long timeoutMillis, int keepBytes)
            throws IOException, InterruptedException {
        Assignment assignment = state.assignment();
        Worktree own = worktree();
        NewFileStager.before(script, resources, state, own);
        startedNanos = System.nanoTime();
        CommandRunner.Request request = new CommandRunner.Request(
                state.id(),
                script,
                assignment.bounds().files(),
                provision.variablesWith(assignment.commands().variables()),
                network,
                timeoutMillis,
                keepBytes);
        return resources.commands().run(own, request);
    }

    @Override
    public Optional<String> replay(String command) throws IOException, InterruptedException {
        return new CommandReplay(resources, provision, state, command).run(worktree());
    }

    @Override
    public Map<String, String> fileIds(Set<String> paths) {
        return ContextGatherer.fileIds(resources.repository(), state.snapshot()).of(paths);
    }

    @Override
    public void remember(String text, Map<String, String> fileIds) {
        resources.knowledge().remember(text, fileIds, state.assignment().role());
    }

    @Override
    public QueryResult query(String sql) {
        return resources.knowledge().query(state.id(), state.snapshot(), sql);
    }

    @Override
    public ToolResult callExternal(String name, JsonNode arguments, long timeoutMillis) throws InterruptedException {
        ExternalTools.Outcome outcome = resources.externalTools().call(name, arguments, timeoutMillis);
        return ToolResult.of(outcome.text(), outcome.error());
    }
}
