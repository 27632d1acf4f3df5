package dev.troupe.app.view;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.SandboxMode;
import dev.troupe.config.settings.Settings;
import dev.troupe.coordinator.launch.RunEnvironment;
import dev.troupe.coordinator.plan.RunPolicy;
import dev.troupe.state.run.PlanningState;
import dev.troupe.support.io.Json;
import dev.troupe.support.text.Durations;
import dev.troupe.support.text.Text;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says what a run may spend, on which models, and where its commands run. */
public record SettingsView(RunEnvironment environment) {
    /** The limits of a whole run, and then those of each agent. */
    public static final List<Option> LIMITS = List.of(
            Option.MAX_COST,
            Option.MAX_TOKENS,
            Option.MAX_TIME,
            Option.MAX_AGENTS,
            Option.AGENT_STEPS,
            Option.AGENT_COST,
            Option.AGENT_TOKENS,
            Option.AGENT_TIME);

    /** @param plan null if there is none yet */
    public ObjectNode json(PlanningState.@Nullable Authored plan, RunPolicy policy) {
        Settings settings = environment.settings();
        String model = environment.models().defaultModel();
        ObjectNode json = Json.object()
                .put("model", model)
                .put("planner_model", settings.text(Option.PLANNER_MODEL))
                .put("stronger_model", settings.text(Option.STRONGER_MODEL))
                .put("budget", budget())
                .put("agent_limits", agentLimits())
                .put("parallel", settings.count(Option.PARALLEL))
                .put("sandbox", sandbox())
                .put("sandbox_warning", environment.sandbox().warning())
                .put("network", network(plan, policy))
                .put("approve", Text.label(settings.approve()))
                .put("verify_by_flag", settings.isGiven(Option.VERIFY));
        policy.verify().forEach(json.putArray("verify")::add);
        ObjectNode limits = json.putObject("limits");
        LIMITS.forEach(limit -> limits.put(limit.key(), typed(settings, limit)));
        return json;
    }

    /** Returns a limit as it would be typed after its flag. */
    static String typed(Settings settings, Option limit) {
        return switch (limit) {
            case MAX_TIME, AGENT_TIME -> Durations.exact(settings.amount(limit));
            case MAX_COST, AGENT_COST ->
                BigDecimal.valueOf(settings.dollars(limit)).stripTrailingZeros().toPlainString();
            default -> Long.toString(settings.amount(limit));
        };
    }

    public String sandbox() {
        return environment.settings().sandbox() == SandboxMode.OFF
                ? "off"
                : environment.sandbox().description();
    }

    public String budget() {
        Settings settings = environment.settings();
        String model = environment.models().defaultModel();
        String time = Durations.exact(settings.amount(Option.MAX_TIME));
        if (model == null) {
            return time;
        }
        String cost = Text.dollars(settings.dollars(Option.MAX_COST))
                + (environment.models().hasCosts(model) ? "" : " if the server reports costs (the price is unknown)");
        return time + ", " + Text.count(settings.amount(Option.MAX_TOKENS), "token") + ", "
                + Text.count(settings.count(Option.MAX_AGENTS), "agent") + ", " + cost;
    }

    private String agentLimits() {
        Settings settings = environment.settings();
        return Text.count(settings.count(Option.AGENT_STEPS), "step") + ", "
                + Durations.exact(settings.amount(Option.AGENT_TIME)) + ", "
                + Text.count(settings.amount(Option.AGENT_TOKENS), "token") + ", "
                + Text.dollars(settings.dollars(Option.AGENT_COST));
    }

    /** @param plan null if there is none yet */
    public String network(PlanningState.@Nullable Authored plan, RunPolicy policy) {
        if (!environment.sandbox().active()) {
            return "open to every command, since there is no sandbox";
        }
        if (plan == null) {
            return environment.settings().flag(Option.NETWORK)
                    ? "on for the plan's commands"
                    : "on for the commands that you write, and off for a model's unless it is approved";
        }
        List<String> users = new ArrayList<>();
        if (plan.network() || policy.provision().networkForTasks()) {
            users.add("the tasks' commands");
        }
        if (policy.provision().setup() != null && policy.provision().network()) {
            users.add("setup");
        }
        if (!policy.verify().isEmpty() && policy.verifyNetwork()) {
            users.add("verify");
        }
        return users.isEmpty() ? "off" : "on for " + String.join(", ", users);
    }
}
