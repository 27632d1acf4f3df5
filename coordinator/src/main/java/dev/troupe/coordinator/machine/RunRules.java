package dev.troupe.coordinator.machine;

import dev.troupe.agent.loop.AgentRules;
import dev.troupe.config.models.ModelInfo;
import dev.troupe.config.settings.Configuration;
import dev.troupe.config.settings.Option;
import dev.troupe.config.settings.Settings;
import dev.troupe.state.model.Assignment;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the process that drives a run knows besides the journal.
 *
 * @param attended whether a person at a terminal answers approvals
 * @param roles each role's instructions, by name
 * @param model the agents' model, or null if there is none
 * @param modelCheck throws a {@link UserError} for a model that cannot be used
 */
public record RunRules(
        Settings settings,
        boolean sandboxed,
        boolean attended,
        Map<String, String> roles,
        @Nullable String model,
        Function<String, ModelInfo> catalogue,
        Consumer<String> modelCheck,
        List<AgentRules.ExternalTool> externalTools) {

    /** Returns the model that plans and answers, or null if the agents' model does that too. */
    @Nullable
    String plannerModel() {
        return settings.text(Option.PLANNER_MODEL);
    }

    long contextTokens(Assignment.Duty duty) {
        return Configuration.contextTokens(settings, duty == Assignment.Duty.PLAN || duty == Assignment.Duty.ANSWER);
    }

    /** Estimates how many characters one request may hold for an agent with this duty and model. */
    int contextCharacters(Assignment.Duty duty, @Nullable String ownModel) {
        String name = ownModel == null ? model : ownModel;
        long window = name == null ? 0 : catalogue.apply(name).window() * 3L / 4;
        return (int)
                Math.min(3_000_000, 3 * (window == 0 ? contextTokens(duty) : Math.min(window, contextTokens(duty))));
    }
}
