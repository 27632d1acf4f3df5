package dev.troupe.app.mcp;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.app.service.ChangeQuery;
import dev.troupe.app.service.JournalFilter;
import dev.troupe.app.service.RunJournal;
import dev.troupe.app.service.RunService;
import dev.troupe.app.service.Spawner;
import dev.troupe.app.view.RunView;
import dev.troupe.config.document.DocumentNode;
import dev.troupe.state.journal.RunFolder;
import dev.troupe.state.journal.RunFolders;
import dev.troupe.state.sql.QueryResult;
import dev.troupe.workspace.git.DiffPattern;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Carries out the calls of the server's tools. Calls arrive on several threads at once. */
final class ToolHandlers {
    /** Clients commonly give up on a call after a minute. */
    static final int MAX_WAIT_SECONDS = 45;

    private static final int CANCEL_SECONDS = 10;
    private static final int MAX_REVIEW_CHARACTERS = 20_000;

    private final RunService service;
    private final CountDownLatch clientGone = new CountDownLatch(1);

    ToolHandlers(RunService service) {
        this.service = service;
    }

    void stopWaiting() {
        clientGone.countDown();
    }

    /** @param raw the same arguments as plain JSON, from which a plan is passed on unchecked */
    String call(String tool, DocumentNode arguments, JsonNode raw) throws InterruptedException {
        return switch (tool) {
            case "run" -> run(arguments, raw.path("plan"));
            case "investigate" ->
                start(
                        arguments,
                        spawner ->
                                spawner.investigate(arguments.get("questions").texts()));
            case "status" -> status(arguments);
            case "journal" ->
                JournalPage.of(
                        service,
                        find(arguments),
                        number(arguments, "since"),
                        JournalFilter.of(
                                arguments.get("agent").ifPresent(DocumentNode::text),
                                arguments.get("kind").ifPresent(DocumentNode::text)));
            case "diff" -> diff(arguments);
            case "report" -> service.reportOf(viewWithBranch(arguments)).body(MAX_REVIEW_CHARACTERS);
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
        return start(arguments, spawner -> goal.isPresent() ? spawner.run(goal.text()) : spawner.planOfMcpClient(plan));
    }

    private String start(DocumentNode arguments, Function<Spawner, RunFolder> how) throws InterruptedException {
        // The argument is checked first, because a call that fails must not have started a run.
        long deadline = deadline(number(arguments, "wait"));
        List<String> notices = new ArrayList<>();
        RunFolder run = how.apply(service.spawner(notices::add));
        await(() -> !run.isLive(), deadline);
        return StatusPage.of(service.view(run), service, 0, notices);
    }

    private String status(DocumentNode arguments) throws InterruptedException {
        RunFolder run = find(arguments);
        long offset = number(arguments, "offset");
        await(() -> !run.isLive(), deadline(number(arguments, "wait")));
        return StatusPage.of(service.view(run), service, offset, List.of());
    }

    private String cancel(DocumentNode arguments) throws InterruptedException {
        RunFolder run = find(arguments);
        String task = arguments.get("task").ifPresent(DocumentNode::text);
        service.cancel(run, task);
        await(() -> !run.isLive() || (task != null && run.inbox().messages().isEmpty()), deadline(CANCEL_SECONDS));
        return StatusPage.of(service.view(run), service, 0, List.of());
    }

    private String diff(DocumentNode arguments) {
        ChangeQuery query = new ChangeQuery(
                arguments.get("task").ifPresent(DocumentNode::text),
                arguments.get("by").ifPresent(by -> by.choice(ChangeQuery.Writer.class)),
                arguments.get("paths").texts());
        List<DiffPattern> patterns = service.patterns(viewWithBranch(arguments), query);
        return patterns.isEmpty() ? "No changes." : DiffPattern.text(patterns, MAX_REVIEW_CHARACTERS);
    }

    private RunView viewWithBranch(DocumentNode arguments) {
        return service.view(service.findWithBranch(
                requireNonNullElse(arguments.get("run").ifPresent(DocumentNode::text), RunFolders.LATEST)));
    }

    private String sql(String query) {
        List<String> warnings = new ArrayList<>();
        QueryResult rows = service.query(query, RowsPage.MAX_ROWS, warnings::add);
        return RowsPage.of(rows, warnings);
    }

    private RunFolder find(DocumentNode arguments) {
        return service.find(requireNonNullElse(arguments.get("run").ifPresent(DocumentNode::text), RunFolders.LATEST));
    }

    private static long number(DocumentNode arguments, String name) {
        return arguments.get(name).isPresent() ? arguments.get(name).whole(0, Integer.MAX_VALUE) : 0;
    }

    private static long deadline(long seconds) {
        return System.nanoTime() + TimeUnit.SECONDS.toNanos(Math.min(seconds, MAX_WAIT_SECONDS));
    }

    private void await(BooleanSupplier condition, long deadline) throws InterruptedException {
        while (deadline - System.nanoTime() > 0 && !condition.getAsBoolean()) {
            if (clientGone.await(RunJournal.POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                return;
            }
        }
    }
}
