package dev.troupe.app.service;

import dev.troupe.app.view.MemoryList;
import dev.troupe.app.view.NextSteps;
import dev.troupe.app.view.RunView;
import dev.troupe.config.settings.Configuration;
import dev.troupe.coordinator.launch.RunControl;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.state.memory.FileIds;
import dev.troupe.state.memory.Memories;
import dev.troupe.state.memory.Memory;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.run.BranchTip;
import dev.troupe.state.run.RunState;
import dev.troupe.state.sql.QueryResult;
import dev.troupe.state.sql.SqlService;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.DiffPattern;
import dev.troupe.workspace.git.DiffPatterns;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.git.UserCheckout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Starts, resumes, steers and queries the runs of one repository. The command line, the HTTP API and the MCP server
 * only read their arguments, call this service, and format its answer.
 *
 * <p>It is thread-safe. What cannot be done is refused with a {@link UserError}.
 */
public final class RunService implements NextSteps.RepositoryFacts {
    private static final long MAX_LOCK_WAIT_MILLIS = 15_000;

    private final Repository repository;
    private final List<String> settingFlags;
    private final NetChanges netChanges;
    private final RunListCache summaries = new RunListCache();
    private final RunLocks locks = new RunLocks(MAX_LOCK_WAIT_MILLIS);

    /** @param settingFlags the settings for each run that gets a process of its own, as on a command line */
    public RunService(Repository repository, List<String> settingFlags) {
        this.repository = repository;
        this.settingFlags = List.copyOf(settingFlags);
        this.netChanges = new NetChanges(repository);
    }

    public Repository repository() {
        return repository;
    }

    // Starting and resuming

    /** Returns a starter for runs that this process drives. */
    public RunStarter starter(
            Supplier<Configuration> configuration, Path directory, boolean attended, Consumer<String> notice) {
        return new RunStarter(repository, configuration, directory, attended, notice);
    }

    /** Returns a starter for runs that get a process of their own, and so outlive this one. */
    public Spawner spawner(Consumer<String> notice) {
        return new Spawner(repository, settingFlags, notice);
    }

    /**
     * Resumes or reworks a stopped run in a process of its own, and returns once that process drives it. The run keeps
     * its own options, except for those that are chosen here.
     *
     * @param arguments the texts that this kind takes after the run's id
     */
    public void spawnOn(RunFolder run, SpawnRequest.Kind kind, List<String> arguments, RunChoices choices) {
        locks.holding(
                run,
                () -> new Spawner(repository, settingFlags).choosing(choices).on(run, kind, arguments));
    }

    /** Returns a new source of previews. It has a cache, so a server keeps one. */
    public RunPreviews previews() {
        return new RunPreviews(repository, settingFlags);
    }

    // Steering

    public void answer(RunFolder run, String approval, boolean granted) {
        steer(run, control -> control.answer(approval, granted));
    }

    public void tell(RunFolder run, String agent, String text) {
        steer(run, control -> control.tell(agent, text, repository));
    }

    /** Cancels a task or a shard, or the whole run if {@code task} is null. */
    public void cancel(RunFolder run, @Nullable String task) {
        steer(run, control -> control.cancel(task));
    }

    private void steer(RunFolder run, Consumer<RunControl> action) {
        locks.holding(run, () -> action.accept(new RunControl(run)));
    }

    // Queries

    /** Finds a run by its id, a unique start of its id, its branch, or {@code latest}. */
    public RunFolder find(String name) {
        return repository.runs().find(name);
    }

    /** Works like {@link #find}, except that {@code latest} prefers the newest run that has a branch. */
    public RunFolder findWithBranch(String name) {
        if (!name.equals(RunFolders.LATEST)) {
            return find(name);
        }
        Map<String, BranchTip> branches = branches();
        return repository.runs().list().stream()
                .filter(run -> branches.containsKey(run.id()))
                .findFirst()
                .orElseGet(() -> find(name));
    }

    /** Works like {@link #find}, except that only a chat counts. */
    public RunFolder findChat(String name) {
        boolean latest = name.equals(RunFolders.LATEST);
        return (latest ? repository.runs().list().stream() : Stream.of(find(name)))
                .filter(run -> RunState.read(run).start().mode() == RunStarted.Mode.CHAT)
                .findFirst()
                .orElseThrow(() -> new UserError(
                        (latest ? "this repository has no chat yet" : find(name).id() + " is not a chat")
                                + ". Start one with: troupe chat"));
    }

    public Map<String, BranchTip> branches() {
        return repository.refs().runBranches();
    }

    @Override
    public List<String> remotes() {
        return repository.git().text("remote").lines().toList();
    }

    @Override
    public boolean hasCodeOwners(String commit) {
        return FileOwners.existsAt(repository, commit);
    }

    public RunView view(RunFolder run) {
        return withNetChanges(RunView.read(run, branches()));
    }

    /** Lets the view's summary count the changed files as {@code diff} and {@code report} do. */
    public RunView withNetChanges(RunView run) {
        return run.withNetChanges(() -> netChanges.of(run));
    }

    /**
     * Lists the runs, newest first.
     *
     * @param reader reads a run whose summary is not cached
     * @param leftOut is told about each run whose journal cannot be read
     */
    public Stream<RunSummary> list(
            BiFunction<RunFolder, Map<String, BranchTip>, RunView> reader, Consumer<String> leftOut) {
        return summaries.list(repository.runs().list(), branches(), reader, leftOut);
    }

    public RunJournal journal(RunFolder run) {
        return new RunJournal(run);
    }

    /** Opens the output of a task's commands, or that of setup and verify if {@code task} is null. */
    public RunLogs logs(RunFolder run, @Nullable String task) {
        return new RunLogs(run, task);
    }

    /** Returns what the run has changed, or what one of its agents has changed if {@code agent} is not null. */
    public DiffRange diffRange(RunView run, @Nullable String agent) {
        if (agent == null) {
            RunCommits own = changesOf(run).commits();
            return new DiffRange(own.from(), own.tip());
        }
        DiffRange range = DiffRange.ofAgent(run.state(), agent);
        if (!repository.commits().exist(List.of(range.from(), range.to()))) {
            throw RunChanges.gone(run.state());
        }
        return range;
    }

    public RunChanges changesOf(RunView run) {
        return new RunChanges(repository, run);
    }

    /** Returns some of a run's changes, grouped by pattern. */
    public List<DiffPattern> patterns(RunView run, ChangeQuery query) {
        return DiffPatterns.of(repository, changesOf(run).select(query));
    }

    public List<FileChange> changes(DiffRange range) {
        return repository.commits().changes(range.from(), range.to());
    }

    public ReportWriter reportOf(RunView run) {
        return new ReportWriter(repository, run);
    }

    /** Pushes a run and opens its pull requests. Nothing else in Troupe pushes. */
    public Publisher.Result publish(RunFolder run, Publisher.Request request, Consumer<String> notice)
            throws IOException, InterruptedException {
        return Publisher.publish(repository, run, request, notice);
    }

    /** Runs one read-only SQL statement over all runs. */
    public QueryResult query(String statement, int maxRows, Consumer<String> warning) {
        SqlService sql = new SqlService(repository.runs(), repository.refs().runTips());
        QueryResult rows = sql.query(statement, new UserCheckout(repository)::blobIds, maxRows);
        sql.warnings().forEach(warning);
        return rows;
    }

    public Memories memories() {
        return new Memories(repository.runs());
    }

    /** Returns a test for whether the files of one of these notes or memories are now different in the checkout. */
    public <T> Predicate<T> staleness(List<T> items, Function<T, Map<String, String>> files) {
        Map<String, String> now = new UserCheckout(repository)
                .blobIds(items.stream()
                        .flatMap(item -> files.apply(item).keySet().stream())
                        .distinct()
                        .toList());
        return item -> FileIds.isStale(files.apply(item), now);
    }

    public MemoryList memoryList() {
        List<Memory> memories = memories().list();
        return new MemoryList(memories, staleness(memories, Memory::files));
    }
}
