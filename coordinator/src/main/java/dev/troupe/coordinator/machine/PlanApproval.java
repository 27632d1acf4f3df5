package dev.troupe.coordinator.machine;

import dev.troupe.config.settings.ApprovalMode;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Setup;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.state.event.AgentEvent.ApprovalRequested.Item;
import dev.troupe.state.event.RunEvent.Author;
import dev.troupe.state.model.Plan;
import dev.troupe.state.run.PlanningState;
import dev.troupe.state.run.RunState;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the parts of a proposed plan that need a person's approval and do not have it yet. */
public final class PlanApproval {
    private final DecisionContext now;
    private final PlanningState.Authored proposed;
    private final RunPolicy runPolicy;

    PlanApproval(DecisionContext now, PlanningState.Authored proposed) {
        this.now = now;
        this.proposed = proposed;
        this.runPolicy = RunPolicy.of(
                now.rules().settings(), now.state().planning().accepted().plus(proposed), !now.isInvestigation());
    }

    /** Returns what a person will be asked to approve before the run's proposed plan starts, if it has one. */
    public static List<Item> pending(RunState state, RunRules rules) {
        PlanningState planning = state.planning();
        if (planning.proposed() == null
                || planning.approved()
                || rules.settings().approve() == ApprovalMode.AUTO) {
            return List.of();
        }
        return List.copyOf(new PlanApproval(new DecisionContext(state, rules), planning.proposed())
                .concerns(
                        planning.trial() == null ? List.of() : planning.trial().scripts()));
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
    List<Item> commandsOfTrial() {
        List<Item> commands = new ArrayList<>();
        Setup setup = runPolicy.provision().setup();
        for (String command : newCommands()) {
            boolean isSetup = commands.isEmpty() && setup != null && setup.run().equals(command);
            commands.add(new Item(isSetup ? "setup" : "verify", command, true));
        }
        for (Plan.Task task : plannersTasks()) {
            if (task.each() != null) {
                add(commands, "each.from", task, task.each().from());
                add(commands, "each.order", task, task.each().order());
            }
        }
        return commands;
    }

    private List<Plan.Task> plannersTasks() {
        return proposed.by() == Author.PLANNER ? proposed.plan().tasks() : List.of();
    }

    private static void add(List<Item> items, String key, Plan.Task task, @Nullable String value) {
        if (value != null) {
            items.add(new Item(key + " of " + task.id(), value, true));
        }
    }

    /** Returns what must be approved before the plan's commands may be tried. */
    Set<Item> concernsOfTrial() {
        return concernsOf(commandsOfTrial());
    }

    /** @param scripts the scripts that the user's verify runs and that the plan may change */
    Set<Item> concerns(List<String> scripts) {
        List<Item> commands = commandsOfTrial();
        for (Plan.Task task : plannersTasks()) {
            add(commands, "run", task, task.run());
            add(commands, "check", task, task.check());
        }
        Set<Item> concerns = concernsOf(commands);
        plannersTasks().stream()
                .flatMap(task -> Stream.ofNullable(task.model()))
                .forEach(model -> concerns.add(new Item("model", model)));
        if (proposed.by() == Author.PLANNER || isFromMcpClient()) {
            runPolicy.allow().stream()
                    .filter(allowance -> !now.runPolicy().allow().contains(allowance))
                    .forEach(allowance -> concerns.add(new Item("allow", allowance.label())));
        }
        scripts.forEach(script -> concerns.add(new Item("change a script of verify", script)));
        return concerns;
    }

    private Set<Item> concernsOf(List<Item> commands) {
        Set<Item> concerns = new LinkedHashSet<>();
        runPolicy.unvouched().copies().stream()
                .filter(path -> !now.runPolicy().unvouched().copies().contains(path))
                .forEach(path -> concerns.add(new Item("copy", path)));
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
            concerns.add(new Item("network", "true"));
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
