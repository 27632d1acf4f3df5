package dev.troupe.app.mcp;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.app.service.Spawner;
import dev.troupe.app.view.RunView;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.coordinator.launch.RunControl;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.state.sql.QueryResult;
import dev.troupe.state.sql.SqlService;
import dev.troupe.workspace.git.Repository;
import dev.troupe.workspace.git.UserCheckout;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** What each tool does. Calls come on several threads at once. */
final class ToolHandlers {
    /** Clients commonly give up on a call after a minute. */
    static final int MAX_WAIT_SECONDS = 45;

    private static final int CANCEL_SECONDS = 10;
    private static final long POLL_MILLIS = 100;

    private final Repository repository;
    private final RunFolders runs;
    private final Spawner spawner;
    private final CountDownLatch clientGone = new CountDownLatch(1);

    ToolHandlers(Repository repository, Spawner spawner) {
        this.repository = repository;
        this.runs = repository.runs();
        this.spawner = spawner;
    }

    void stopWaiting() {
        clientGone.countDown();
    }

    /** @param raw the same arguments, for the one that is passed on unread */
    String call(String tool, DocumentNode arguments, JsonNode raw) throws InterruptedException {
        return switch (tool) {
            case "run" -> run(arguments, raw.path("plan"));
            case "investigate" ->
                start(
                        arguments,
                        starter ->
                                starter.investigate(arguments.get("questions").texts()));
            case "status" -> status(arguments);
            case "journal" ->
                JournalPage.of(
                        find(arguments),
                        number(arguments, "since"),
                        arguments.get("agent").ifPresent(DocumentNode::text),
                        arguments.get("kind").ifPresent(DocumentNode::text));
            case "sql" -> sql(arguments.get("query").text());
            case "cancel" -> cancel(arguments);
            default -> throw new IllegalArgumentException("tools.json lists the unknown tool " + tool);
        };
    }

    private String run(DocumentNode arguments, JsonNode plan) throws InterruptedException {
        DocumentNode goal = arguments.get("goal");
        if (goal.isPresent() == arguments.get("plan").isPresent()) {
            throw arguments.error("give either 'goal' or 'plan'. A plan names its goal under its own key 'goal'.");
        }
        return start(arguments, starter -> goal.isPresent() ? starter.run(goal.text()) : starter.planOfMcpClient(plan));
    }

    private String start(DocumentNode arguments, Function<Spawner, RunFolder> how) throws InterruptedException {
        // Read first: a call that fails must not have started a run.
        long deadline = deadline(number(arguments, "wait"));
        List<String> notices = new ArrayList<>();
        RunFolder run = how.apply(spawner.telling(notices::add));
        await(() -> !run.isLive(), deadline);
        return StatusPage.of(view(run), 0, notices);
    }

    private String status(DocumentNode arguments) throws InterruptedException {
        RunFolder run = find(arguments);
        long offset = number(arguments, "offset");
        await(() -> !run.isLive(), deadline(number(arguments, "wait")));
        return StatusPage.of(view(run), offset, List.of());
    }

    private String cancel(DocumentNode arguments) throws InterruptedException {
        RunFolder run = find(arguments);
        String task = arguments.get("task").ifPresent(DocumentNode::text);
        new RunControl(run).cancel(task);
        await(() -> !run.isLive() || (task != null && run.inbox().messages().isEmpty()), deadline(CANCEL_SECONDS));
        return StatusPage.of(view(run), 0, List.of());
    }

    private String sql(String query) {
        SqlService sql = new SqlService(runs, repository.refs().runTips());
        QueryResult rows = sql.query(query, new UserCheckout(repository)::blobIds, RowsPage.MAX_ROWS);
        return RowsPage.of(rows, sql.warnings());
    }

    private RunFolder find(DocumentNode arguments) {
        return runs.find(requireNonNullElse(arguments.get("run").ifPresent(DocumentNode::text), RunFolders.LATEST));
    }

    private RunView view(RunFolder run) {
        return RunView.read(run, repository.refs().runBranches());
    }

    private static long number(DocumentNode arguments, String name) {
        return arguments.get(name).isPresent() ? arguments.get(name).whole(0, Integer.MAX_VALUE) : 0;
    }

    private static long deadline(long seconds) {
        return System.nanoTime() + TimeUnit.SECONDS.toNanos(Math.min(seconds, MAX_WAIT_SECONDS));
    }

    private void await(BooleanSupplier condition, long deadline) throws InterruptedException {
        while (deadline - System.nanoTime() > 0 && !condition.getAsBoolean()) {
            if (clientGone.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                return;
            }
        }
    }
}
