package dev.troupe.app.web;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.app.view.PlanView;
import dev.troupe.app.view.RunJson;
import dev.troupe.app.view.RunView;
import dev.troupe.app.view.TaskNames;
import dev.troupe.state.event.AgentEvent.ApprovalRequested;
import dev.troupe.state.model.RunStatus;
import dev.troupe.state.model.TaskStatus;
import dev.troupe.state.run.BranchTip;
import dev.troupe.state.run.RunState;
import dev.troupe.state.run.TaskState;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Text;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Describes a run with counts in place of its tasks, so that the answer stays small however large the run is. */
final class RunOverview {
    private RunOverview() {}

    static JsonNode of(TrackedRun run, Map<String, BranchTip> branches, NextStepsJson steps) {
        RunView view = run.view(branches);
        RunState state = view.state();
        JsonNode next = steps.of(view);
        List<String> sentences = new ArrayList<>(state.warnings());
        sentences.add(
                state.ended() == null ? "" : requireNonNullElse(state.ended().reason(), ""));
        JsonNode names = TaskNames.in(state, sentences);
        return run.withTimelines(timelines -> {
            ObjectNode json = RunJson.of(view, false)
                    .put("mode", Text.label(state.start().mode()))
                    .put("seq", state.seq())
                    .put("millis", run.millis());
            Iterator<JsonNode> approvals = json.path("approvals").iterator();
            for (ApprovalRequested request : state.approvals().values()) {
                ((ObjectNode) approvals.next())
                        .put("why", request.why())
                        .set("items", Json.MAPPER.valueToTree(request.items()));
            }
            json.set("plan", PlanView.summary(state));
            json.set("next", next);
            json.set("names", names);
            boolean live = view.status() == RunStatus.RUNNING;
            LiveActivity activity = timelines.activity();
            json.set("commands", live ? activity.commands(state, run.logs()) : Json.MAPPER.createArrayNode());
            json.set(
                    "provider_wait",
                    live ? activity.providerWait(state, state.agents().views().keySet().stream()) : null);
            Stream<String> duties = (live ? state.agents().moving() : List.<String>of())
                    .stream()
                            .map(id -> Text.label(
                                    state.agents().get(id).assignment().duty()));
            duties.distinct().sorted().forEach(json.putArray("duties")::add);
            json.set("counts", counts(state.tasks().planned()));
            run.kinds().forEach(json.putObject("kinds")::put);
            ArrayNode models = json.putArray("models");
            timelines
                    .models()
                    .forEach((model, spent) -> spent.putInto(models.addObject().put("model", model)));
            return json;
        });
    }

    /** Counts the tasks that have each status. */
    static ObjectNode counts(List<TaskState> tasks) {
        Map<TaskStatus, Integer> counts = new EnumMap<>(TaskStatus.class);
        tasks.forEach(task -> counts.merge(task.status(), 1, Integer::sum));
        ObjectNode json = Json.object();
        counts.forEach((status, count) -> json.put(status.label(), count));
        return json;
    }
}
