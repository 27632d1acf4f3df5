package dev.troupe.coordinator.machine;

import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Setup;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.state.event.RunEvent.Author;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.PlanningState;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the parts of a proposed plan that need a person's approval and do not have it yet. */
final class PlanApproval {
    private final DecisionContext now;
    private final PlanningState.Authored proposed;
    private final RunPolicy runPolicy;

    PlanApproval(DecisionContext now, PlanningState.Authored proposed) {
        this.now = now;
        this.proposed = proposed;
        this.runPolicy = RunPolicy.of(
                now.rules().settings(), now.state().planning().accepted().plus(proposed), !now.isInvestigation());
    }

    /** Returns the policy that would be in force if the plan were accepted. */
    RunPolicy runPolicy() {
        return runPolicy;
    }

    /** Returns the setup and verify commands that are new and that the user did not write. */
    List<String> newCommands() {
        List<String> commands = new ArrayList<>(runPolicy.unvouched().commands());
        commands.removeAll(now.runPolicy().unvouched().commands());
        return commands;
    }

    /** Returns the commands that a trial runs: the new setup and verify, and a planner's each.from and each.order. */
    List<String> commandsOfTrial() {
        List<String> commands = newCommands();
        if (proposed.by() == Author.PLANNER) {
            proposed.plan().tasks().forEach(task -> commands.addAll(task.eachCommands()));
        }
        return commands;
    }

    /** Returns what must be approved before the plan's commands may be tried. */
    Set<String> concernsOfTrial() {
        return concernsOf(commandsOfTrial());
    }

    /** @param scripts the scripts that the user's verify runs and that the plan may change */
    Set<String> concerns(List<String> scripts) {
        boolean byPlanner = proposed.by() == Author.PLANNER;
        List<Plan.Task> tasks = byPlanner ? proposed.plan().tasks() : List.of();
        List<String> commands = commandsOfTrial();
        tasks.forEach(task ->
                Stream.of(task.run(), task.check()).filter(Objects::nonNull).forEach(commands::add));
        Set<String> concerns = concernsOf(commands);
        tasks.forEach(task -> Stream.ofNullable(task.model()).forEach(model -> concerns.add("model: " + model)));
        if (byPlanner || isFromMcpClient()) {
            runPolicy.allow().stream()
                    .filter(allowance -> !now.runPolicy().allow().contains(allowance))
                    .forEach(allowance -> concerns.add("allow: " + allowance.label()));
        }
        scripts.forEach(script -> concerns.add("change a script of verify: " + script));
        return concerns;
    }

    private Set<String> concernsOf(List<String> commands) {
        Set<String> concerns = new LinkedHashSet<>();
        runPolicy.unvouched().copies().stream()
                .filter(path -> !now.runPolicy().unvouched().copies().contains(path))
                .forEach(path -> concerns.add("copy: " + path));
        Setup setup = proposed.plan().setup();
        boolean setupAsks = setup != null
                && Boolean.TRUE.equals(setup.network())
                && setup.equals(runPolicy.provision().setup())
                && !setup.equals(now.runPolicy().provision().setup());
        boolean opensNetwork = proposed.by() == Author.PLANNER
                && (proposed.network() || setupAsks)
                && !now.rules().settings().flag(Option.NETWORK)
                && now.rules().sandboxed();
        if (opensNetwork) {
            concerns.add("network: true");
        }
        concerns.addAll(opensNetwork || !now.rules().sandboxed() ? commands : List.of());
        return concerns;
    }

    String why() {
        if (proposed.by() == Author.PLANNER) {
            return "the planner proposes it";
        }
        return isFromMcpClient() && proposed.plan().allow() != null
                ? "an MCP client proposes it"
                : "the repository's config proposes it";
    }

    private boolean isFromMcpClient() {
        return now.state().start().byMcpClient()
                && proposed.plan().equals(now.state().start().plan());
    }
}
