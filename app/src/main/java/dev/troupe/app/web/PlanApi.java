package dev.troupe.app.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.troupe.app.service.PlanEdits;
import dev.troupe.app.service.RunPreviews;
import dev.troupe.app.view.PlanView;
import dev.troupe.app.view.SettingsView;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.state.run.RunState;
import java.util.List;

/** Shows what a person wants to know before starting or resuming a run: its settings and its plan. */
record PlanApi(RunPreviews previews) {
    JsonNode settingsOfNewRun() {
        RunEnvironment environment = previews.ofNewRun();
        return new SettingsView(environment).json(null, RunPolicy.of(environment.settings(), List.of(), true));
    }

    JsonNode settings(RunState run) {
        PlanView view = new PlanView(run, previews.of(run), null);
        return view.settings().put("plan", view.yaml()).put("version", PlanEdits.version(run));
    }

    JsonNode plan(RunState run, ApiRequest request) {
        return previews.plan(run).json(request::page);
    }
}
