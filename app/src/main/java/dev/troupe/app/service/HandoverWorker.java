package dev.troupe.app.service;

import dev.troupe.app.service.HandoverJob.State;
import dev.troupe.app.service.SpawnRequest.Kind;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.support.io.Folders;
import dev.troupe.support.io.Json;
import dev.troupe.support.io.Threads;
import dev.troupe.support.text.Text;
import dev.troupe.support.text.UserError;
import dev.troupe.workspace.git.GitFailure;
import dev.troupe.workspace.git.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/**
 * Splits or publishes a run in a process that a server has spawned. Both can take minutes, so the process replies as
 * soon as it holds the run, and reports the rest through a {@link HandoverJob}.
 */
public final class HandoverWorker {
    private static final long STOP_POLL_MILLIS = 200;

    private final Repository repository;
    private final RunStarter starter;
    private final SpawnRequest request;
    private final HeldRun run;
    private final List<String> notices = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();

    private HandoverWorker(Repository repository, RunStarter starter, SpawnRequest request, HeldRun run) {
        this.repository = repository;
        this.starter = starter;
        this.request = request;
        this.run = run;
    }

    public static boolean takes(SpawnRequest request) {
        return request.kind() == Kind.SPLIT || request.kind() == Kind.PUBLISH;
    }

    public static void carryOut(Repository repository, RunStarter starter, SpawnRequest request, SpawnOutput output)
            throws IOException {
        RunFolder folder = repository.runs().find(request.texts().get(0));
        try (HeldRun run = HeldRun.open(repository, folder)) {
            if (request.kind() == Kind.PUBLISH) {
                Publisher.checkReady(run.view());
            }
            HandoverWorker worker = new HandoverWorker(repository, starter, request, run);
            Folders.delete(HandoverJob.stopFile(folder));
            worker.report(State.RUNNING);
            output.answer(folder);
            worker.report(worker.workUntilStopped());
        }
    }

    private State workUntilStopped() throws IOException {
        Thread worker = Thread.currentThread();
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(Threads.named("troupe-stop"));
        Runnable checkForStop = () -> {
            if (Files.exists(HandoverJob.stopFile(run.folder()))) {
                timer.shutdown();
                worker.interrupt();
            }
        };
        ScheduledFuture<?> watch =
                timer.scheduleWithFixedDelay(checkForStop, 0, STOP_POLL_MILLIS, TimeUnit.MILLISECONDS);
        try {
            work();
            return State.FINISHED;
        } catch (InterruptedException stopped) {
            return State.INTERRUPTED;
        } catch (UserError | GitFailure e) {
            if (timer.isShutdown()) {
                return State.INTERRUPTED;
            }
            problems.add(String.valueOf(e.getMessage()));
            return State.FINISHED;
        } finally {
            watch.cancel(false);
            // A file cannot be written while the thread counts as interrupted.
            Thread.interrupted();
        }
    }

    private void work() throws IOException, InterruptedException {
        String options = request.texts().get(1);
        if (request.kind() == Kind.SPLIT) {
            Splitter.Request split = Json.MAPPER.readValue(options, Splitter.Request.class);
            // Each piece's verdict shows in the journal as it comes, so the lines of progress are not needed.
            new Splitter(starter.unchangedEnvironmentOf(run.view().state()), progress -> {}).split(run, split);
            return;
        }
        Publisher.Result result = Publisher.publish(
                repository, run, Json.MAPPER.readValue(options, Publisher.Request.class), notices::add);
        result.problems().stream().distinct().forEach(problems::add);
        for (Publisher.Published branch : result.branches()) {
            if (branch.status() == Publisher.Status.MERGED || branch.status() == Publisher.Status.CLOSED) {
                notices.add("The pull request of " + branch.branch() + " is " + Text.label(branch.status())
                        + ", so it was left alone.");
            }
        }
    }

    private void report(State state) {
        long pid = ProcessHandle.current().pid();
        new HandoverJob(
                        request.kind(),
                        state,
                        pid,
                        run.handover().seq(),
                        run.view().tip(),
                        notices,
                        problems)
                .write(run.folder());
    }
}
