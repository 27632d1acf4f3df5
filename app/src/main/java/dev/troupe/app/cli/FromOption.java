package dev.troupe.app.cli;

import dev.troupe.app.service.FollowUp;
import dev.troupe.app.service.RunService;
import dev.troupe.coordinator.launch.Launcher;
import java.util.List;

/** The option that starts a run from what an earlier run has found or done. */
final class FromOption {
    static final String FLAG = "--from";
    static final String HELP = "Give the first agents that run's goal, and its answer or report.";

    private FromOption() {}

    static Launcher apply(Invocation invocation, Launcher launcher) {
        if (!invocation.has(FLAG)) {
            return launcher;
        }
        List<String> names = invocation.values(FLAG);
        RunService service = invocation.service();
        return launcher.following(FollowUp.of(service.view(service.find(names.get(names.size() - 1)))));
    }
}
