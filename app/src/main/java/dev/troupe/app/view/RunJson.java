package dev.troupe.app.view;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.state.event.RunEvent;
import dev.troupe.state.event.RunEvent.VerifyFinished;
import dev.troupe.state.model.FileChange;
import dev.troupe.state.model.TestComparison;
import dev.troupe.state.model.Usage;
import dev.troupe.state.run.Review;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds what {@code --json} prints for a run. Users rely on these fields, so add new ones but change none. */
public final class RunJson {
    private RunJson() {}

    public static ObjectNode of(RunView run, boolean withTasks) {
        RunState state = run.state();
        VerifyFinished verdict = run.verdict();
        ObjectNode json = Json.object()
                .put("run", state.id())
                .put("status", run.status().label())
                .put("branch", run.branch())
                .put("goal", state.start().goal())
                .put("started", Instant.ofEpochMilli(state.startedAt()).toString())
                .put("base", state.start().base())
                .put(
                        "commit",
                        state.integration().hasBranch() ? state.integration().tip() : null)
                .put("reason", run.reason())
                .put("verified", verdict == null ? null : verdict.green());
        ArrayNode checks = json.putArray("checks");
        for (VerifyFinished.Check check : verdict == null ? List.<VerifyFinished.Check>of() : verdict.checks()) {
            checks.addObject()
                    .put("command", check.command())
                    .put("exit", check.exit())
                    .put("passed", check.passed())
                    .put("by", Text.label(check.by()));
        }
        json.set(
                "tests",
                verdict == null || verdict.tests() == null
                        ? null
                        : verdict.tests().toJson(TestComparison.Names.MAX_NAMES));
        state.warnings().forEach(json.putArray("warnings")::add);
        json.put("summary", run.summary());
        ArrayNode learnt = json.putArray("learnt");
        state.learning()
                .commands()
                .forEach((task, command) -> learnt.addObject().put("task", task).put("run", command));
        RunEvent.SampleEnded estimate = state.sample().estimate();
        json.set(
                "estimate",
                estimate == null
                        ? null
                        : Json.object()
                                .put("shards", estimate.shards())
                                .put("tokens", estimate.tokens())
                                .put("cost_usd", estimate.costUsd()));
        state.planning().assumptions().forEach(json.putArray("assumptions")::add);
        json.set("review", review(run.review()));
        json.set("citations", Json.MAPPER.valueToTree(requireNonNullElse(state.citations(), List.of())));
        if (withTasks) {
            ArrayNode tasks = json.putArray("tasks");
            state.tasks().listed().forEach(task -> tasks.add(task(run, task)));
        }
        ArrayNode approvals = json.putArray("approvals");
        state.approvals()
                .forEach((agent, request) -> approvals
                        .addObject()
                        .put("id", request.id())
                        .put("agent", agent)
                        .put("command", request.command()));
        ArrayNode nodes = json.putArray("nodes");
        run.nodes().forEach(node -> nodes.addObject().put("node", node.node()).put("slots", node.slots()));
        return json.set("usage", usage(state.agents().usage()));
    }

    private static @Nullable ObjectNode review(@Nullable Review review) {
        if (review == null) {
            return null;
        }
        ObjectNode json = Json.object().put("summary", review.summary()).put("finished", review.isDone());
        ArrayNode findings = json.putArray("findings");
        review.findings()
                .forEach(finding -> findings.addObject()
                        .put("path", finding.path())
                        .put("line", finding.line())
                        .put("text", finding.text()));
        return json;
    }

    public static ObjectNode usage(Usage usage) {
        return Json.object()
                .put("input_tokens", usage.inputTokens())
                .put("cached_tokens", usage.cachedTokens())
                .put("output_tokens", usage.outputTokens())
                .put("cost_usd", usage.costUsd());
    }

    public static ArrayNode files(List<FileChange> changes) {
        return Json.MAPPER
                .createArrayNode()
                .addAll(changes.stream().map(RunJson::file).toList());
    }

    public static ObjectNode file(FileChange change) {
        return Json.object()
                .put("path", change.path())
                .put("change", Text.label(change.type()))
                .put("from", change.from());
    }

    private static ObjectNode task(RunView run, TaskState task) {
        TaskState.Ending ending = task.ending();
        return Json.object()
                .put("id", task.id())
                .put("status", task.status().label())
                .put("limit", ending == null ? null : ending.limit())
                .put("reason", ending == null ? null : ending.reason())
                .put("steps", run.steps(task))
                .put("report", run.state().report(task))
                .put("work", run.work(task))
                .put("node", run.state().nodes().placeOf(task.id()));
    }
}
