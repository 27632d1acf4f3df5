package dev.troupe.app.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.app.view.NextSteps;
import dev.troupe.app.view.RunJson;
import dev.troupe.app.view.RunView;
import dev.troupe.state.model.RunStatus;
import dev.troupe.support.text.Text;
import java.util.List;

/** Cuts the object of {@code troupe status --json} to fit a model's context, and adds advice on what to do next. */
final class StatusPage {
    static final int MAX_TASKS = 20;
    private static final int MAX_ITEMS = 20;
    private static final int MAX_FIELD_CHARACTERS = 400;
    private static final int MAX_SUMMARY_CHARACTERS = 20_000;
    private static final int MAX_ADVICE_CHARACTERS = 4_000;

    private StatusPage() {}

    static String of(RunView run, NextSteps.RepositoryFacts repository, long offset, List<String> notices) {
        ObjectNode json = RunJson.of(run, true);
        JsonNode tasks = json.path("tasks");
        ObjectNode counts = json.putObject("task_counts");
        for (JsonNode task : tasks) {
            String status = task.path("status").asText();
            counts.put(status, counts.path(status).asInt() + 1);
        }
        ArrayNode page = json.putArray("tasks");
        tasks.valueStream().skip(offset).limit(MAX_TASKS).forEach(page::add);
        if (offset + MAX_TASKS < tasks.size()) {
            json.put("next_offset", offset + MAX_TASKS);
        }
        // The summary's text already holds every citation, so only the invalid ones are listed.
        JsonNode citations = json.path("citations");
        citations
                .valueStream()
                .filter(citation -> !citation.path("valid").asBoolean())
                .forEach(json.putArray("invalid_citations")::add);
        json.remove("citations");
        if (!notices.isEmpty()) {
            notices.forEach(json.putArray("notices")::add);
        }
        shorten(json);
        return json.put("summary", Text.clipMiddle(run.summary(), MAX_SUMMARY_CHARACTERS))
                .put("next", advice(run, repository))
                .toString();
    }

    private static void shorten(JsonNode json) {
        if (json instanceof ArrayNode array) {
            while (array.size() > MAX_ITEMS) {
                array.remove(array.size() - 1);
            }
        }
        if (json instanceof ObjectNode object) {
            object.propertyStream()
                    .filter(field -> field.getValue().isTextual())
                    .toList()
                    .forEach(field -> object.put(
                            field.getKey(), Text.clip(field.getValue().asText(), MAX_FIELD_CHARACTERS)));
        }
        json.forEach(StatusPage::shorten);
    }

    private static String advice(RunView run, NextSteps.RepositoryFacts repository) {
        boolean waits = !run.state().approvals().isEmpty();
        if (run.status() == RunStatus.RUNNING && !waits) {
            return "It goes on by itself. To follow it, call status with run "
                    + run.state().id() + " and wait " + ToolHandlers.MAX_WAIT_SECONDS + ".";
        }
        return (waits ? "Only the user may answer an approval: show it to them. " : "")
                + "The commands below are for a shell in the repository.\n"
                + Text.clipMiddle(NextSteps.text(run, repository, ""), MAX_ADVICE_CHARACTERS);
    }
}
