package dev.troupe.app.terminal;

import dev.troupe.app.view.EventText;
import dev.troupe.app.view.SettingsView;
import dev.troupe.config.settings.Option;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.state.event.RunEvent.RunStarted;
import dev.troupe.state.run.PlanningState;
import dev.troupe.state.run.RunState;
import dev.troupe.support.text.Text;
import java.util.Optional;

/** The lines that open a run. They say what it may spend and where its commands run. */
record RunIntroduction(RunEnvironment runEnvironment) {
    void print(Printer err, RunState state) {
        err.line("Run " + state.id() + ": " + Text.line(state.start().goal(), 100));
        String model = runEnvironment.models().defaultModel();
        SettingsView settings = new SettingsView(runEnvironment);
        err.line("  Sandbox: " + settings.sandbox());
        Optional.ofNullable(runEnvironment.sandbox().warning()).ifPresent(warning -> err.line("  Warning: " + warning));
        if (model != null) {
            err.line("  Model:   " + model);
        }
        if (runEnvironment.settings().cluster() != null && state.start().mode() != RunStarted.Mode.CHAT) {
            err.line("  Cluster: tasks go to the nodes of "
                    + String.join(", ", runEnvironment.settings().texts(Option.JOIN)) + ", and use their sandboxes");
        }
        err.line("  Budget:  " + settings.budget());
        Optional.ofNullable(state.rework().pending())
                .ifPresent(rewrite -> err.line("  Branch:  " + EventText.of(rewrite)));
        PlanningState.Authored plan = state.planning().proposed();
        if (plan != null
                && Boolean.FALSE.equals(plan.plan().network())
                && !runEnvironment.settings().flag(Option.NETWORK)
                && !runEnvironment.sandbox().active()) {
            err.line("  Warning: with no sandbox, 'network: false' cannot be enforced.");
        }
    }
}
